"""Look-ups: the tools through which an agent sees the rows."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from clausewalk.policies.core.database import Database, Row
from clausewalk.policies.core.tool import ToolError
from clausewalk.policies.data.compiling import check_argument_name
from clausewalk.policies.data.expression import Values, follow
from clausewalk.policies.data.place import Place
from clausewalk.policies.data.sandbox import Read
from clausewalk.policies.data.scope import Path, Scope
from clausewalk.policies.data.spec import LookupSpec, Spec
from clausewalk.policies.data.tables import Table


@dataclass(frozen=True)
class Lookup:
    """`by` has the path from a row that each argument must equal.

    `including` has each table that is shown with a row, and its column that refers to the row.
    """

    name: str
    doc: str
    table: Table
    by: Mapping[str, Path]
    columns: tuple[str, ...]
    including: tuple[tuple[Table, str], ...]

    @property
    def shows(self) -> frozenset[Read]:
        included = [(table.name, column) for table, _ in self.including for column in ("id", *table.columns)]
        return frozenset([*((self.table.name, column) for column in self.columns), *included])

    def answer(self, db: Database, arguments: Values) -> Row | list[Row]:
        """The rows that match, by id; the row itself if it is looked up by its id. Raises `ToolError`."""
        rows = db.get(self.table.name, {})
        keys = sorted(rows)
        for name, path in self.by.items():
            wanted, target = arguments[name], path.value.table
            if target and wanted not in db.get(target, ()):
                raise ToolError(f"{wanted} is not among the {target}")
            keys = [key for key in keys if _same(follow(db, rows[key][path.head], path.steps), wanted)]
        found = [self._shown(db, rows[key]) for key in keys]
        if not any(path.head == "id" and not path.steps for path in self.by.values()):
            return found
        if not found:
            raise ToolError(f"no {self.table.spec.noun} matches")
        return found[0]

    def _shown(self, db: Database, row: Row) -> Row:
        shown = {column: row[column] for column in self.columns}
        for table, column in self.including:
            rows = db.get(table.name, {})
            shown[table.name] = [rows[key] for key in sorted(rows) if rows[key][column] == row["id"]]
        return shown


def _same(cell: Any, wanted: Any) -> bool:
    """An agent types a name or an email as it heard it."""
    if isinstance(cell, str) and isinstance(wanted, str):
        return cell.casefold() == wanted.strip().casefold()
    return bool(cell == wanted)


def compile_lookups(
    spec: Spec, tables: Mapping[str, Table], scope: Scope, source: Place
) -> dict[str, Lookup]:
    specs = spec.lookups or dict(_one_for_each_table(spec, tables, scope))
    return {
        name: _lookup(name, each, tables, scope, source.at("lookups", name)) for name, each in specs.items()
    }


def _one_for_each_table(
    spec: Spec, tables: Mapping[str, Table], scope: Scope
) -> Iterator[tuple[str, LookupSpec]]:
    noun = tables[spec.customer.table].spec.noun
    customer = noun.replace(" ", "_") if re.fullmatch(r"[a-z][a-z ]{0,30}", noun) else "customer"
    for name, table in tables.items():
        notes = "".join(f" {key}: {each.spec.doc}" for key, each in table.columns.items() if each.spec.doc)
        if name == spec.customer.table:
            doc = f"The record of one {noun}.{notes}"
            yield (
                f"get_{customer}",
                LookupSpec.model_construct(doc=doc, table=name, by={f"{customer}_id": "id"}),
            )
        elif name in scope.owners:
            by = {f"{customer}_id": ".".join(column for _, column in scope.owners[name])}
            doc = f"Every {table.spec.noun} of one {noun}.{notes}"
            yield f"list_{name}", LookupSpec.model_construct(doc=doc, table=name, by=by)
        else:
            yield (
                f"list_{name}",
                LookupSpec.model_construct(doc=f"Every {table.spec.noun}.{notes}", table=name),
            )


def _lookup(name: str, spec: LookupSpec, tables: Mapping[str, Table], scope: Scope, place: Place) -> Lookup:
    for table in (spec.table, *spec.including):
        if table not in tables:
            raise place.unknown("table", table, tables)
    columns = scope.columns[spec.table]
    for column in (*(spec.columns or ()), *(path.partition(".")[0] for path in spec.by.values())):
        if column not in columns:
            raise place.unknown(f"column of {spec.table} named", column, columns)
    for argument in spec.by:
        check_argument_name(argument, place.at("by", argument))
    scope = scope.naming(columns, place)
    return Lookup(
        name=name,
        doc=spec.doc,
        table=tables[spec.table],
        by={argument: scope.path(f":{path}", place.at("by", argument)) for argument, path in spec.by.items()},
        columns=tuple(dict.fromkeys(["id", *(columns if spec.columns is None else spec.columns)])),
        including=tuple(
            _included(tables[each], spec.table, place.at("including")) for each in spec.including
        ),
    )


def _included(table: Table, parent: str, place: Place) -> tuple[Table, str]:
    for name, column in table.columns.items():
        if column.table == parent:
            return table, name
    raise place.error(f"no column of {table.name} refers to {parent}. Give it a look-up of its own.")
