"""Where in pack.toml something stands, so that every error can say."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from clausewalk.plumbing.errors import PackError, suggestion

# A longer list of what would be allowed helps nobody.
MAX_LISTED = 25


class Mistakes(PackError):
    """It reads as the first of them. `gen check` lists `each`, so that one round of edits can mend all."""

    def __init__(self, each: list[str]) -> None:
        super().__init__(each[0])
        self.each = list(dict.fromkeys(each))


class Gatherer:
    """Holds back the mistakes in parts that do not depend on each other, to raise them together."""

    def __init__(self) -> None:
        self._found: list[str] = []

    @contextmanager
    def part(self) -> Iterator[None]:
        try:
            yield
        except PackError as error:
            self._found += error.each if isinstance(error, Mistakes) else [str(error)]

    def raise_any(self) -> None:
        if self._found:
            raise Mistakes(self._found)


@dataclass(frozen=True, slots=True)
class Place:
    source: str
    key: str = ""

    def at(self, *parts: str | int) -> "Place":
        """The place of a key inside this one. A number is an index, and is shown from 1."""
        key = self.key
        for part in parts:
            if isinstance(part, int):
                key += f"[{part + 1}]"
            else:
                key += "." + (part if re.fullmatch(r"[\w-]+", part) else f'"{part}"')
        return Place(self.source, key.removeprefix("."))

    def error(self, cause_and_fix: str) -> PackError:
        return PackError(": ".join(part for part in (self.source, self.key, cause_and_fix) if part))

    def unknown(self, what: str, name: str, known: Collection[str]) -> PackError:
        listed = f" Use one of {', '.join(known)}." if 0 < len(known) <= MAX_LISTED else " Correct the name."
        return self.error(f'there is no {what} "{name}".{suggestion(name, known) or listed}')
