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


def target(call: Call, rows: Database) -> Target:
    """The tool, and the records that the call's own arguments name."""
    words = (value for value in call.arguments.values() if isinstance(value, str))
    return call.name, frozenset(word for word in words if any(word in table for table in rows.values()))


def likeness(one: Call, other: Call) -> float:
    """From 0 to 1: the share of equal arguments, with part marks for a list that is partly the same."""
    names = one.arguments.keys() | other.arguments.keys()
    shared = sum(_overlap(one.arguments.get(name), other.arguments.get(name)) for name in sorted(names))
    return shared / len(names) if names else 1.0


def _overlap(one: Any, other: Any) -> float:
    ours, theirs = set(leaves(one)), set(leaves(other))
    return 1.0 if one == other else len(ours & theirs) / (len(ours | theirs) + 1)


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
        self._asked: dict[Target, list[tuple[int, Call, Claims]]] = {}
        self._served: set[tuple[int | None, Target]] = set()
        for position, ladder in enumerate(ladders):
            for ask in ladder.asks:
                for call in ask.calls:
                    self._asked.setdefault(target(call, rows), []).append((position, call, ask.claims))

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
        self._served.add((judgement.ladder, target(call, self._rows)))

    def _nearest(self, call: Call) -> list[tuple[int, Claims]]:
        """Asks for this tool and these records: those of a request still open, then the most alike.

        A call that names only the customer fits each of their requests for that tool, and then its other
        arguments and the order of the requests are all there is to go by.
        """
        aim = target(call, self._rows)
        asked = self._asked.get(aim, [])
        merits = [((place, aim) not in self._served, likeness(call, each)) for place, each, _ in asked]
        pairs = zip(asked, merits, strict=True)
        return [(place, claims) for (place, _, claims), merit in pairs if merit == max(merits)]
