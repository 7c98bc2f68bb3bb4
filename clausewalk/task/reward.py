"""What the harness scores in a task."""

from dataclasses import dataclass

from clausewalk.task.record import Task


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


def exported_reward(task: Task) -> Reward:
    """The parts that a run's own export scores."""
    if task.actions is None:
        return Reward(frozenset({"NL_ASSERTION"}))
    return Reward(frozenset({"DB", "COMMUNICATE", *["ACTION"] * task.hands_over}))
