"""The loop: walk, author, gate and store, until the goal is met or cannot be."""

from collections import Counter, deque
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass

from clausewalk.generator.coordinator import Committed, Coordinator
from clausewalk.generator.graph import from_json
from clausewalk.generator.manifest import Candidate, Goal, Rejection
from clausewalk.generator.producer import ModelProducer, Producer
from clausewalk.generator.store import Store
from clausewalk.generator.walk import Walk
from clausewalk.policies.core.clause import ClauseId
from clausewalk.quality.checks import coverage
from clausewalk.quality.checks.duplicate import Seen
from clausewalk.quality.finding import Finding
from clausewalk.task.record import Task

# A model's task is compared for near copies with this many before it, which bounds time and memory.
COMPARED_TEXTS = 1000

Progress = Callable[[int, float], None]  # tasks so far, coverage so far


@dataclass(frozen=True, slots=True)
class LoopResult:
    """`shortfall` says why the goal was not met. A `stalled` step accepted almost nothing."""

    added: int
    given_up: dict[ClauseId, str]
    shortfall: str | None
    stalled: bool


class Loop:
    """One step of a run. The run's logs are the only state, so any stop can resume."""

    def __init__(self, store: Store, goal: Goal, producer: Producer) -> None:
        self._store, self._producer = store, producer
        self._coordinator, self._seen = _resume(store, goal, producer)
        self._held = self._coordinator.committed.tasks
        # Why each of the latest candidates was rejected, or None for one that was accepted.
        self._recent: deque[Finding | None] = deque(maxlen=producer.limits.recent)

    def run(self, progress: Progress | None = None) -> Generator[Task, None, None]:
        """Append candidates until the goal is met, and yield each task once it is stored."""
        store, coordinator, recent = self._store, self._coordinator, self._recent
        with closing(store), closing(self._producer.candidates(coordinator)) as candidates:
            while not coordinator.done() and not _hopeless(recent):
                candidate = next(candidates, None)  # walk, author, gate and repair
                if candidate is None:
                    break
                if isinstance(candidate, Task):
                    candidate = _admit(candidate, coordinator, self._seen)
                store.append(candidate)
                coordinator.commit(Committed.of(candidate))  # coverage, which steers the next walk
                recent.append(candidate.findings[0] if isinstance(candidate, Rejection) else None)
                if progress:
                    progress(coordinator.committed.tasks, coordinator.coverage())
                if isinstance(candidate, Task):
                    yield candidate

    def result(self) -> LoopResult:
        coordinator, producer, recent = self._coordinator, self._producer, self._recent
        added, given_up = coordinator.committed.tasks - self._held, coordinator.committed.given_up
        stopped = _stopped_at(coordinator)
        if stopped is None:
            return LoopResult(added, given_up, shortfall=None, stalled=False)
        # A model may fail on so few clauses that all are given up before `recent` is full.
        model_failed = isinstance(producer, ModelProducer) and coordinator.accepted * 10 < coordinator.tried
        stalled = _hopeless(recent) or model_failed
        return LoopResult(added, given_up, f"{stopped}: {_cause(recent, producer, stalled)}", stalled)


def _resume(store: Store, goal: Goal, producer: Producer) -> tuple[Coordinator, Seen]:
    """Read the logs back, and only then write to the folder."""
    settings, clauses = store.manifest.settings, [clause.id for clause in store.clauses]
    walk = Walk(from_json(store.graph))
    coordinator = Coordinator(settings, goal, walk, clauses, producer.unreachable, producer.limits)
    seen, withdrawn, statuses = Seen(COMPARED_TEXTS), store.withdrawn(), store.statuses()
    for record in store.candidates():
        coordinator.recall(record, withdrawn=isinstance(record, Task) and record.id in withdrawn)
        # What was set aside after a policy edit may be written again, with the new answer.
        if isinstance(record, Task) and statuses.get(record.id) != "set-aside":
            seen.admit(record)
    store.mend()
    store.save_manifest()
    return coordinator, seen


def _admit(task: Task, coordinator: Coordinator, seen: Seen) -> Candidate:
    """The two checks that depend on the tasks accepted before."""
    finding = coverage.check(task.violations, coordinator.owed(task.targets)) or seen.admit(task)
    if finding:
        return Rejection(index=task.index, targets=task.targets, findings=[finding], repairs=task.repairs)
    task.passed += ["duplicate", "coverage"]
    return task


def _hopeless(recent: deque[Finding | None]) -> bool:
    if len(recent) != recent.maxlen or recent[-1] is None:
        return False
    return sum(each is None for each in recent) * 10 < len(recent)


def _stopped_at(coordinator: Coordinator) -> str | None:
    """How far the step got, if it missed its goal."""
    goal, tasks = coordinator.goal, coordinator.committed.tasks
    wanted = goal.n or goal.at_least
    if tasks < wanted:
        return f"Stopped at {tasks} of {wanted} tasks"
    if goal.n is None and coordinator.coverage() < goal.coverage:
        return f"Stopped at coverage {coordinator.coverage():.2f}"
    return None


def _cause(recent: deque[Finding | None], producer: Producer, stalled: bool) -> str:
    findings = [finding for finding in recent if finding]
    checks = Counter(finding.check for finding in findings).most_common()
    commonest = [finding for finding in findings if finding.check == checks[0][0]]
    if len(findings) * 2 > len(recent) and commonest[-1].check == "duplicate":
        return producer.exhausted
    if findings and stalled:
        why = ", ".join(f"{check} {times}" for check, times in checks)
        return (
            f"{len(findings)} of the last {len(recent)} candidates were rejected ({why}). "
            f"For example: {commonest[-1].detail}"
        )
    return "the remaining clauses were given up."
