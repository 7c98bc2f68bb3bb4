"""The shape of a pack's database, before any SQL: each table's columns, parent and fixed rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any

from clausewalk.policies.core.database import Row
from clausewalk.policies.data.place import Place
from clausewalk.policies.data.sandbox import Read, is_plain_name
from clausewalk.policies.data.spec import ColumnSpec, Kind, Spec, TableSpec
from clausewalk.policies.data.values import Value, declared, id_of

# Counts multiply from parent to child, so each may be small and their product still huge.
MAX_DRAWN_ROWS = 400
MAX_COLUMNS = 60


@dataclass(frozen=True)
class Layout:
    """`columns` has `id` too. `owner` leads from a row to its customer's id, and `most` counts rows."""

    columns: Mapping[str, Value]
    parent: str | None
    owner: tuple[Read, ...] | None
    rows: Mapping[str, Row] | None
    most: int


def lay_out(spec: Spec, source: Place) -> dict[str, Layout]:
    """Each table's layout, after those of the tables that it refers to."""
    if spec.customer.table not in spec.tables:
        raise source.at("customer", "table").unknown("table", spec.customer.table, spec.tables)
    layouts: dict[str, Layout] = {}

    def visit(name: str, waiting: tuple[str, ...]) -> None:
        place = source.at("tables", name)
        for column, each in spec.tables[name].columns.items():
            if each.ref and each.ref not in spec.tables:
                raise place.at("columns", column).unknown("table", each.ref, spec.tables)
            if each.ref in (*waiting, name):
                raise place.at("columns", column).error(
                    "tables refer to each other in a ring. Remove one `ref`."
                )
            if each.ref and each.ref not in layouts:
                visit(each.ref, (*waiting, name))
        _check_name(name, list(layouts), place)
        is_catalogue = spec.tables[name].rows is not None and name != spec.customer.table
        layouts[name] = (_catalogue if is_catalogue else _drawn)(name, spec, layouts, place)

    for name in spec.tables:
        if name not in layouts:
            visit(name, ())
    if sum(each.most for each in layouts.values()) > MAX_DRAWN_ROWS:
        raise source.at("tables").error(f"a task could have over {MAX_DRAWN_ROWS} rows. Lower a `count`.")
    return layouts


def referring(value: Value, layouts: Mapping[str, Layout], place: Place) -> Value:
    """The value with the ids that it can hold, if it points into a catalogue."""
    if value.table is None:
        return value
    if value.table not in layouts:
        raise place.unknown("table", value.table, layouts)
    return replace(value, known=layouts[value.table].columns["id"].known)


def _check_name(name: str, taken: list[str], place: Place) -> None:
    if name.lower() in map(str.lower, taken):
        raise place.error(f'the name "{name}" is taken, whatever its case. Rename or remove it.')
    if not is_plain_name(name):
        raise place.error(f'"{name}" is a word of SQL. Rename it.')
    if len(taken) > MAX_COLUMNS:
        raise place.error(f"a table has at most {MAX_COLUMNS} columns. Split it.")


def _column(name: str, spec: ColumnSpec, pack: Spec, place: Place, otherwise: Kind | None = None) -> Value:
    value = declared(name, spec, pack, place, otherwise)
    if value.kind in ("list", "note"):
        raise place.error(f"only an argument can be a {value.kind}. Give the column another type.")
    return value


