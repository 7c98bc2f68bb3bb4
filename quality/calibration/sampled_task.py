"""A task to damage, and the edits that defects are made of. No edit changes its original."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from clausewalk.policies.core.ask import Ask, Ladder, Source
from clausewalk.policies.core.climb import Verdict
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.replay import final_database
from clausewalk.policies.core.tool import Call
from clausewalk.task.record import Scenario, Task
from clausewalk.task.reward import Reward

Place = tuple[str | int, ...]


@dataclass(frozen=True, slots=True)
class SampledTask:
    """`reward` is what the task's file tells the harness to score. `earlier` comes before it in its set."""

    pack: Pack
    task: Task
    reward: Reward | None = None
    earlier: Task | None = None

    @property
    def gold(self) -> list[Call]:
        return self.task.actions or []

    @property
    def writes(self) -> list[int]:
        """The positions of the gold's writes."""
        return [position for position, call in enumerate(self.gold) if self.pack.writes(call)]

    @property
    def final(self) -> Database:
        return final_database(self.pack, self.gold, self.task.rows)

    @property
    def sources(self) -> list[Source]:
        return [each for ladder in self.task.ladders for each in ladder.sources]

    def asks(self) -> Iterator[tuple[Ladder, Ask, Verdict]]:
        case = self.task.case
        for ladder, verdicts in zip(case.ladders, case.verdicts, strict=False) if case else ():
            for ask, verdict in zip(ladder.asks, verdicts, strict=False):
                yield ladder, ask, verdict

    def having(self, **fields: Any) -> "SampledTask":
        """Without the stored decisions, which would give the damage away by no longer fitting."""
        return replace(self, task=self.task.model_copy(update=fields | {"decisions": None}))

    def with_case(self, **fields: Any) -> "SampledTask":
        case = self.task.case
        return self.having(case=case.model_copy(update=fields)) if case else self

    def with_asks(self, edit: Callable[[Ask], Ask]) -> "SampledTask":
        ladders = [replace(each, asks=tuple(map(edit, each.asks))) for each in self.task.ladders]
        return self.with_case(ladders=ladders)

    def with_argument(self, position: int, place: Place, value: Any) -> "SampledTask":
        call = self.gold[position]
        return self.having(
            actions=put(self.gold, (position,), Call(call.name, put(call.arguments, place, value)))
        )

    def without_call(self, position: int) -> "SampledTask":
        return self.having(actions=self.gold[:position] + self.gold[position + 1 :])

    def reworded(self, old: str, new: str) -> "SampledTask | None":
        """Other words in the description and in its case alike, as a slip of the author's would leave them.

        A reference whose words are gone is gone too. None if the description lacks `old`.
        """
        task = self.task
        if not old or old not in task.scenario.text or task.original:
            return None
        scenario = Scenario(**{name: text.replace(old, new) for name, text in task.scenario})
        edited = self.having(scenario=scenario)
        if (case := task.case) is None:
            return edited
        ladders = []
        for ladder in case.ladders:
            asks = [replace(ask, words=ask.words.replace(old, new)) for ask in ladder.asks]
            kept = [each for each in ladder.sources if new or each.words not in old]
            sources = [replace(each, words=each.words.replace(old, new)) for each in kept]
            ladders.append(
                replace(ladder, asks=tuple(asks), sources=tuple(each for each in sources if each.words))
            )
        declined = [words for each in case.declined if (words := each.replace(old, new))]
        return edited.with_case(ladders=ladders, cue=case.cue.replace(old, new), declined=declined)

    def continued(self, sentence: str) -> "SampledTask":
        scenario = self.task.scenario
        instructions = f"{scenario.task_instructions} {sentence}"
        return self.having(scenario=scenario.model_copy(update={"task_instructions": instructions}))


def places(value: Any, above: Place = ()) -> Iterator[tuple[Place, Any]]:
    """Every scalar inside a JSON value, with the keys and positions that lead to it."""
    if isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from places(inner, (*above, step))
    else:
        yield above, value


def put(value: Any, place: Place, new: Any) -> Any:
    """A copy with `new` at that place. What is off the path is shared."""
    if not place:
        return new
    copy = value.copy()
    copy[place[0]] = put(value[place[0]], place[1:], new) if place[1:] else new
    return copy


def slip(value: Any) -> Any:
    """The value with its last digit or letter one off."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return value + 1
    text = str(value)
    if text[-1:].isdecimal():
        # Within 1 to 8, which keeps nearly every date a date.
        return text[:-1] + str(int(text[-1]) % 8 + 1)
    return text[:-1] + ("Y" if text.endswith("X") else "X")


def shuffled(items: Any, rng: random.Random) -> list[Any]:
    listed = list(items)
    rng.shuffle(listed)
    return listed
