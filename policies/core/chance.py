"""Chance that stays in step when a task is built again with one fact turned."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import TypeVar

T = TypeVar("T")


class Stream(random.Random):
    """Takes one step for a choice, whatever its range. `Random` takes a number that depends on the range."""

    def _randbelow(self, n: int) -> int:
        return int(self.random() * n)

    def choice(self, seq: Sequence[T]) -> T:  # type: ignore[override]
        return seq[int(self.random() * len(seq))]

    def randint(self, a: int, b: int) -> int:
        if b < a:
            raise ValueError(f"randint({a}, {b}) has an empty range")
        return a + int(self.random() * (b - a + 1))


@dataclass(frozen=True, slots=True)
class Streams:
    """Those of one part of a task. They are kept apart, so that one more price moves no word and no id."""

    values: Stream
    phrases: Stream
    ids: Stream

    @classmethod
    def of(cls, key: str) -> "Streams":
        seed = _number(key) * 3
        return cls(Stream(seed), Stream(seed + 1), Stream(seed + 2))


def roll(key: str) -> float:
    """A number from 0 up to 1 that depends on the key alone, and not on what was drawn before."""
    return _number(key) / 2**48


def _number(key: str) -> int:
    return int.from_bytes(blake2b(key.encode(), digest_size=6).digest())
