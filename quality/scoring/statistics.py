"""Pass rates and their noise. The task is the unit throughout, since trials of one task go together."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from math import ceil, comb, lcm, sqrt
from statistics import NormalDist, fmean, stdev, variance

from scipy.special import betaincinv, stdtrit

# For intervals and correlations.
LEVEL = 0.05
# Users compare many runs and act on "better", so one false alarm in twenty pairs would be too many.
PAIR_LEVEL = 0.01
# With more differing tasks than this, the normal curve stands in for counting every sign.
EXACT_UP_TO = 100

Trials = Sequence[bool]  # whether each trial of one task passed


def pass_hat(tasks: Sequence[Trials], k: int) -> float:
    """The chance that all of k trials pass."""
    return fmean(comb(sum(trials), k) / comb(len(trials), k) for trials in tasks)


def pass_at(tasks: Sequence[Trials], k: int) -> float:
    """The chance that at least one of k trials passes."""
    return fmean(1 - comb(len(trials) - sum(trials), k) / comb(len(trials), k) for trials in tasks)


def interval(tasks: Sequence[Trials]) -> tuple[float, float]:
    """Clopper and Pearson's interval for pass^1, on as many independent trials as these are worth.

    That number lies between the tasks and the conversations. Unlike mean ± 2 standard errors, this keeps
    a width when every task passes.
    """
    rates = [fmean(trials) for trials in tasks]
    mean, size = fmean(rates), float(len(tasks))
    if len(tasks) > 1 and (noise := variance(rates) / len(tasks)):
        size = max(size, min(mean * (1 - mean) / noise, sum(map(len, tasks))))
    passes, failures = mean * size, (1 - mean) * size
    low = betaincinv(passes, failures + 1, LEVEL / 2) if passes else 0
    high = betaincinv(passes + 1, failures, 1 - LEVEL / 2) if failures else 1
    return float(low), float(high)


def paired_p(differences: Sequence[Fraction]) -> float:
    """The two-sided sign-flip test: how often a sum as far from zero arises if each sign is a coin toss."""
    scale = lcm(*(each.denominator for each in differences))
    steps = [int(each * scale) for each in differences if each]
    observed = abs(sum(steps))
    if len(steps) > EXACT_UP_TO:
        return 2 * NormalDist().cdf(-observed / sqrt(sum(step * step for step in steps)))
    ways = Counter({0: 1})
    for step in steps:
        before, ways = ways, Counter()
        for total, count in before.items():
            ways[total + step] += count
            ways[total - step] += count
    return sum(count for total, count in ways.items() if abs(total) >= observed) / ways.total()


def paired_interval(differences: Sequence[Fraction]) -> tuple[float, float] | None:
    """Student's interval for the mean difference, or None if the differences show no noise to measure."""
    values = [float(each) for each in differences]
    if len(set(values)) < 2:
        return None
    margin = float(stdtrit(len(values) - 1, 1 - LEVEL / 2)) * stdev(values) / sqrt(len(values))
    return max(-1.0, fmean(values) - margin), min(1.0, fmean(values) + margin)


def corrected(p_values: Sequence[float]) -> list[float]:
    """Holm's correction, without which some pair of many equal agents would be called different."""
    result, floor = [1.0] * len(p_values), 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = max(floor, min(1.0, p_values[place] * (len(p_values) - rank)))
        result[place] = floor
    return result


def p95(values: Sequence[float]) -> float | None:
    """The least value that 95% of them do not exceed."""
    return sorted(values)[ceil(len(values) * 95 / 100) - 1] if values else None
