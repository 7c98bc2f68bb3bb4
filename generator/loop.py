"""The loop: walk, author, gate and store, until the goal is met or cannot be."""

from collections import Counter, deque
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass

from generator.graph import from_json
from generator.ledger import Brief, Entry, Ledger
from generator.manifest import Goal, Rejection
from generator.store import Store
from generator.walk import Walk
from policies.core.clause import ClauseId
from quality.checks import coverage
from quality.checks.duplicate import Seen
from quality.finding import Finding
from quality.task import Task

# The window with a model: enough candidates in flight to hide its latency.
MODEL_WINDOW = 32
# A step stops when fewer than one in ten of this many latest candidates were accepted.
PATIENCE = {"offline": 400, "model": 30}
# A model's task is compared for near copies with this many before it, which bounds time and memory.
COMPARED_TEXTS = 1000

Progress = Callable[[int, float], None]  # tasks so far, coverage so far


@dataclass(frozen=True, slots=True)
class Workshop:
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


def pursue(store: Store, goal: Goal, workshop: Workshop, progress: Progress | None = None) -> Outcome:
    """Append candidates until the goal is met. The run's logs are the only state, so any stop can resume."""
    clauses = [clause.id for clause in store.clauses]
    walk = Walk(from_json(store.graph))
    ledger = Ledger(store.manifest.settings, goal, walk, clauses, workshop.unreachable, workshop.window)
    seen, withdrawn, statuses = Seen(COMPARED_TEXTS), store.withdrawn(), store.statuses()
    for record in store.candidates():
        ledger.recall(record, withdrawn=isinstance(record, Task) and record.id in withdrawn)
        # What was set aside after a policy edit may be written again, with the new answer.
        if isinstance(record, Task) and statuses.get(record.id) != "set-aside":
            seen.admit(record)
    store.mend()
    store.save_manifest()
    held = ledger.committed.tasks
    latest: deque[Finding | None] = deque(maxlen=PATIENCE["offline" if workshop.window == 1 else "model"])
    with closing(store), closing(_made(ledger, workshop)) as candidates:
        while not _met(ledger) and not _hopeless(latest) and (made := next(candidates, None)):
            record = _admit(made, ledger, seen) if isinstance(made, Task) else made
            store.append(record)
            ledger.commit(Entry.of(record))
            latest.append(record.findings[0] if isinstance(record, Rejection) else None)
            if progress:
                progress(ledger.committed.tasks, ledger.coverage())
    shortfall = _shortfall(ledger, latest, workshop)
    stalled = shortfall is not None and _stalled(ledger, latest)
    return Outcome(ledger.committed.tasks - held, ledger.committed.given_up, shortfall, stalled)


def _admit(task: Task, ledger: Ledger, seen: Seen) -> Task | Rejection:
    """The two checks that depend on the tasks accepted before."""
    if finding := coverage.check(task.violations, ledger.owed(task.targets)) or seen.admit(task):
        return Rejection(index=task.index, targets=task.targets, findings=[finding], repairs=task.repairs)
    task.passed += ["duplicate", "coverage"]
    return task


def _made(ledger: Ledger, workshop: Workshop) -> Generator[Task | Rejection, None, None]:
    """Candidates in index order. The caller commits each before asking for the next."""
    if workshop.window == 1:
        yield from map(workshop.make, iter(ledger.brief, None))
        return
    flying: deque[Future[Task | Rejection]] = deque()
    pool = ThreadPoolExecutor(workshop.workers)
    try:
        while True:
            while len(flying) < min(workshop.window, _at_least_to_go(ledger)) and (brief := ledger.brief()):
                flying.append(pool.submit(workshop.make, brief))
            if not flying:
                return
            yield flying.popleft().result()
    finally:
        # A step that succeeds lets the last few finish, so that a repeated run finds every reply cached.
        try:
            if _met(ledger) and ledger.accepted:
                wait(flying)
        finally:
            workshop.halt()
            pool.shutdown(cancel_futures=True)


def _at_least_to_go(ledger: Ledger) -> int:
    """Starting more candidates than this could pay for tasks that the goal does not need."""
    goal, tally = ledger.goal, ledger.committed
    if goal.n is not None:
        return goal.n - tally.tasks
    return max(1, sum(goal.k - tally.counts[clause] for clause in ledger.needed()) // 3)


def _met(ledger: Ledger) -> bool:
    """Also true when all that is left has been given up."""
    if ledger.goal.n is not None:
        return ledger.committed.tasks >= ledger.goal.n or bool(ledger.goal.focus and not ledger.needed())
    covered = ledger.coverage() >= ledger.goal.coverage or not ledger.needed()
    return covered and ledger.committed.tasks >= ledger.goal.at_least


def _hopeless(latest: deque[Finding | None]) -> bool:
    if len(latest) != latest.maxlen or latest[-1] is None:
        return False
    return sum(each is None for each in latest) * 10 < len(latest)


def _stalled(ledger: Ledger, latest: deque[Finding | None]) -> bool:
    """With a model, also when it failed on so few clauses that all were given up before patience ran out."""
    return _hopeless(latest) or (ledger.window > 1 and ledger.accepted * 10 < ledger.tried)


def _shortfall(ledger: Ledger, latest: deque[Finding | None], workshop: Workshop) -> str | None:
    goal, tasks = ledger.goal, ledger.committed.tasks
    wanted = goal.at_least if tasks < goal.at_least else goal.n
    if tasks >= wanted if wanted is not None else ledger.coverage() >= goal.coverage:
        return None
    reached = (
        f"Stopped at {tasks} of {wanted} tasks" if wanted else f"Stopped at coverage {ledger.coverage():.2f}"
    )
    checks = Counter(finding.check for finding in latest if finding)
    commonest = next((f for f in reversed(latest) if f and f.check == checks.most_common(1)[0][0]), None)
    if commonest and commonest.check == "duplicate" and checks.total() * 2 > len(latest):
        return f"{reached}: {workshop.exhausted}"
    if commonest and _stalled(ledger, latest):
        why = ", ".join(f"{check} {times}" for check, times in checks.most_common())
        return (
            f"{reached}: {checks.total()} of the last {len(latest)} candidates were rejected ({why}). "
            f"For example: {commonest.detail}"
        )
    return f"{reached}: the remaining clauses were given up."
