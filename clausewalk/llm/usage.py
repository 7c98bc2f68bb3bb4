"""What a run has spent, and whether it may make another call."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from clausewalk.llm.options import ModelOptions
from clausewalk.plumbing.errors import ProviderError

Kind = tuple[str, str]  # a model and a stage, whose calls cost about the same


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


class Budget:
    """Counts usage by stage, and admits calls within the limits on concurrency and cost."""

    def __init__(self, options: ModelOptions) -> None:
        self._options = options
        self._changed = threading.Condition()
        self._stages: dict[str, Usage] = {}
        self._in_flight: list[Kind] = []
        self._dearest: dict[Kind, float] = {}

    def record(self, stage: str, usage: Usage, model: str = "") -> None:
        with self._changed:
            self._stages[stage] = self._stages.get(stage, Usage()) + usage
            if usage.cost:
                self._dearest[model, stage] = max(self._dearest.get((model, stage), 0.0), usage.cost)

    def by_stage(self) -> dict[str, Usage]:
        with self._changed:
            return dict(sorted(self._stages.items()))

    def total(self) -> Usage:
        return sum(self.by_stage().values(), Usage())

    @contextmanager
    def slot(self, model: str, stage: str) -> Iterator[None]:
        """Wait for a turn to call. Record the call's usage before leaving."""
        kind = model, stage
        with self._changed:
            self._changed.wait_for(lambda: self._has_room(kind))
            self._in_flight.append(kind)
        try:
            yield
        finally:
            with self._changed:
                self._in_flight.remove(kind)
                self._changed.notify_all()

    def _has_room(self, kind: Kind) -> bool:
        if len(self._in_flight) >= self._options.max_concurrency:
            return False
        if (limit := self._options.cost_limit) is None:
            return True
        if (spent := self.total().cost) is None:
            raise ProviderError(
                "The provider did not report what a call used, so --cost-limit cannot be kept. "
                "Run again without it to resume."
            )
        # Each call is reckoned at the dearest of its kind so far. The first of a kind could cost anything,
        # so nothing starts beside it: the limit is then passed by that call at most, not by one a thread.
        if any(each not in self._dearest for each in self._in_flight):
            return False
        if spent >= limit or spent + self._dearest.get(kind, 0.0) > limit:
            raise ProviderError(
                f"The cost limit of ${limit:g} is reached (${spent:.4f} spent). "
                "Run the same command again to resume, with a higher --cost-limit if you wish."
            )
        reckoned = sum(self._dearest.get(each, 0.0) for each in (*self._in_flight, kind))
        return not self._in_flight or spent + reckoned <= limit
