"""τ²-bench's reward, quirks included."""

import json
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from clausewalk.formats.exports.pack_copy import toolset_of
from clausewalk.policies.core.database import Database, Row
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.tool import Call, Tool
from clausewalk.task.record import Task

Field = tuple[str, str, str]  # a table, a row's id and one of its keys


def changed_rows(before: Database, after: Database) -> Iterator[tuple[str, str, Row]]:
    """The rows of `after` that a write has touched. All others are shared with `before`."""
    for table, rows in after.items():
        earlier = before.get(table, {})
        for id_, row in rows.items():
            if earlier.get(id_) is not row:
                yield table, id_, row


def same_database(pack: Pack, one: Database, other: Database) -> bool:
    """The harness compares JSON text, in which 1 is not 1.0. Its own domains give each field one type."""
    if one is other:
        return True
    if one != other:
        return False
    spelled_alike = all(
        json.dumps(row, sort_keys=True, default=str)
        == json.dumps(one[table][id_], sort_keys=True, default=str)
        for table, id_, row in changed_rows(one, other)
    )
    return spelled_alike or toolset_of(pack).stock


def counts_set(pack: Pack, call: Call, before: Database, after: Database) -> dict[Field, bool]:
    """The fields of existing rows that the call set from a whole number, and whether it was sent as one.

    The harness's own tools store such an argument as it came, so a count sent as 2.0 fails the task.
    """
    names = _counts(pack.tools[call.name]) & call.arguments.keys()
    if not names:
        return {}
    return {
        (table, id_, name): type(call.arguments[name]) is int
        for table, id_, row in changed_rows(before, after)
        for name in names
        if name in before[table].get(id_, ()) and name in row
    }


@lru_cache(maxsize=1024)
def _counts(tool: Tool) -> frozenset[str]:
    return frozenset(name for name, field in tool.parameters.model_fields.items() if field.annotation is int)


def heard(statement: str, said: Iterable[str]) -> bool:
    """The harness looks for the statement anywhere in a message, once the message has lost its commas."""
    return any(statement.lower() in text.lower().replace(",", "") for text in said)


def reward_parts(
    task: Task, *, same_rows: bool, called: Collection[str], said: Collection[str]
) -> dict[str, bool]:
    """Each part of a `reward_basis` that needs no judge. A call counts for ACTION even if it was rejected."""
    return {
        "DB": same_rows,
        "COMMUNICATE": all(heard(statement, said) for statement in task.statements),
        "ACTION": all(call.name in called for call in task.actions or ()),
    }
