"""What the harness scores in a task."""

from dataclasses import dataclass

from clausewalk.task.record import Task

# What τ² scores where a task does not say, and all that the first τ-bench ever scores.
DEFAULT_BASIS = ("DB", "COMMUNICATE")


@dataclass(frozen=True, slots=True)
class Reward:
    """`basis` holds the parts of τ²'s `reward_basis`.

    `asserts_state` says that there are `env_assertions`, and `customer_acts` that the gold also has calls
    that the customer makes.
    """

    basis: frozenset[str]
    asserts_state: bool = False
    customer_acts: bool = False
    first_generation: bool = False


TAU1_REWARD = Reward(frozenset(DEFAULT_BASIS), first_generation=True)


def reward_basis(task: Task, grade_talk: bool = False) -> list[str]:
    """The parts that a run's own export scores."""
    if task.actions is None:
        return ["NL_ASSERTION"]
    parts = list(DEFAULT_BASIS)
    if task.hands_over:
        parts.append("ACTION")
    if grade_talk:
        parts.append("NL_ASSERTION")
    return parts


def exported_reward(task: Task) -> Reward:
    return Reward(frozenset(reward_basis(task)))
