"""The scene: one task while it is being built."""

import random
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

from clausewalk.plumbing.errors import ClausewalkError, PackError, defined_at
from clausewalk.policies.core.ask import Ladder, Source
from clausewalk.policies.core.climb import Unsound, climb
from clausewalk.policies.core.crash import crash
from clausewalk.policies.core.database import Database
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


class Unsuitable(Exception):
    """Raised by a request whose draw makes no believable or no sound task. The draw is dropped."""


class Undecided(Exception):
    """In a survey: a request asked for a fact that has no value yet."""

    def __init__(self, name: str, options: Sequence[Choice]) -> None:
        self.name, self.options = name, options


@dataclass(frozen=True, slots=True)
class Draw:
    """A request with values for its facts and, once built, for its details."""

    request: str
    choices: Choices


class Scene:
    """What a request sees: the rows so far, the customer, and two sources of chance.

    `fact`, `detail` and `device` decide the structure, and the case records them. `rng` decides the
    surface (names, ids, prices, wording), which must never change what is lawful.
    """

    customer: Customer

    def __init__(
        self,
        pack: Pack,
        difficulty: Difficulty,
        structure: random.Random,
        surface: random.Random,
        avoid: Container[str] = (),
    ) -> None:
        self.pack, self.difficulty, self.rng = pack, difficulty, surface
        self.rows: Database = {table: {} for table in pack.domain.tables}
        self.unknown: list[str] = []  # sentences on what the customer does not know
        self.notes: dict[str, Any] = {}  # the pack's own, shared by its requests
        self.ladders: list[Ladder] = []
        self.draws: list[Draw] = []
        self.devices: set[str] = set()
        self.taken: set[str] = set()
        self.traits: Choices = {}  # the details drawn for the customer
        self._structure, self._avoid = structure, avoid
        self._ids: set[str] = set()
        self._sources: list[Source] = []
        self._start({})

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
        used = bool(self._given[key]) if key in self._given else self._structure.random() < rate
        self._chosen[key] = used
        return used

    def exclusive(self, *names: str) -> None:
        """Take what only one request of a task may have, such as today's one flight. Let facts decide it."""
        if not self.taken.isdisjoint(names):
            raise Unsuitable(f"two requests need {' or '.join(names)}")
        self.taken.update(names)

    def phrase(self, *wordings: T) -> T:
        """One of several ways to say the same thing."""
        return self.rng.choice(wordings)

    def new_id(self, prefix: str = "", length: int = 7, alphabet: str = "0123456789") -> str:
        """An id that this task has not used. It never starts with the alphabet's first character."""
        clashes = 0
        while True:
            rest = self.rng.choices(alphabet, k=length - 1 + clashes // CLASHES_PER_LENGTH)
            new = prefix + self.rng.choice(alphabet[1:]) + "".join(rest)
            if new not in self._ids and new not in self._avoid:
                self._ids.add(new)
                return new
            clashes += 1

    def refer(self, value: Any, words: str, query: Query | None = None) -> str:
        """Record that `words`, which the next ladder must use, supply `value`. Returns the words."""
        self._sources.append(Source(value, words, query))
        return words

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
        try:
            facts = {name: value for draw in draws for name, value in draw.choices.items()}
            self._start(facts if traits is None else traits)
            self.customer = function(self)
            self.traits = self._chosen
            for draw in draws:
                function = self.pack.requests[draw.request]
                self._start(draw.choices)
                for ladder in function(self):
                    if not isinstance(ladder, Ladder) or not ladder.asks:
                        where = f"{defined_at(function)}: the request {draw.request}"
                        raise PackError(f"{where} must yield a Ladder with at least one Ask.")
                    self.ladders.append(replace(ladder, sources=tuple(self._sources), draw=len(self.draws)))
                    self._sources = []
                self.draws.append(Draw(draw.request, self._chosen))
            if finish and domain.finish:
                function = domain.finish
                self._start({})
                function(self)
        except (Unsuitable, Unsound, Undecided, ClausewalkError):
            raise
        except Exception as error:
            raise crash("function", function, error) from error

    def _start(self, given: Mapping[str, Choice]) -> None:
        self._given = given
        self._chosen: Choices = {}
        self._asked: Counter[str] = Counter()

    def _key(self, name: str) -> str:
        """A name asked for twice in one request is drawn twice, unless it is the customer's."""
        self._asked[name] += 1
        return name if self._asked[name] == 1 or name in self.traits else f"{name}#{self._asked[name]}"

    def _choose(self, key: str, options: Sequence[C]) -> C:
        value: Any
        if key in self.traits:
            value = self.traits[key]
        else:
            value = self._given[key] if key in self._given else self._structure.choice(options)
        if value not in options or value != self._given.get(key, value):
            raise Unsuitable(f"{key} cannot be {value} here")
        self._chosen[key] = value
        chosen: C = value
        return chosen
