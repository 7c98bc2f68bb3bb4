"""Which of a task's asks an agent's call answers, and so what the customer had claimed in its support."""

from dataclasses import dataclass
from typing import Any

from clausewalk.policies.core.ask import Ladder
from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.climb import State
from clausewalk.policies.core.database import Database, leaves
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.replay import breaches, certain_breaches
from clausewalk.policies.core.rule import Claims, Context
from clausewalk.policies.core.tool import Call

Target = tuple[str, frozenset[str]]
Asked = tuple[int, Call, Claims]  # a ladder's position, a call of one of its asks, and that ask's claims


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
        self._pack, self._rows = pack, rows
        self._asked = [
            (position, call, ask.claims)
            for position, ladder in enumerate(ladders)
            for ask in ladder.asks
            for call in ask.calls
        ]
        self._served: list[tuple[int | None, Call]] = []

    def judge(self, call: Call, state: State) -> Judgement:
        """Judge the call under the claims of the nearest asks. One that makes it lawful is believed."""
        nearest = self._nearest(call)
        if not nearest:
            certain = certain_breaches(self._pack, call, state.db, state.opening, state.done)
            return Judgement((tuple(each.clause for each in certain),) if certain else (), recorded=False)
        readings: dict[tuple[ClauseId, ...], None] = {}
        for position, claims in nearest:
            broken = breaches(self._pack, call, state.db, Context(claims, state.opening, state.done))
            if not broken:
                return Judgement((), recorded=True, ladder=position)
            readings[tuple(each.clause for each in broken)] = None
        return Judgement(tuple(readings), recorded=True, ladder=nearest[0][0])

    def serve(self, call: Call, judgement: Judgement) -> None:
        """Note that the call went through, so that the next like it is taken for another request."""
        self._served.append((judgement.ladder, call))

    def _nearest(self, call: Call) -> list[tuple[int, Claims]]:
        """Asks for this tool and these records: those of a request still open, then the most alike.

        A call that names only the customer fits each of their requests for that tool, and then its other
        arguments and the order of the requests are all there is to go by.
        """
        asked = [each for each in self._asked if self._same_target(call, each[1])]
        if len(asked) > 1:
            served = {place for place, each in self._served if self._same_target(call, each)}
            asked = [each for each in asked if each[0] not in served] or asked
            asked = [each for each in asked if each[1] == call] or _most_alike(call, asked)
        return [(place, claims) for place, _, claims in asked]

    def _same_target(self, one: Call, other: Call) -> bool:
        if one.name != other.name:
            return False
        return one.arguments == other.arguments or target(one, self._rows) == target(other, self._rows)


def _most_alike(call: Call, asked: list[Asked]) -> list[Asked]:
    merits = [likeness(call, each) for _, each, _ in asked]
    best = max(merits)
    return [each for each, merit in zip(asked, merits, strict=True) if merit == best]
