"""What has been violated so far, and what the next candidate should aim at."""

from collections import Counter, deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from clausewalk.generator.balance import Balance, add_to, leaning_of
from clausewalk.generator.crowding import Crowding
from clausewalk.generator.manifest import Candidate, Goal, Rejection, Settings
from clausewalk.generator.streams import stream
from clausewalk.generator.walk import Walk, need
from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.scene import Difficulty
from clausewalk.policies.core.tool import HAND_OVER

NOT_VIOLATED = "tasks aimed at it do not violate it"
MIXED: tuple[Difficulty, ...] = ("easy",) * 2 + ("medium",) * 5 + ("hard",) * 3
# Once every clause is covered, walks are cut short while tasks have more violations than this. τ³'s
# hand-written tasks have 1.66, and many more would teach an agent to refuse.
ENOUGH_VIOLATIONS = 1.75


@dataclass(frozen=True, slots=True)
class Limits:
    window: int  # so many candidates may be under way at once
    give_up_after: int  # a clause is given up when so many candidates in a row were aimed at it and missed
    recent: int  # a step stops when fewer than one in ten of so many latest candidates were accepted


@dataclass(frozen=True, slots=True)
class Brief:
    """What an author is asked for. `tool_sets` counts the sets of writing tools in earlier tasks.

    `needed` are the targets that the run is still short of. `extra` is how many more requests the task
    should have than it otherwise would, since smaller cases are being used up.
    """

    index: int
    id: str
    difficulty: Difficulty
    targets: list[ClauseId]
    tool_sets: Mapping[frozenset[str], int] = field(default_factory=dict)
    tools: Mapping[str, float] = field(default_factory=dict)
    balance: Balance = field(default_factory=dict)
    needed: frozenset[ClauseId] = frozenset()
    extra: int = 0


@dataclass(frozen=True, slots=True)
class Committed:
    """What is counted of a stored candidate. `failure` is why its first target was missed.

    `missed` are the other targets of a model's task that the judges did not confirm. `leaning` is
    what a task from rules adds to the balance.
    """

    index: int
    lead: ClauseId | None
    violations: tuple[ClauseId, ...] = ()
    tools: frozenset[str] | None = None
    failure: str | None = None
    missed: tuple[ClauseId, ...] = ()
    leaning: Balance | None = None
    duplicate: bool = False

    @classmethod
    def of(cls, record: Candidate, *, withdrawn: bool = False) -> "Committed":
        lead = record.targets[0] if record.targets else None
        if isinstance(record, Rejection):
            first = record.findings[0]
            why = NOT_VIOLATED if first.check == "coverage" else f"{first.check}: {first.detail}"
            return cls(record.index, lead, failure=why, duplicate=first.check == "duplicate")
        if withdrawn:
            return cls(record.index, None)
        tools = frozenset(call.name for call in record.actions or ()) - {HAND_OVER}
        failure = None if lead in record.violations else NOT_VIOLATED
        missed = () if record.case else tuple(c for c in record.targets[1:] if c not in record.violations)
        leaning = leaning_of(record) if record.case else None
        return cls(record.index, lead, tuple(record.violations), tools, failure, missed, leaning)


class Counts:
    def __init__(
        self, goal: Goal, clauses: list[ClauseId], unreachable: Mapping[ClauseId, str], limits: Limits
    ) -> None:
        self.tasks = 0
        self.spare_violations = 0.0  # beyond enough, in the tasks from rules
        self.balance: dict[str, int] = {}
        self.counts = dict.fromkeys(clauses, 0)
        self.tool_sets: Counter[frozenset[str]] = Counter()
        self.given_up = dict(unreachable)
        self.turns = dict(self.counts)  # violations, and the times that it gave way as the first target
        self._misses: Counter[ClauseId] = Counter()
        self._goal, self._limits = goal, limits
        self._scope = goal.clauses or clauses
        self._short = dict.fromkeys(self._scope)  # in order, those not yet violated k times

    def add(self, entry: Committed, *, this_step: bool) -> None:
        """Only this step's failures count, so that a later fill tries a clause afresh."""
        if entry.tools is not None:
            self.tasks += 1
            self.tool_sets[entry.tools] += 1
        if entry.leaning is not None:
            self.spare_violations += len(entry.violations) - ENOUGH_VIOLATIONS
            add_to(self.balance, entry.leaning)
        for clause in entry.violations:
            if clause in self.counts:
                self.counts[clause] += 1
                self.turns[clause] += 1
                self._misses[clause] = 0
                if self.counts[clause] >= self._goal.k:
                    self._short.pop(clause, None)
        if entry.lead and self._gave_way(entry):
            self.turns[entry.lead] += 1
            return
        if not this_step:
            return
        if entry.lead and entry.failure:
            self._miss(entry.lead, entry.failure)
        for clause in entry.missed:
            # One that has been violated before may only have gone badly with the other targets.
            if self.counts.get(clause) == 0:
                self._miss(clause, NOT_VIOLATED)

    def needed(self) -> list[ClauseId]:
        """The clauses in focus, or else those that are short. None has been given up."""
        wanted = self._goal.focus or self._short
        return [clause for clause in wanted if clause in self.counts and clause not in self.given_up]

    def coverage(self) -> float:
        return (len(self._scope) - len(self._short)) / len(self._scope)

    def _gave_way(self, entry: Committed) -> bool:
        """The rules author passes over a target that is not needed, where that keeps the balance."""
        if entry.leaning is None or entry.lead in entry.violations or entry.lead in self.needed():
            return False
        return entry.lead in self.counts and self.counts[entry.lead] >= self._goal.k

    def _miss(self, clause: ClauseId, why: str) -> None:
        self._misses[clause] += 1
        if self._misses[clause] >= self._limits.give_up_after:
            self.given_up.setdefault(clause, why)


