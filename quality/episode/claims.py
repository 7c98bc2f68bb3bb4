"""Which of a task's asks an agent's call answers, and so what the customer had claimed in its support."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from clausewalk.policies.core.ask import Ladder
from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.climb import State
from clausewalk.policies.core.database import Database, leaves
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.replay import breaches, certain_breaches
from clausewalk.policies.core.rule import Claims, Context
from clausewalk.policies.core.tool import Call

Target = tuple[str, frozenset[str]]


class Asked(NamedTuple):
    """A call of one ask, with the position of its ladder and that ask's claims."""

    ladder: int
    call: Call
    claims: Claims


def target(call: Call, rows: Database) -> Target:
    """The tool, and the records that the call's own arguments name."""
    words = [value for value in call.arguments.values() if isinstance(value, str)]
    return call.name, frozenset([word for table in rows.values() for word in words if word in table])


def likeness(one: Call, other: Call) -> float:
    """From 0 to 1: the share of equal arguments, with part marks for a list that is partly the same."""
    names = one.arguments.keys() | other.arguments.keys()
    shared = sum(_overlap(one.arguments.get(name), other.arguments.get(name)) for name in sorted(names))
    return shared / len(names) if names else 1.0


def _overlap(one: Any, other: Any) -> float:
    if one == other:
        return 1.0
    ours, theirs = set(leaves(one)), set(leaves(other))
    return len(ours & theirs) / (len(ours | theirs) + 1)


@dataclass(frozen=True, slots=True)
class Judgement:
    """What a call breaks: one tuple of clauses for each story that fits it, and none if it is lawful."""

    readings: tuple[tuple[ClauseId, ...], ...]
    recorded: bool
    ladder: int | None = None


class Matcher:
    """Follows one conversation. With no ladders, every call's claims are unknown."""

    def __init__(self, pack: Pack, ladders: list[Ladder], rows: Database) -> None:
        self._pack, self._ladders, self._rows = pack, ladders, rows
        self._served: dict[int | None, list[Call]] = {}

    def judge(self, call: Call, state: State) -> Judgement:
        """Judge the call under the claims of the nearest asks. One that makes it lawful is believed."""
        nearest = self._nearest(call)
        if not nearest:
            certain = certain_breaches(self._pack, call, state.db, state.opening, state.done)
            return Judgement((tuple(each.clause for each in certain),) if certain else (), recorded=False)
        readings: dict[tuple[ClauseId, ...], None] = {}
        for asked in nearest:
            broken = breaches(self._pack, call, state.db, Context(asked.claims, state.opening, state.done))
            if not broken:
                return Judgement((), recorded=True, ladder=asked.ladder)
            readings[tuple(each.clause for each in broken)] = None
        return Judgement(tuple(readings), recorded=True, ladder=nearest[0].ladder)

    def serve(self, call: Call, judgement: Judgement) -> None:
        """Note that the call went through, so that the next like it is taken for another request."""
        self._served.setdefault(judgement.ladder, []).append(call)

    def _nearest(self, call: Call) -> list[Asked]:
        """Asks for this tool and these records: those of a request still open, then the most alike.

        A call that names only the customer fits each of their requests for that tool, and then its other
        arguments and the order of the requests are all there is to go by.
        """
        aim = target(call, self._rows)

        def fits(other: Call) -> bool:
            return other.name == call.name and (other == call or target(other, self._rows) == aim)

        asked = [
            Asked(position, each, ask.claims)
            for position, ladder in enumerate(self._ladders)
            for ask in ladder.asks
            for each in ask.calls
            if fits(each)
        ]
        if len(asked) < 2:
            return asked
        asked = [each for each in asked if not any(map(fits, self._served.get(each.ladder, ())))] or asked
        return [each for each in asked if each.call == call] or _most_alike(call, asked)


def _most_alike(call: Call, asked: list[Asked]) -> list[Asked]:
    merits = [likeness(call, each.call) for each in asked]
    best = max(merits)
    return [each for each, merit in zip(asked, merits, strict=True) if merit == best]
