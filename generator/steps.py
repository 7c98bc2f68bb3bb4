"""What generate and fill share: whether a step resumes the last one, and how it is run and ended."""

from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from clausewalk.generator.authoring import Authoring
from clausewalk.generator.loop import Loop, Progress
from clausewalk.generator.manifest import Goal
from clausewalk.generator.producer import Producer
from clausewalk.generator.publish import Publish
from clausewalk.generator.store import Store
from clausewalk.plumbing.errors import InputError, ProviderError, notices
from clausewalk.quality.metrics import Summary
from clausewalk.task.record import Task


class FinishedStep(NamedTuple):
    store: Store
    summary: Summary
    shortfall: str | None


def run_step(
    store: Store, producer: Producer, authoring: Authoring, publish: Publish, progress: Progress | None
) -> FinishedStep:
    """Run the step that was begun last, and publish its tasks as they come, so that none is parsed again."""
    goal = store.manifest.steps[-1]
    loop = Loop(store, goal, producer)

    def new_tasks() -> Generator[Task, None, None]:
        yield from loop.run(progress)
        # The figures are drawn up after the last task, and include these.
        store.manifest.given_up = loop.result().given_up
        authoring.finish(store)

    with closing(new_tasks()) as coming:
        summary = publish(store, coming)
    result, usage = loop.result(), authoring.finish(store)
    if goal.kind == "fill" and goal.more is None and not result.added and not result.shortfall:
        notices.warning("Nothing to add: those clauses are violated %s times already. Raise --k.", goal.k)
    # A model that failed throughout may have been put right by the next command, which then starts afresh.
    goal.closed = goal.more is not None or (result.stalled and usage is not None)
    store.save_manifest()
    if usage is not None:
        summary.count_usage(usage)
    return FinishedStep(store, summary, result.shortfall)


@contextmanager
def keeping_work(store: Store, authoring: Authoring, publish: Publish) -> Iterator[None]:
    """However a command ends, its usage is recorded. If the provider ends it, its tasks can be run."""
    try:
        yield
    except ProviderError as error:
        authoring.finish(store)
        if not store.has_sources:
            raise
        raise ProviderError(f"{error} Tasks so far in {store.path}: {publish(store).tasks}.") from None
    finally:
        authoring.finish(store)


def begin_generate(store: Store, goal: Goal) -> None:
    if goal.n is not None and store.manifest.steps:
        held = sum(1 for _ in store.tasks())
        if held > goal.n:
            raise InputError(
                f"{store.path} already holds {held} tasks, more than --n {goal.n}. "
                "Use another --out, or --overwrite."
            )
    # `n` and `coverage` only stop the stream, so a run that is extended equals one that was asked for more.
    _begin(store, goal, free={"n", "coverage"})


def begin_fill(store: Store, goal: Goal) -> None:
    """With `more`, an interrupted step keeps its count, and a finished one is followed by as many again."""
    steps = store.manifest.steps
    if goal.more is None:
        goal.at_least = 0 if goal.clauses else _size_to_restore(store)
    elif _resumes(steps, goal, free={"n"}):
        goal.n = steps[-1].n
    else:
        goal.n = sum(1 for _ in store.tasks()) + goal.more
    _begin(store, goal, free={"n"})


def _size_to_restore(store: Store) -> int:
    """The size that the run was asked for or first came to, as far as withdrawn tasks left it short."""
    steps = store.manifest.steps
    if not steps or not store.withdrawn():
        return 0
    accepted = [task.index for task in store.all_tasks()]
    first = steps[0].n or sum(len(steps) == 1 or index < steps[1].start for index in accepted)
    return min(len(accepted), max(first, *(step.n or 0 for step in steps)))


def _resumes(steps: list[Goal], goal: Goal, free: set[str]) -> bool:
    free = {"start", *free}
    return bool(steps) and steps[-1].model_dump(exclude=free) == goal.model_dump(exclude=free)


def _begin(store: Store, goal: Goal, free: set[str]) -> None:
    """Only in memory: the loop saves the manifest once the logs have been read without damage."""
    steps = store.manifest.steps
    if _resumes(steps, goal, free):
        goal.start = steps.pop().start
    else:
        goal.start = sum(1 for _ in store.candidates())
    steps.append(goal)