class Coordinator:
    """Candidate i sees the results up to i − window, and only the targets of those since.

    That makes its brief the same however many candidates are in flight and wherever a run was resumed.
    """

    def __init__(
        self,
        settings: Settings,
        goal: Goal,
        walk: Walk,
        clauses: list[ClauseId],
        unreachable: Mapping[ClauseId, str],
        limits: Limits,
    ) -> None:
        self.goal, self._window = goal, limits.window
        self.committed = Counts(goal, clauses, unreachable, limits)
        self.next_index = 0
        self.tried = self.accepted = 0  # in this step
        self._settings, self._walk = settings, walk
        self._seen = Counts(goal, clauses, unreachable, limits)
        self._crowding = Crowding()
        self._pending: deque[tuple[int, list[ClauseId]]] = deque()
        self._unseen: dict[int, Committed] = {}

    def recall(self, record: Candidate, *, withdrawn: bool) -> None:
        """Enter a candidate that an earlier process committed."""
        entry = Committed.of(record, withdrawn=withdrawn)
        if record.index < self.goal.start:
            self.committed.add(entry, this_step=False)
            self._see(entry, this_step=False)
        else:
            self._catch_up(record.index)
            self._pending.append((record.index, record.targets))
            self.commit(entry)
        self.next_index = record.index + 1

    def commit(self, entry: Committed) -> None:
        self.committed.add(entry, this_step=True)
        self._unseen[entry.index] = entry
        self.tried += 1
        if entry.tools is not None:
            self.accepted += 1

    def done(self) -> bool:
        """Whether the goal is met, or all that is left of it has been given up."""
        goal, tasks = self.goal, self.committed.tasks
        if goal.n is None:
            covered = self.coverage() >= goal.coverage or not self.needed()
            return covered and tasks >= goal.at_least
        if goal.focus and not self.needed():
            return True
        return tasks >= goal.n

    def worth_starting(self) -> int:
        """More candidates under way than this could pay for tasks that the goal does not need."""
        if self.goal.n is not None:
            return min(self._window, self.goal.n - self.committed.tasks)
        missing = sum(self.goal.k - self.committed.counts[clause] for clause in self.needed())
        return min(self._window, max(1, missing // 3))

    def needed(self) -> list[ClauseId]:
        return self.committed.needed()

    def owed(self, targets: list[ClauseId]) -> list[ClauseId]:
        """The clauses of which a task with these targets must violate one; none, if any will do.

        A candidate may have been briefed long before its turn, for a clause that others have covered
        since. It is paid for and did as it was asked, so it does not answer for gaps that it could not see.
        """
        needed = self.needed()
        return needed if self.goal.focus or targets[0] in needed else []

    def coverage(self) -> float:
        return self.committed.coverage()

    def brief(self) -> Brief | None:
        """The next candidate's brief, or None if every clause has been given up."""
        index, goal, settings = self.next_index, self.goal, self._settings
        self._catch_up(index)
        seen = self._seen
        counts = dict(seen.turns)
        for clause in seen.given_up:
            counts.pop(clause, None)
        if not counts:
            return None
        for _, targets in self._pending:
            for clause in counts.keys() & targets:
                counts[clause] += 1
        needs = need(counts, goal.k)
        for clause, factor in goal.favour.items():
            if clause in needs:
                needs[clause] *= factor
        # Pending targets may still fail, so clauses that only they would cover stay first in line.
        short = seen.needed()
        if not goal.focus:
            short = [clause for clause in short if counts[clause] < goal.k] or short
        starts = {clause: goal.focus.get(clause) or needs[clause] for clause in short} or needs
        rng = stream(settings.seed, settings.difficulty, index, "walk")
        difficulty = _difficulty(settings, index)
        enough = not short and seen.spare_violations > 0
        targets = self._walk.targets(rng, difficulty, starts, needs, briefly=enough)
        self._pending.append((index, targets))
        self.next_index += 1
        return Brief(
            index=index,
            id=task_id(settings, index),
            difficulty=difficulty,
            targets=targets,
            tool_sets=dict(seen.tool_sets),
            tools=goal.tools,
            balance=seen.balance.copy(),
            needed=frozenset(short).intersection(targets),
            extra=self._crowding.extra(targets[0], difficulty),
        )

    def _catch_up(self, index: int) -> None:
        while self._pending and self._pending[0][0] <= index - self._window:
            oldest, _ = self._pending.popleft()
            self._see(self._unseen.pop(oldest), this_step=True)

    def _see(self, entry: Committed, *, this_step: bool) -> None:
        self._seen.add(entry, this_step=this_step)
        if entry.lead:
            self._crowding.add(entry.lead, _difficulty(self._settings, entry.index), repeated=entry.duplicate)


def _difficulty(settings: Settings, index: int) -> Difficulty:
    """A mix is dealt like cards, so that every seed has the same shares."""
    if settings.difficulty != "mixed":
        return settings.difficulty
    deal, place = divmod(index, len(MIXED))
    return _shuffled(settings.seed, deal)[place]


@lru_cache(maxsize=8)
def _shuffled(seed: int, deal: int) -> list[Difficulty]:
    return stream(seed, deal, "mix").sample(MIXED, len(MIXED))


def task_id(settings: Settings, index: int) -> str:
    return f"{settings.domain}-{settings.difficulty}-{settings.seed}-{index:04d}"
