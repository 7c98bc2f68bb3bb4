"""Arithmetic that the measures, calibration and scoring share. None always means not measured."""

from collections.abc import Iterable, Sequence
from statistics import fmean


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