def _drawn(name: str, spec: Spec, layouts: Mapping[str, Layout], place: Place) -> Layout:
    table, is_customer = spec.tables[name], name == spec.customer.table
    if is_customer and (table.rows or table.each or table.count not in (None, (1, 1))):
        raise place.error(
            "the customer has exactly one row, drawn from `columns`. Remove `rows`, `each` and `count`."
        )
    fewest, most = table.count or (1, 1)
    if fewest > most or not (table.count or is_customer or table.each):
        raise place.error("say how many rows to draw, as in count = [1, 3], or list a catalogue's `rows`.")
    columns = {"id": id_of(name)}
    for key, column in table.columns.items():
        where = place.at("columns", key)
        _check_name(key, list(columns), where)
        columns[key] = referring(_column(key, column, spec, where), layouts, where)
        if most and not (columns[key].can_be_drawn or column.initial):
            raise where.error("nothing says what it holds. Add `range`, `values`, `like` or `initial`.")
    if is_customer:
        return Layout(columns, None, (), None, 1)
    drawn = {key: layouts[each.ref] for key, each in table.columns.items() if each.ref and not each.initial}
    if table.each:
        return Layout(
            columns, table.each, None, None, most * _catalogue_size(table.each, drawn, place.at("each"))
        )
    parents = [key for key, layout in drawn.items() if layout.rows is None]
    parent = min(parents, key=lambda key: drawn[key].owner is None, default=None)
    if parent is None:
        return Layout(columns, None, None, None, most)
    above = drawn[parent]
    owner = None if above.owner is None else ((name, parent), *above.owner)
    return Layout(columns, parent, owner, None, most * above.most)


def _catalogue_size(each: str, referred: Mapping[str, Layout], place: Place) -> int:
    rows = referred[each].rows if each in referred else None
    if rows is None:
        raise place.error(f"{each} is no drawn `ref` to a catalogue. Name a column of this table that is.")
    if any(layout.owner is not None for layout in referred.values()):
        raise place.error("such rows belong to no customer. Remove `each`, or the `ref` that leads to one.")
    return len(rows)


def _catalogue(name: str, spec: Spec, layouts: Mapping[str, Layout], place: Place) -> Layout:
    table = spec.tables[name]
    listed = _listed_rows(table, place)
    ids = tuple(row["id"] for row in listed)
    columns = {"id": id_of(name, ids)}
    rows: dict[str, Row] = {key: {"id": key} for key in ids}
    for key in dict.fromkeys([*(key for key in listed[0] if key != "id"), *table.columns]):
        where = place.at("columns", key)
        _check_name(key, list(columns), where)
        if key not in listed[0]:
            raise where.error("the rows do not have this column. Add it to each, or remove it.")
        cells = [row[key] for row in listed]
        column = _column(key, table.columns.get(key, ColumnSpec()), spec, where, _kind_of(cells))
        column = referring(column, layouts, where)
        for index, cell in enumerate(cells):
            rows[ids[index]][key] = _fixed_cell(column, cell, place.at("rows", ids[index], key))
        columns[key] = replace(column, known=tuple(cells)) if column.kind == "text" else column
    return Layout(columns, None, None, rows, 0)


def _listed_rows(table: TableSpec, place: Place) -> list[dict[str, Any]]:
    assert table.rows
    if table.count or table.each or any(column.initial for column in table.columns.values()):
        raise place.error(
            "a catalogue's rows are not drawn. Remove `count`, `each` and `initial`, or else `rows`."
        )
    seen = set()
    for index, row in enumerate(table.rows):
        key = row.get("id")
        if not isinstance(key, str) or not key.strip() or not key.isprintable() or key in seen:
            raise place.at("rows", index).error('each row needs an id of its own. Add one, as in id = "P1".')
        if odd := sorted(row.keys() ^ table.rows[0].keys()):
            raise place.at("rows", key).error(
                f"it differs from the first row in {odd[0]}. Give all the same keys."
            )
        seen.add(key)
    return table.rows


def _kind_of(cells: list[Any]) -> Kind:
    if any(isinstance(cell, float) for cell in cells):
        return "number"
    kinds: dict[type, Kind] = {bool: "bool", int: "int", date: "date", datetime: "time"}
    return kinds.get(type(cells[0]), "text")


def _fixed_cell(column: Value, cell: Any, place: Place) -> Any:
    try:
        fitted = column.from_json(cell.isoformat() if isinstance(cell, date) else cell)
    except ValueError as wanted:
        raise place.error(f"it must be {wanted}. Correct it, or the column's type.") from None
    if column.table and fitted not in (column.known or ()):
        raise place.error(f"no catalogue {column.table} has the id {fitted}. Correct it.")
    return fitted
