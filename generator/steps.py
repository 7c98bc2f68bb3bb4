"""Whether a command resumes the run's last step, extends it, or begins a new one.

These only change the manifest in memory. The loop saves it once the logs have been read without damage.
"""

from clausewalk.generator.manifest import Goal
from clausewalk.generator.store import Store
from clausewalk.plumbing.errors import InputError


def begin_generate(store: Store, goal: Goal) -> Goal:
    steps = store.manifest.steps
    if (
        goal.n is not None
        and steps
        and not any(step.kind == "generate" and step.n == goal.n for step in steps)
    ):
        held = sum(1 for _ in store.tasks())
        if held > goal.n:
            raise InputError(
                f"{store.path} already holds {held} tasks, more than --n {goal.n}. "
                "Use another --out, or --overwrite."
            )
    # `n` and `coverage` only stop the stream, so a run that is extended equals one that was asked for more.
    return _begin(store, goal, free={"n", "coverage"})


def begin_fill(store: Store, goal: Goal) -> Goal:
    """With `more`, an interrupted step keeps its count, and a finished one is followed by as many again."""
    if goal.more is None:
        goal.at_least = 0 if goal.clauses else _size_to_restore(store)
        return _begin(store, goal, free=set())
    steps = store.manifest.steps
    resumed = _resumes(steps, goal, free={"n"})
    goal.n = steps[-1].n if resumed else sum(1 for _ in store.tasks()) + goal.more
    return _begin(store, goal, free={"n"})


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


def _begin(store: Store, goal: Goal, free: set[str]) -> Goal:
    steps = store.manifest.steps
    if _resumes(steps, goal, free):
        goal.start = steps.pop().start
    else:
        goal.start = sum(1 for _ in store.candidates())
    steps.append(goal)
    return goal
