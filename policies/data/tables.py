"""The tables of a pack: their columns, whose their rows are, and what holds of a row."""

from collections.abc import Mapping
from dataclasses import dataclass

from clausewalk.policies.core.database import Database, Row
from clausewalk.policies.data.expression import Expression, expression
from clausewalk.policies.data.layout import Layout
from clausewalk.policies.data.place import Place
from clausewalk.policies.data.scope import Scope
from clausewalk.policies.data.slips import check_assignment
from clausewalk.policies.data.spec import TableSpec
from clausewalk.policies.data.templates import check_templates
from clausewalk.policies.data.tokens import tokenize
from clausewalk.policies.data.values import ORDERED, Value


@dataclass(frozen=True)
class Table:
    """`columns` leaves out `id`. `parent` is the column that `count` is counted by, `rows` a catalogue's."""

    name: str
    spec: TableSpec
    prefix: str
    columns: Mapping[str, Value]
    parent: str | None
    rows: Mapping[str, Row] | None
    initial: Mapping[str, Expression]
    plausible: tuple[Expression, ...]
    invariants: tuple[Expression, ...]

    def complete(self, db: Database, row: Row) -> None:
        """Set the row's `initial` columns from its others."""
        for name, formula in self.initial.items():
            row[name] = formula.fitted(formula.value(db, row), self.columns[name])

    def believable(self, db: Database, row: Row) -> bool:
        return all(each.holds(db, row) for each in (*self.plausible, *self.invariants))


def compile_table(name: str, spec: TableSpec, layout: Layout, scope: Scope, place: Place) -> Table:
    scope = scope.naming(layout.columns, place.at("columns"))
    check_templates(spec.called, layout.columns, place.at("called"))
    for key, column in spec.columns.items():
        where = place.at("columns", key)
        check_templates(column.claim, layout.columns, where.at("claim"))
        if (column.lowest or column.highest) and layout.columns[key].kind not in ORDERED:
            raise where.error("only numbers and dates have a `lowest` and a `highest`. Remove them.")
    return Table(
        name=name,
        spec=spec,
        prefix=spec.prefix or name[0].upper(),
        columns={key: column for key, column in layout.columns.items() if key != "id"},
        parent=layout.parent,
        rows=layout.rows,
        initial=_initial(name, spec, scope, place),
        plausible=_conditions(spec.plausible, scope, place.at("plausible")),
        invariants=_conditions(spec.invariants, scope, place.at("invariants")),
    )


def _conditions(texts: list[str], scope: Scope, place: Place) -> tuple[Expression, ...]:
    return tuple(expression(text, scope, place.at(index)) for index, text in enumerate(texts))


def _initial(name: str, spec: TableSpec, scope: Scope, place: Place) -> dict[str, Expression]:
    texts = {key: column.initial for key, column in spec.columns.items() if column.initial}
    tables = list(scope.columns)
    formulas: dict[str, Expression] = {}
    for key, text in texts.items():
        where = place.at("columns", key, "initial")
        formula = expression(text, scope, where)
        check_assignment(scope.names[key], tokenize(text), scope, where)
        for other in sorted(formula.names & (texts.keys() - formulas.keys())):
            raise where.error(f":{other} has no value yet. Move that column above this one.")
        for table in sorted(formula.scanned.keys() & tables[tables.index(name) :]):
            raise where.error(
                f"the {table} are not drawn yet. Remove this column, and work it out in the rules instead."
            )
        formulas[key] = formula
    return formulas
