"""The arithmetic of the measures and of calibration. None always means not measured."""

from collections.abc import Iterable, Sequence
from itertools import combinations, product
from random import Random
from statistics import fmean
from typing import TypeVar

from pydantic import BaseModel

T = TypeVar("T")


def mean(values: Iterable[float | None]) -> float | None:
    """Of those that were measured."""
    measured = [value for value in values if value is not None]
    return round(fmean(measured), 4) if measured else None


def share(part: float, whole: float) -> float | None:
    return round(part / whole, 4) if whole else None


def kendall(one: Sequence[float], other: Sequence[float]) -> tuple[float, float] | None:
    """Kendall's τ_b and its two-sided p, unless one side never varies."""
    if len(set(one)) < 2 or len(set(other)) < 2:
        return None
    from scipy.stats import kendalltau  # takes a second to import

    tau, p = kendalltau(one, other, variant="b")
    return float(tau), float(p)


class Agreement(BaseModel):
    """Kendall's τ_b over `tasks` pairs, and its two-sided p. Both are None where one side never varies."""

    tasks: int
    tau_b: float | None
    p: float | None


def agreement(pairs: Sequence[tuple[float, float]]) -> Agreement:
    found = kendall([one for one, _ in pairs], [other for _, other in pairs])
    if found is None:
        return Agreement(tasks=len(pairs), tau_b=None, p=None)
    tau, p = found
    return Agreement(tasks=len(pairs), tau_b=round(tau, 4), p=float(f"{p:.4g}"))


def ordering_score(tiers: Sequence[Sequence[float | None]]) -> float | None:
    """The share of pairs from different tiers, the best first, in which the better one has the higher value.

    A tie is not rightly ordered. None unless every value was measured.
    """
    measured = [[value for value in tier if value is not None] for tier in tiers]
    if list(map(len, measured)) != list(map(len, tiers)):
        return None
    return mean(one > other for pair in combinations(measured, 2) for one, other in product(*pair))


def sampled(items: Iterable[T], size: int, seed: int) -> list[T]:
    """A uniform sample from a stream, holding no more than the sample."""
    rng = Random(seed)
    kept: list[T] = []
    for seen, item in enumerate(items):
        if seen < size:
            kept.append(item)
        elif (place := rng.randrange(seen + 1)) < size:
            kept[place] = item
    return kept
