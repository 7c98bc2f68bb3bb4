"""Coverage as tasks were added, as step lines on a square of 100 by 100."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

TICKS = 4
# The axis ends this many times beyond the last rise, or a long run's rise would be one vertical line.
TAIL = 3


@dataclass(frozen=True, slots=True)
class Curve:
    """`lines` maps a number of violations to the path of the share of clauses that have it."""

    lines: dict[int, str]
    ticks: list[int]
    span: int


def coverage_curve(reached: Mapping[int, Sequence[int]], clauses: int, tasks: int) -> Curve:
    last_rise = max((steps[-1] for steps in reached.values() if steps), default=tasks)
    span = min(tasks, TAIL * last_rise)
    lines = {}
    for times, steps in reached.items():
        rises = (f"H{100 * at / span:.2f}V{100 - 100 * n / clauses:.2f}" for n, at in enumerate(steps, 1))
        lines[times] = f"M0 100{''.join(rises)}H100"
    return Curve(lines, sorted({span * tick // TICKS for tick in range(TICKS + 1)}), span)
