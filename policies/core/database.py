"""Databases are plain JSON: table name → record id → row. No engine code changes one in place."""

from collections.abc import Iterable, Iterator, MutableMapping
from itertools import repeat
from typing import Any, TypeVar

from pydantic_core import SchemaSerializer, core_schema

Row = dict[str, Any]
Database = dict[str, Any]
T = TypeVar("T")

# For rows that a model reads or writes. τ-bench's deepest row has five levels.
MAX_ROW_DEPTH = 20
_CONTAINERS = dict, list, tuple
_ANY = SchemaSerializer(core_schema.any_schema())


def clone(value: T) -> T:
    """A deep copy of JSON data, many times faster than `deepcopy`. It also undoes aliasing."""
    copy: T = _ANY.to_python(value)
    return copy


class DraftTable(MutableMapping[str, Any]):
    """A table that copies a row when it is first touched, so a write costs its rows and not the database."""

    def __init__(self, rows: dict[str, Any]) -> None:
        self.rows = dict(rows)
        self._copied: set[str] = set()

    def __getitem__(self, key: str) -> Any:
        if key not in self._copied:
            self.rows[key] = clone(self.rows[key])
            self._copied.add(key)
        return self.rows[key]

    def __setitem__(self, key: str, row: Any) -> None:
        self.rows[key] = row
        self._copied.add(key)

    def __delitem__(self, key: str) -> None:
        del self.rows[key]

    def __contains__(self, key: object) -> bool:
        return key in self.rows

    def __iter__(self) -> Iterator[str]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)


def differing_rows(ours: Database, theirs: Database) -> list[tuple[str, str]]:
    """The table and id of each row that is changed, or that only one of them has."""
    return [
        (table, key)
        for table, rows in ours.items()
        for key in rows | theirs[table]
        if rows.get(key) != theirs[table].get(key)
    ]


def leaves(value: Any, key: str = "") -> list[tuple[str, Any]]:
    """Every scalar inside a JSON value, with the nearest key above it."""
    inside: Iterable[tuple[str, Any]]
    if isinstance(value, dict):
        inside = value.items()
    elif isinstance(value, _CONTAINERS):
        inside = zip(repeat(key), value)
    else:
        return [(key, value)]
    found = []
    for name, inner in inside:
        if isinstance(inner, _CONTAINERS):
            found += leaves(inner, name)
        else:
            found.append((name, inner))
    return found
