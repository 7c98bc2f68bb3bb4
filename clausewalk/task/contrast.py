"""What sets a twin's source apart from the twin."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from clausewalk.policies.core.database import Database


class Difference(BaseModel):
    """A cell in the two tasks' rows. `field` is a dotted path, or empty for a row that one of them lacks."""

    table: str
    id: str
    field: str
    source: Any
    twin: Any


class Contrast(BaseModel):
    """The source's expected behaviour, and where its rows differ."""

    expected: list[str]
    differences: list[Difference]


def contrast(source_expected: list[str], source_rows: Database, twin_rows: Database) -> Contrast:
    differences = [
        Difference(table=table, id=id_, field=".".join(path), source=source, twin=twin)
        for (table, id_, *path), source, twin in _differing(source_rows, twin_rows, ())
    ]
    return Contrast(expected=source_expected, differences=differences)


def _differing(one: Any, other: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any, Any]]:
    if one == other:
        return
    if isinstance(one, dict) and isinstance(other, dict):
        for key in one | other:
            yield from _differing(one.get(key), other.get(key), (*path, key))
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        for place, pair in enumerate(zip(one, other, strict=True)):
            yield from _differing(*pair, (*path, str(place)))
    else:
        yield path, one, other
