"""What a run has spent, and whether it may make another call."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from clausewalk.llm.options import ModelOptions
from policies.core.errors import ProviderError


@dataclass(frozen=True, kw_only=True)
class Usage:
    """`calls` were answered by a provider, re-asks included, and `cached` replies cost nothing.

    `retries` are attempts that failed and were made again. `cost` is in US dollars, or `None` when the
    price of any call is unknown.
    """

    calls: int = 0
    cached: int = 0
    retries: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            calls=self.calls + other.calls,
            cached=self.cached + other.cached,
            retries=self.retries + other.retries,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cost=None if self.cost is None or other.cost is None else self.cost + other.cost,
        )


class Ledger:
    """Counts usage by stage, and admits calls within the limits on concurrency and cost."""

    def __init__(self, options: ModelOptions) -> None:
        self._options = options
        self._changed = threading.Condition()
        self._stages: dict[str, Usage] = {}
        self._in_flight = 0
        self._dearest = 0.0

    def record(self, stage: str, usage: Usage) -> None:
        with self._changed:
            self._stages[stage] = self._stages.get(stage, Usage()) + usage
            self._dearest = max(self._dearest, usage.cost or 0.0)

    def by_stage(self) -> dict[str, Usage]:
        with self._changed:
            return dict(sorted(self._stages.items()))

    def total(self) -> Usage:
        return sum(self.by_stage().values(), Usage())

    @contextmanager
    def slot(self) -> Iterator[None]:
        """Wait for a turn to call. Record the call's usage before leaving."""
        with self._changed:
            self._changed.wait_for(self._has_room)
            self._in_flight += 1
        try:
            yield
        finally:
            with self._changed:
                self._in_flight -= 1
                self._changed.notify_all()

    def _has_room(self) -> bool:
        if self._in_flight >= self._options.max_concurrency:
            return False
        if (limit := self._options.cost_limit) is None:
            return True
        if (spent := self.total().cost) is None:
            raise ProviderError(
                "The provider did not report what a call used, so --cost-limit cannot be kept. "
                "Run again without it to resume."
            )
        if spent >= limit:
            raise ProviderError(
                f"The cost limit of ${limit:g} is reached (${spent:.4f} spent). "
                "Run the same command again to resume, with a higher --cost-limit if you wish."
            )
        # Calls under way are reckoned at the dearest so far, and the first goes alone, so that the limit
        # is passed by about one call and not by one for each thread.
        return not self._in_flight or (self._dearest > 0 and spent + self._in_flight * self._dearest < limit)
