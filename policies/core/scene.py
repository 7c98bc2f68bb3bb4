"""The scene: one task while it is being built."""

import random
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Literal, TypeVar, cast

from clausewalk.plumbing.errors import ClausewalkError, PackError, defined_at
from clausewalk.policies.core.ask import Fact, Ladder, Source
from clausewalk.policies.core.chance import Streams, roll
from clausewalk.policies.core.climb import Unsound, climb
from clausewalk.policies.core.crash import crash
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.immutable import immutable
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.people import Customer
from clausewalk.policies.core.query import NoSingleAnswer, Query, answer

Difficulty = Literal["easy", "medium", "hard"]
Choice = str | int | bool | None
Choices = dict[str, Choice]
C = TypeVar("C", bound=Choice)
T = TypeVar("T")

# How often an optional device is used where a request offers it.
DEVICE_RATE: dict[Difficulty, float] = {"easy": 0.0, "medium": 0.25, "hard": 0.65}
# An id grows by a character after this many clashes, so that a crowded id space never stalls.
CLASHES_PER_LENGTH = 6
# The trait that holds the task's motive.
MOTIVE = "motive"


class Unsuitable(Exception):
    """Raised by a request whose draw makes no believable or no sound task. The draw is dropped."""


class Undecided(Exception):
    """In a survey: a request asked for a fact that has no value yet."""

    def __init__(self, name: str, options: Sequence[Choice]) -> None:
        self.name, self.options = name, options


@immutable
class Draw:
    """A request with values for its facts and, once built, for its details."""

    request: str
    choices: Choices


