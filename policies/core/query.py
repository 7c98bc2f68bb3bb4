"""Queries: descriptions and sums in a form that the gate can run again on a task's rows."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import field
from typing import Any, Literal

from clausewalk.policies.core.database import Database, Row
from clausewalk.policies.core.immutable import immutable

# A view is a pack's function `(db, **arguments)` that lists candidates as flat rows, each with an "id".
View = Callable[..., list[Row]]
Comparison = Literal["==", "!=", "<", "<=", ">", ">="]
Condition = tuple[str, Comparison, Any]

_COMPARE: dict[Comparison, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class NoSingleAnswer(Exception):
    """A query fits no row or several, or its ranking has a tie."""


@immutable
class Query:
    """The field `take` of the view's rows that meet `where`: of the `one` row, of `all`, or their `sum`.

    With `by`, the one row is that at `rank` (from 1) in ascending order, or descending if `highest`.
    """

    view: str
    arguments: dict[str, Any] = field(default_factory=dict)
    where: tuple[Condition, ...] = ()
    gives: Literal["one", "all", "sum"] = "one"
    take: str = "id"
    by: str | None = None
    rank: int = 1
    highest: bool = False


def answer(query: Query, db: Database, views: Mapping[str, View]) -> Any:
    """The query's value on this database. Raises `NoSingleAnswer`."""
    try:
        rows = views[query.view](db, **query.arguments)
        for name, comparison, value in query.where:
            rows = [row for row in rows if name in row and _COMPARE[comparison](row[name], value)]
        if not rows:
            raise NoSingleAnswer("fits no row")
        if query.gives == "all":
            return sorted(row[query.take] for row in rows)
        if query.gives == "sum":
            return round(sum(row[query.take] for row in rows), 2)
        if query.by is not None:
            return _ranked(rows, query.by, query)[query.take]
        if len(rows) > 1:
            raise NoSingleAnswer(f"fits {len(rows)} rows")
        return rows[0][query.take]
    except LookupError as error:
        raise NoSingleAnswer(f"needs {error}, which is missing") from None
    except (TypeError, ValueError) as error:  # a stored query whose arguments or values do not fit the view
        raise NoSingleAnswer(f"cannot be run ({error})") from None


def _ranked(rows: list[Row], by: str, query: Query) -> Row:
    if len(rows) < query.rank:
        raise NoSingleAnswer(f"fits only {len(rows)} rows")
    ranked = sorted(rows, key=operator.itemgetter(by), reverse=query.highest)
    # A tie above the rank matters too: "second cheapest" could then mean either price.
    top = [row[by] for row in ranked[: query.rank + 1]]
    if len(set(top)) < len(top):
        raise NoSingleAnswer(f"has a tie on {by}")
    return ranked[query.rank - 1]
