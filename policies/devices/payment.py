"""The payment puzzle: several methods, used up in an order that the customer dictates."""

from collections.abc import Sequence
from dataclasses import dataclass

from clausewalk.policies.core.scene import Scene


@dataclass(frozen=True, slots=True)
class Purse:
    """A payment method as the customer names it. One without a balance covers any amount."""

    id: str
    words: str
    balance: float | None = None


def drained(purses: Sequence[Purse], total: float) -> list[tuple[str, float]]:
    """What each method pays when each is emptied before the next. The last takes whatever is left."""
    shares = []
    for purse in purses:
        share = total if purse.balance is None or purse is purses[-1] else min(total, purse.balance)
        if share:
            shares.append((purse.id, share))
        total = round(total - share, 2)
    return shares


def in_order(scene: Scene, purses: Sequence[Purse], argument: str) -> str:
    """Words that complete "pay with …", and fix the order and shares of the list `argument`."""
    if len(purses) == 1:
        return purses[0].words
    scene.devices.add("payment-puzzle")
    first = ", ".join(purse.words for purse in purses[:-1])
    order = scene.dictate(argument, "in this order")
    return f"these {order}, using each up: {first}, then {purses[-1].words} for the rest"
