"""Asks and ladders: what a customer wants, in words and as calls. A task stores them in its case."""

from dataclasses import KW_ONLY, field, replace
from typing import Any

from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.immutable import immutable
from clausewalk.policies.core.query import Query
from clausewalk.policies.core.rule import Claims
from clausewalk.policies.core.tool import Call


@immutable
class Fact:
    """A cell of the rows. `field` is a dotted path inside the row."""

    table: str
    id: str
    field: str
    value: Any


@immutable
class Source:
    """Words in the instructions that supply a value without spelling it.

    With a query, the gate checks that the words pick out exactly that value. With `dictates`, they
    fix the order of the list argument of that name. With `vague`, they are held back until the agent
    asks, and that query gives the several rows that fit what the customer says at first.
    """

    value: Any
    words: str
    query: Query | None = None
    dictates: str | None = None
    vague: Query | None = None


@immutable
class Figure:
    """An amount of money that the agent must state. `what` completes "tell the customer that … is $x"."""

    what: str
    query: Query


@immutable
class Limit:
    """The customer goes ahead only if the query, run after the ask's calls, gives less than `under`."""

    query: Query
    under: float


@immutable
class Ask:
    """One thing that the customer wants.

    `words` instruct the simulated customer and must read the same whether or not the ask is lawful.
    `act` completes "The agent should (not) …". `point` does so for just the part that the next rung
    gives up, where the customer falls back only if that part is refused. An ask that no call can
    express names its `talk` clause. A `withdrawn` ask is one that the customer takes back when asked
    to confirm. `figures` are computed after the calls, if the ask is granted.
    """

    _: KW_ONLY
    words: str
    act: str
    point: str | None = None
    calls: tuple[Call, ...] = ()
    claims: Claims = field(default_factory=dict)
    talk: ClauseId | None = None
    limit: Limit | None = None
    withdrawn: bool = False
    figures: tuple[Figure, ...] = ()


@immutable
class Ladder:
    """One request: its asks in order of preference. Below the last rung the customer gives up.

    `topic` completes "You want to …". With `each`, the asks are no fallbacks: all are judged.
    A ladder is raised once the one before is settled, or `together` with it. A `last` one must end
    the conversation. An `aside` is about conduct, and its words say when it comes up. `figures` are
    due whatever is granted, and must be the same throughout the conversation. The scene fills in
    `sources`, `asserted` (the cells as the customer claims them to be, rightly or not) and `draw`,
    the position of the draw that built the ladder.
    """

    topic: str
    asks: tuple[Ask, ...]
    each: bool = False
    together: bool = False
    last: bool = False
    aside: bool = False
    figures: tuple[Figure, ...] = ()
    sources: tuple[Source, ...] = ()
    asserted: tuple[Fact, ...] = ()
    draw: int = 0

    @property
    def words(self) -> str:
        return self.words_from(0)

    @property
    def sweeps(self) -> bool:
        """Whether one set of words stands for all the asks."""
        return self.each and not self.words_from(1)

    def words_from(self, rung: int) -> str:
        return " ".join([ask.words for ask in self.asks[rung:] if ask.words])

    def ending_with(self, sentence: str) -> "Ladder":
        asks = list(self.asks)
        last = 0 if self.sweeps else -1
        asks[last] = replace(asks[last], words=f"{asks[last].words} {sentence}".strip())
        return replace(self, asks=tuple(asks))


@immutable
class Detour:
    """A way round a refusal, which the customer is told to decline if it is open.

    `words` complete "Turn down …". It is open when its calls are lawful and, if `retry`, the refused
    ask then is too. `claims` replace those of the ask.
    """

    words: str
    calls: tuple[Call, ...] = ()
    claims: Claims = field(default_factory=dict)
    retry: bool = True
