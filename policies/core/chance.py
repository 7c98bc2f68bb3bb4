"""Chance that stays in step when a task is built again with one fact turned."""

import codecs
import random
from collections.abc import Sequence
from functools import cache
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


class Streams:
    """Those of one part of a task. They are kept apart, so that one more price moves no word and no id."""

    def __init__(self, key: str) -> None:
        self._key = key
        self._ids: dict[tuple[str, int], int] = {}
        self._phrases = 0
        self.values = Stream(_number(key))

    def next_phrase(self, wordings: Sequence[T]) -> T:
        self._phrases += 1
        return wordings[int(roll(f"{self._key}/phrase/{self._phrases}") * len(wordings))]

    def next_id(self, prefix: str, length: int, alphabet: str) -> str:
        """Each kind of id is counted apart. None starts with the alphabet's first character."""
        number = self._ids[prefix, length] = self._ids.get((prefix, length), 0) + 1
        noise = blake2b(f"{self._key}/{prefix}/{length}/{number}".encode()).digest()
        while len(noise) < length:
            noise += blake2b(noise).digest()
        first, others = _by_byte(alphabet)
        return prefix + first[noise[0]] + codecs.charmap_decode(noise[1:length], "strict", others)[0]


@cache
def _by_byte(alphabet: str) -> tuple[str, str]:
    """The character that each byte stands for: at the start of an id, and elsewhere."""
    return (alphabet[1:] * 256)[:256], (alphabet * 256)[:256]


def roll(key: str) -> float:
    """A number from 0 up to 1 that depends on the key alone, and not on what was drawn before."""
    return _number(key) / 2**48


def _number(key: str) -> int:
    return int.from_bytes(blake2b(key.encode(), digest_size=6).digest())
