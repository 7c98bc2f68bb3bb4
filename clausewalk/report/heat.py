"""The colour of a clause, by how often it is violated."""

from collections.abc import Mapping
from dataclasses import dataclass

from clausewalk.policies.core.clause import ClauseId

SHADES = 3


@dataclass(frozen=True, slots=True)
class Heat:
    """`counts` is None where violations were not measured."""

    counts: Mapping[ClauseId, int] | None
    k: int

    def count(self, clause: ClauseId) -> int | None:
        return None if self.counts is None else self.counts.get(clause, 0)

    def label(self, clause: ClauseId) -> str:
        count = self.count(clause)
        if count is None:
            return clause
        return f"{clause}: violated in 1 task" if count == 1 else f"{clause}: violated in {count:,} tasks"

    def shade(self, clause: ClauseId) -> str:
        """A class of `report.css`."""
        count = self.count(clause)
        if count is None:
            return "heat-unknown"
        return next(name for name, low, high in self._bands() if low <= count <= high)

    def legend(self) -> list[tuple[str, str]]:
        if self.counts is None:
            return [("heat-unknown", "a clause; violations not measured")]
        return [(name, _range(low, high)) for name, low, high in self._bands()]

    def _bands(self) -> list[tuple[str, int, int]]:
        """Never, short of K, and equal steps over the counts from K up, which in a large run lie close."""
        enough = [count for count in (self.counts or {}).values() if count >= self.k]
        least = min(enough, default=self.k)
        width = max(enough, default=least - 1) + 1 - least
        edges = [least + width * step // SHADES for step in range(SHADES + 1)]
        covered = [(f"heat-{step + 1}", edges[step], edges[step + 1] - 1) for step in range(SHADES)]
        bands = [("heat-never", 0, 0), ("heat-short", 1, self.k - 1), *covered]
        return [(name, low, high) for name, low, high in bands if low <= high]


def _range(low: int, high: int) -> str:
    if not high:
        return "never"
    return f"{low:,}" if low == high else f"{low:,}–{high:,}"
