"""The loop: walk, author, gate and store, until the goal is met or cannot be."""

from collections import Counter, deque
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass

from clausewalk.generator.coordinator import Brief, Committed, Coordinator
from clausewalk.generator.graph import from_json
from clausewalk.generator.manifest import Goal, Rejection
from clausewalk.generator.store import Store
from clausewalk.generator.walk import Walk
from clausewalk.policies.core.clause import ClauseId
from clausewalk.quality.checks import coverage
from clausewalk.quality.checks.duplicate import Seen
from clausewalk.quality.finding import Finding
from clausewalk.task.record import Task

# The window with a model: enough candidates in flight to hide its latency.
MODEL_WINDOW = 32
# A step stops when fewer than one in ten of this many latest candidates were accepted.
PATIENCE = {"offline": 400, "model": 30}
# A model's task is compared for near copies with this many before it, which bounds time and memory.
COMPARED_TEXTS = 1000

Progress = Callable[[int, float], None]  # tasks so far, coverage so far


@dataclass(frozen=True, slots=True)
class Producer:
    """How candidates get made. With a `window` of 1 they are made one by one, in this thread.

    `halt` makes the candidates under way end soon, and `exhausted` explains a stream of duplicates.
    """

    make: Callable[[Brief], Task | Rejection]
    unreachable: dict[ClauseId, str]
    window: int = 1
    workers: int = 1
    halt: Callable[[], None] = lambda: None
    exhausted: str = "the domain has run out of distinct cases. Add requests or details to its pack."


@dataclass(frozen=True, slots=True)
class Outcome:
    """`shortfall` says why the goal was not met. A `stalled` step accepted almost nothing."""

    added: int
    given_up: dict[ClauseId, str]
    shortfall: str | None
    stalled: bool = False


def pursue(store: Store, goal: Goal, producer: Producer, progress: Progress | None = None) -> Outcome:
    """Append candidates until the goal is met. The run's logs are the only state, so any stop can resume."""
    clauses = [clause.id for clause in store.clauses]
    walk = Walk(from_json(store.graph))
    coordinator = Coordinator(
        store.manifest.settings, goal, walk, clauses, producer.unreachable, producer.window
    )
    seen, withdrawn, statuses = Seen(COMPARED_TEXTS), store.withdrawn(), store.statuses()
    for record in store.candidates():
        coordinator.recall(record, withdrawn=isinstance(record, Task) and record.id in withdrawn)
        # What was set aside after a policy edit may be written again, with the new answer.
        if isinstance(record, Task) and statuses.get(record.id) != "set-aside":
            seen.admit(record)
    store.mend()
    store.save_manifest()
    held = coordinator.committed.tasks
    latest: deque[Finding | None] = deque(maxlen=PATIENCE["offline" if producer.window == 1 else "model"])
    with closing(store), closing(_made(coordinator, producer)) as candidates:
        while not _met(coordinator) and not _hopeless(latest) and (made := next(candidates, None)):
            record = _admit(made, coordinator, seen) if isinstance(made, Task) else made
            store.append(record)
            coordinator.commit(Committed.of(record))
            latest.append(record.findings[0] if isinstance(record, Rejection) else None)
            if progress:
                progress(coordinator.committed.tasks, coordinator.coverage())
    shortfall = _shortfall(coordinator, latest, producer)
    stalled = shortfall is not None and _stalled(coordinator, latest)
    return Outcome(coordinator.committed.tasks - held, coordinator.committed.given_up, shortfall, stalled)


def _admit(task: Task, coordinator: Coordinator, seen: Seen) -> Task | Rejection:
    """The two checks that depend on the tasks accepted before."""
    if finding := coverage.check(task.violations, coordinator.owed(task.targets)) or seen.admit(task):
        return Rejection(index=task.index, targets=task.targets, findings=[finding], repairs=task.repairs)
    task.passed += ["duplicate", "coverage"]
    return task


def _made(coordinator: Coordinator, producer: Producer) -> Generator[Task | Rejection, None, None]:
    """Candidates in index order. The caller commits each before asking for the next."""
    if producer.window == 1:
        yield from map(producer.make, iter(coordinator.brief, None))
        return
    flying: deque[Future[Task | Rejection]] = deque()
    pool = ThreadPoolExecutor(producer.workers)
    try:
        while True:
            while len(flying) < min(producer.window, _at_least_to_go(coordinator)) and (
                brief := coordinator.brief()
            ):
                flying.append(pool.submit(producer.make, brief))
            if not flying:
                return
            yield flying.popleft().result()
    finally:
        # A step that succeeds lets the last few finish, so that a repeated run finds every reply cached.
        try:
            if _met(coordinator) and coordinator.accepted:
                wait(flying)
        finally:
            producer.halt()
            pool.shutdown(cancel_futures=True)


def _at_least_to_go(coordinator: Coordinator) -> int:
    """Starting more candidates than this could pay for tasks that the goal does not need."""
    goal, tally = coordinator.goal, coordinator.committed
    if goal.n is not None:
        return goal.n - tally.tasks
    return max(1, sum(goal.k - tally.counts[clause] for clause in coordinator.needed()) // 3)


def _met(coordinator: Coordinator) -> bool:
    """Also true when all that is left has been given up."""
    if coordinator.goal.n is not None:
        return coordinator.committed.tasks >= coordinator.goal.n or bool(
            coordinator.goal.focus and not coordinator.needed()
        )
    covered = coordinator.coverage() >= coordinator.goal.coverage or not coordinator.needed()
    return covered and coordinator.committed.tasks >= coordinator.goal.at_least


def _hopeless(latest: deque[Finding | None]) -> bool:
    if len(latest) != latest.maxlen or latest[-1] is None:
        return False
    return sum(each is None for each in latest) * 10 < len(latest)


def _stalled(coordinator: Coordinator, latest: deque[Finding | None]) -> bool:
    """With a model, also when it failed on so few clauses that all were given up before patience ran out."""
    return _hopeless(latest) or (coordinator.window > 1 and coordinator.accepted * 10 < coordinator.tried)


def _shortfall(coordinator: Coordinator, latest: deque[Finding | None], producer: Producer) -> str | None:
    goal, tasks = coordinator.goal, coordinator.committed.tasks
    wanted = goal.at_least if tasks < goal.at_least else goal.n
    if tasks >= wanted if wanted is not None else coordinator.coverage() >= goal.coverage:
        return None
    reached = (
        f"Stopped at {tasks} of {wanted} tasks"
        if wanted
        else f"Stopped at coverage {coordinator.coverage():.2f}"
    )
    checks = Counter(finding.check for finding in latest if finding)
    commonest = next((f for f in reversed(latest) if f and f.check == checks.most_common(1)[0][0]), None)
    if commonest and commonest.check == "duplicate" and checks.total() * 2 > len(latest):
        return f"{reached}: {producer.exhausted}"
    if commonest and _stalled(coordinator, latest):
        why = ", ".join(f"{check} {times}" for check, times in checks.most_common())
        return (
            f"{reached}: {checks.total()} of the last {len(latest)} candidates were rejected ({why}). "
            f"For example: {commonest.detail}"
        )
    return f"{reached}: the remaining clauses were given up."