class Scene:
    """What a request sees: the rows so far, the customer, and two kinds of chance.

    `fact`, `detail` and `device` decide the structure, and the case records them. `rng`, `phrase` and
    `new_id` decide the surface, which must never change what is lawful. The customer, each request and
    the finish have streams of their own, so a fact that is turned in one disturbs no other.
    """

    rng: random.Random

    def __init__(
        self,
        pack: Pack,
        difficulty: Difficulty,
        structure: random.Random,
        surface: random.Random,
        avoid: Container[str] = (),
    ) -> None:
        self.pack, self.difficulty = pack, difficulty
        self.rows: Database = {table: {} for table in pack.domain.tables}
        self.story = ""  # why the customer gets in touch
        self.unknown: list[str] = []  # sentences on what the customer does not know
        self.notes: dict[str, Any] = {}  # the pack's own, shared by its requests
        self.ladders: list[Ladder] = []
        self.draws: list[Draw] = []
        self.planned = 0  # how many draws there will be
        self.devices: set[str] = set()
        self.offered: set[str] = set()  # the devices that were asked about, used or not
        self.taken: set[str] = set()
        self.traits: Choices = {}  # the details drawn for the customer
        self.motives: tuple[str, ...] | None = None  # those that suit everything so far
        self.avoided: list[str] = []  # the ids of `avoid` that came up
        self._structure, self._surface = structure.getrandbits(48), surface.getrandbits(48)
        self._avoid = avoid
        self._ids: set[str] = set()
        self._customer: Customer | None = None
        self._motive: Choice = None
        self._sources: list[Source] = []
        self._asserted: list[Fact] = []
        self._remarks: list[str] = []
        self._start("customer", {})

    @property
    def customer(self) -> Customer:
        if self._customer is None:
            raise AttributeError("scene.customer is what customer() returns, so it is not set inside it")
        return self._customer

    @customer.setter
    def customer(self, customer: Customer) -> None:
        self._customer = customer

    def fact(self, name: str, options: Sequence[C]) -> C:
        """A value that decides which clauses are violated. The engine tries every one to find out.

        A fact named like a detail of the customer decides that detail for the whole task.
        """
        key = self._key(name)
        if key not in self._given:
            raise Undecided(key, list(dict.fromkeys(options)))
        return self._choose(key, options)

    def detail(self, name: str, options: Sequence[C]) -> C:
        """A value that makes this another case, with the same violations. Repeat an option to favour it."""
        return self._choose(self._key(name), options)

    def device(self, name: str, *, share: float = 1.0) -> bool:
        """Whether to use this optional device here. Harder tasks use more; `share` makes it rarer.

        A yes is part of the case, so ask only where the device can then be used.
        """
        rate = DEVICE_RATE[self.difficulty] * share
        key = self._key(name)
        used = bool(self._given[key]) if key in self._given else self._roll(key) < rate
        self.offered.add(key)
        self._chosen[key] = used
        return used

    def motive(self, *names: str) -> str:
        """The task's motive. Name all the pack's in `customer`, and in a request those that it suits."""
        self.motives = tuple(name for name in names if self.motives is None or name in self.motives)
        if not self.motives or self._motive not in (None, *self.motives):
            raise Unsuitable("they have no motive in common")
        return str(self._motive or self.motives[0])

    @contextmanager
    def side(self) -> Iterator[None]:
        """Build what only one side of a decision has. It takes nothing from the streams that both share."""
        shared = self._streams
        self._sides += 1
        self._use(Streams(f"{self._surface}/{self._part}/side {self._sides}"))
        try:
            yield
        finally:
            self._use(shared)

    def exclusive(self, *names: str) -> None:
        """Take what only one request of a task may have, such as today's one flight. Let facts decide it."""
        if not self.taken.isdisjoint(names):
            raise Unsuitable(f"two requests need {' or '.join(names)}")
        self.taken.update(names)

    def phrase(self, *wordings: T) -> T:
        """One of several ways to say the same thing."""
        return self._streams.next_phrase(wordings)

    def new_id(self, prefix: str = "", length: int = 7, alphabet: str = "0123456789") -> str:
        """An id that this task has not used. It never starts with the alphabet's first character."""
        clashes = 0
        while True:
            new = self._streams.next_id(prefix, length + clashes // CLASHES_PER_LENGTH, alphabet)
            if new in self._avoid:
                self.avoided.append(new)
            elif new not in self._ids:
                self._ids.add(new)
                return new
            clashes += 1

    def refer(self, value: Any, words: str, query: Query | None = None, *, vague: Query | None = None) -> str:
        """Record that `words`, which the next ladder must use, supply `value`. Returns the words.

        In `customer`, they must be in what the customer knows, and hold for every ladder.
        """
        self._sources.append(Source(value, words, query, vague=vague))
        return words

    def asserting(self, *facts: Fact) -> None:
        """Record what the customer claims of the rows in the next ladder, rightly or not."""
        self._asserted += facts

    def remark(self, sentence: str) -> None:
        """Add a sentence to the end of the next ladder's words."""
        self._remarks.append(sentence)

    def dictate(self, argument: str, words: str) -> str:
        """Record that `words` fix the order of a list argument. Returns the words."""
        self._sources.append(Source(None, words, dictates=argument))
        return words

    def answer(self, query: Query, db: Database | None = None) -> Any:
        """The query's value on the opening rows, or on `db`. Without a single answer the draw is dropped."""
        try:
            return answer(query, self.rows if db is None else db, self.pack.views)
        except NoSingleAnswer as problem:
            raise Unsuitable(f"a description of {query.view} {problem}") from None

    def now(self) -> Database:
        """The database once the ladders yielded so far are settled. Read it; build in `rows`."""
        return climb(self.pack, self.rows, self.ladders).final

    def build(self, draws: Sequence[Draw], traits: Choices | None = None, *, finish: bool = True) -> None:
        """Run the pack's code: the customer, each request, then the finish. Raises `Unsuitable`."""
        domain = self.pack.domain
        if domain.customer is None:
            raise PackError(f"The {self.pack.name} pack has no customer, so it cannot write tasks.")
        function: Any = domain.customer
        facts = {name: value for draw in draws for name, value in draw.choices.items()}
        self.planned, self._motive = len(draws), (traits or {}).get(MOTIVE)
        try:
            self._given: Mapping[str, Choice] = facts | (traits or {})
            self.customer = function(self)
            self.traits = self._chosen
            known, self._sources = self._sources, []
            for draw in draws:
                function = self.pack.requests[draw.request]
                self._start(f"request {len(self.draws)}", draw.choices)
                for ladder in function(self):
                    if not isinstance(ladder, Ladder) or not ladder.asks:
                        where = f"{defined_at(function)}: the request {draw.request}"
                        raise PackError(f"{where} must yield a Ladder with at least one Ask.")
                    self._add(ladder, known)
                self.draws.append(Draw(draw.request, self._chosen))
            if finish and domain.finish:
                function = domain.finish
                self._start("finish", {})
                function(self)
        except (Unsuitable, Unsound, Undecided, ClausewalkError):
            raise
        except Exception as error:
            raise crash("function", function, error) from error
        if self._motive and self.motives:
            self.traits[MOTIVE] = self._motive

    def _add(self, ladder: Ladder, known: Sequence[Source]) -> None:
        if self._remarks:
            ladder = ladder.ending_with(" ".join(dict.fromkeys(self._remarks)))
        sources, asserted = (*known, *self._sources), tuple(self._asserted)
        self.ladders.append(replace(ladder, sources=sources, asserted=asserted, draw=len(self.draws)))
        self._sources, self._asserted, self._remarks = [], [], []

    def _start(self, part: str, given: Mapping[str, Choice]) -> None:
        self._part, self._given, self._sides = part, given, 0
        self._chosen: Choices = {}
        self._asked: dict[str, int] = {}
        self._use(Streams(f"{self._surface}/{part}"))

    def _use(self, streams: Streams) -> None:
        self._streams, self.rng = streams, streams.values

    def _roll(self, key: str) -> float:
        return roll(f"{self._structure}/{self._part}/{key}")

    def _key(self, name: str) -> str:
        """A name asked for twice in one request is drawn twice, unless it is the customer's."""
        times = self._asked[name] = self._asked.get(name, 0) + 1
        return name if times == 1 or name in self.traits else f"{name}#{times}"

    def _choose(self, key: str, options: Sequence[C]) -> C:
        value: Any
        if key in self.traits:
            value = self.traits[key]
        else:
            value = self._given[key] if key in self._given else options[int(self._roll(key) * len(options))]
        if not isinstance(value, Choice):
            kind = type(value).__name__
            raise TypeError(f'"{key}" has the {kind} {value!r}, but options are text, integers or None')
        if value not in options or value != self._given.get(key, value):
            raise Unsuitable(f"{key} cannot be {value} here")
        self._chosen[key] = value
        return cast(C, value)
