"""The part of a large database that one task touches."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from clausewalk.policies.core.database import Database

_TOKEN = re.compile(r"#?\w(?:[\w@.-]*\w)?")


def tokens(text: str) -> list[str]:
    """The words of a text that could be record ids, with and without a leading #."""
    return [form for token in _TOKEN.findall(text) for form in (token, token.lstrip("#"))]


def linked_rows(db: Database, seeds: Iterable[Any]) -> Database:
    """The rows whose ids are among `seeds`, and every row that those refer to, however indirectly."""
    found: Database = {table: {} for table in db}
    seen: set[str] = set()
    waiting = [seed for seed in seeds if isinstance(seed, str)]
    while waiting:
        if (key := waiting.pop()) in seen:
            continue
        seen.add(key)
        for table, rows in db.items():
            if key in rows:
                found[table][key] = rows[key]
                waiting += (each for each in scalars(rows[key]) if isinstance(each, str))
    return found


def scalars(value: Any, *, lists: bool = True) -> Iterator[Any]:
    """Every scalar inside a JSON value. Keys count, since nested records are keyed by id or by date."""
    waiting = [value]
    while waiting:
        each = waiting.pop()
        if isinstance(each, dict):
            yield from each
            waiting += each.values()
        elif not isinstance(each, list | tuple):
            yield each
        elif lists:
            waiting += each


def records(value: Any) -> Iterator[dict[str, Any]]:
    """Every object inside a JSON value, the outer ones first."""
    waiting = [value]
    for each in waiting:
        if isinstance(each, dict):
            yield each
            waiting += each.values()
        elif isinstance(each, list | tuple):
            waiting += each
