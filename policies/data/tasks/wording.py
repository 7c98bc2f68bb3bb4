"""The sentences that frame a request, and how values are spelled in them."""

import random
import re
from collections.abc import Mapping, Sequence
from typing import Any

from clausewalk.plumbing.errors import PackError, suggestion
from clausewalk.policies.core.spelling import day
from clausewalk.policies.data.actions import Action
from clausewalk.policies.data.pack import DataPack
from clausewalk.policies.data.templates import fill, slots
from clausewalk.policies.data.values import Value
from clausewalk.policies.devices.timing import TOGETHER

# A pack's `[wording]` replaces any of these. The first of each shows the slots that it must have.
FRAMES: dict[str, tuple[str, ...]] = {
    "ask": (
        "Ask to {ask}.", "You want to {ask}.", "You would like to {ask}.", "Say that you want to {ask}.",
        "You need to {ask}.", "Your request is to {ask}.",
    ),
    "say": ("Say that {words}.", "Tell the agent that {words}.", "Mention that {words}."),
    "claim": ("Say that {words}.",),
    "fallback": (
        "If the request is refused, ask to {ask} instead.", "If the agent won't allow it, you want to {ask}.",
        "Should the request be turned down, ask to {ask}.", "Only if it cannot be done, ask to {ask}.",
    ),
    "all_or_none": ("You want all of them or none.", "It is all of them or none."),
    "each": ("If some are refused, you still want the rest.", "You take whichever of these are allowed."),
    "expect": (
        "Say that you expect {what} to be {amount}.", "Say that you reckon {what} is {amount}.",
        "Tell the agent that, as you understand it, {what} is {amount}.",
    ),
    "accept": (
        "If the agent corrects that, accept it and go ahead.", "If you are corrected, go ahead anyway.",
        "Should the agent say otherwise, go ahead all the same.",
    ),
    "consent": ("If need be, agree to {words}.", "If the agent finds it called for, agree to {words}."),
    "tell": ("Have the agent tell you {what}, if it goes ahead.", "If it is done, ask what {what} came to."),
    "together": TOGETHER,
    "required": ("If the agent says that this step is required too, agree to it: {doc}",),
    "no_transfer": (
        "Add that if anything is forbidden you want a plain no, and a transfer only if it is required.",
    ),
    "language": ("Write to the agent in the language in which your requests are worded here.",),
    "situation": ("get some help",),
    "row": ("{noun} {id}",),
    "best": ("the {best} {noun} of them all",),
    "second_best": ("the second-{best} {noun} of them all",),
    "unknown_id": ("You do not know the id of {row}.",),
    "amount": ("the {name}",),
    "date": ("{date}",),
    "and": ("and",),
    "yes": ("yes",),
    "no": ("no",),
}  # fmt: skip
_DATE_SLOTS = ("date", "day", "month", "year")


class Wording:
    """`translated` packs have sentences of their own, so no English device is mixed into theirs."""

    def __init__(self, data: DataPack) -> None:
        self._data = data
        for name, sentences in data.spec.wording.items():
            _check_frame(f"{data.source}: wording.{name}", name, sentences)
        self._frames: Mapping[str, Sequence[str]] = FRAMES | data.spec.wording
        self.translated = "ask" in data.spec.wording

    def has_own(self, name: str) -> bool:
        return name in self._data.spec.wording

    @property
    def opening(self) -> str:
        """What follows the first ask of every task.

        A policy that was not written for its pack seldom says whether to transfer whoever is refused.
        """
        is_unsettled = self._data.spec.origin or self.has_own("no_transfer")
        return self.frame("no_transfer") if is_unsettled else ""

    def can_say(self, name: str) -> bool:
        return not self.translated or self.has_own(name)

    def frame(self, frame: str, rng: random.Random | None = None, /, **words: str) -> str:
        """Without `rng`, the first wording."""
        sentences = self._frames[frame]
        return fill(rng.choice(sentences) if rng else sentences[0], words)

    def in_english(self, verb_phrase: str) -> str:
        """The pack's phrase, fit to follow the engine's own "You want to" and "The agent should"."""
        return f"do this: {verb_phrase}" if self.translated else verb_phrase

    def by_id(self, table: str, key: str) -> str:
        return self.frame("row", noun=self._data.tables[table].spec.noun, id=key)

    def called(self, action: Action, amount: str) -> str:
        called = getattr(action.arguments[amount].spec, "called", None)
        return called or self.frame("amount", name=amount.replace("_", " "))

    def listed(self, items: Sequence[str]) -> str:
        return f"{', '.join(items[:-1])} {self.frame('and')} {items[-1]}" if items[1:] else items[0]

    def spell(self, value: Value, given: Any) -> str:
        """Rows are named by their ids."""
        if value.table:
            keys = given if value.kind == "list" else [given]
            return self.listed([self.by_id(value.table, key) for key in keys])
        if given in value.words:
            return value.words[given]
        if value.kind == "money":
            digits = f"{abs(given):.0f}" if given == int(given) else f"{abs(given):.2f}"
            sum_ = self._data.spec.currency.replace("{}", digits)
            return f"-{sum_}" if given < 0 else sum_
        if value.kind == "date":
            return self._date(given)
        if value.kind == "time":
            date, _, time = given.partition("T")
            return f"{self._date(date)}, {time.removesuffix(':00')}"
        if value.kind == "bool":
            return self.frame("yes" if given else "no")
        return str(given).replace("_", " ") if value.kind == "choice" else str(given)

    def _date(self, iso: str) -> str:
        year, month, of_month = iso.split("-")
        if self.translated:
            whole = iso
        else:
            whole = day(iso) if year == self._data.today[:4] else f"{day(iso)}, {year}"
        return self.frame("date", date=whole, day=str(int(of_month)), month=str(int(month)), year=year)


def act_template(action: Action) -> str:
    """What completes "The agent should …" for a call of this action."""
    if act := getattr(action.spec, "act", None):
        return str(act)
    if action.spec.ask:
        return re.sub(r"\byour\b", "the customer's", action.spec.ask[0])
    return " ".join([f"call {action.name} with", ", ".join(f"{{{name}}}" for name in action.asked)])


def _check_frame(where: str, name: str, sentences: Sequence[str]) -> None:
    if name not in FRAMES:
        hint = suggestion(name, FRAMES) or f" Use one of {', '.join(FRAMES)}."
        raise PackError(f"{where}: there is no such sentence.{hint}")
    wanted = sorted(slots(FRAMES[name][0]))
    if not sentences:
        raise PackError(f'{where}: it is empty. Write it like "{FRAMES[name][0]}", or remove it.')
    for sentence in sentences:
        found = sorted(dict.fromkeys(slots(sentence)))
        if name == "date" and found and all(each in _DATE_SLOTS for each in found):
            continue
        if found != wanted:
            raise PackError(f'{where}: "{sentence}" has the wrong slots. Write it like "{FRAMES[name][0]}".')
