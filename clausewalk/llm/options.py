"""How a run uses its models."""

import math
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from clausewalk.plumbing.errors import InputError


@dataclass(frozen=True, kw_only=True)
class ModelOptions:
    """`max_concurrency` and `cost_limit` (US dollars, for one command) hold for all models together."""

    api_base: str | None = field(default=None, repr=False)  # an address may hold a password
    max_concurrency: int = 8
    cost_limit: float | None = None
    cache: bool = True

    def __post_init__(self) -> None:
        if self.api_base is not None and not re.fullmatch(r"https?://[^\s/]\S*", self.api_base):
            raise InputError("--api-base is not a web address. Give one like http://localhost:8080/v1.")
        if self.max_concurrency < 1:
            raise InputError(f"--max-concurrency is {self.max_concurrency}. Give 1 or more.")
        if self.cost_limit is not None and not 0 <= self.cost_limit < math.inf:
            raise InputError(f"--cost-limit is {self.cost_limit}. Give an amount in US dollars, 0 or more.")


def _timeout() -> float:
    given = os.environ.get("CLAUSEWALK_TIMEOUT", "").strip() or "300"
    if not re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?", given) or not float(given):
        raise InputError("CLAUSEWALK_TIMEOUT is not a number of seconds above 0. Give one like 900.")
    return float(given)


@dataclass(frozen=True, kw_only=True)
class RetryOptions:
    """How a failed request is retried. Times are in seconds, and `sleep` replaces the real wait."""

    # With waits that double from a second, these outlast a rate limit counted by the minute.
    attempts: int = 7
    first_wait: float = 1.0
    # Told to wait longer than this, it is kinder to stop: the run can be resumed.
    longest_wait: float = 300.0
    # For one attempt. Reasoning models and local ones can take minutes.
    timeout: float = field(default_factory=_timeout)
    sleep: Callable[[float], object] | None = None
