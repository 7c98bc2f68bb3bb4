"""A data pack, checked and compiled under one set of terms."""

from collections.abc import Iterator, Mapping
from typing import Any

from clausewalk.policies.core.database import Database
from clausewalk.policies.core.tool import HAND_OVER
from clausewalk.policies.data.compiling import compile_actions
from clausewalk.policies.data.expression import follow
from clausewalk.policies.data.functions import FIRST_YEAR, LAST_YEAR, hour_number
from clausewalk.policies.data.layout import lay_out
from clausewalk.policies.data.lookups import compile_lookups
from clausewalk.policies.data.place import Place
from clausewalk.policies.data.reading import SPEC
from clausewalk.policies.data.sandbox import Sandbox
from clausewalk.policies.data.scope import NEW, Scope
from clausewalk.policies.data.spec import Spec
from clausewalk.policies.data.tables import compile_table
from clausewalk.policies.data.templates import check_templates


class DataPack:
    """Raises `PackError` for any mistake that shows without rows. `source` is the file's name, for errors.

    A term that `terms` leaves out has the policy's own value. Nothing changes once the pack is built, so
    threads may share it.
    """

    def __init__(self, spec: Spec, terms: Mapping[str, Any] | None = None, source: str = SPEC) -> None:
        self.spec, self.source, self.today = spec, source, spec.today.isoformat()
        self.now = spec.now.isoformat(" ", "minutes") if spec.now else self.today
        place = Place(source)
        _check_settings(spec, place)
        self.terms = _chosen_terms(spec, terms or {}, place.at("terms"))
        layouts = lay_out(spec, place)
        columns = {name: layout.columns for name, layout in layouts.items()}
        self._owners = {name: layout.owner for name, layout in layouts.items() if layout.owner is not None}
        scope = Scope(Sandbox(columns), columns, self._owners, self.terms, _present(spec), {})
        self.tables = {
            name: compile_table(name, spec.tables[name], layout, scope, place.at("tables", name))
            for name, layout in layouts.items()
        }
        self.customer = self.tables[spec.customer.table]
        check_templates([spec.customer.known], columns[self.customer.name], place.at("customer", "known"))
        self.actions = compile_actions(spec, layouts, self.tables, scope, place)
        self.rules = tuple(rule for action in self.actions.values() for rule in action.rules)
        self.lookups = compile_lookups(spec, layouts, self.tables, scope, place)
        self.visible = frozenset(cell for lookup in self.lookups.values() for cell in lookup.shows)
        for name in spec.actions:
            if name in (*self.lookups, HAND_OVER):
                raise place.at("actions", name).error("a look-up or the hand-over has this name. Rename it.")

    def catalogues(self) -> Database:
        """Every table, empty unless it is a catalogue."""
        return {
            name: {key: dict(row) for key, row in (table.rows or {}).items()}
            for name, table in self.tables.items()
        }

    def owner(self, db: Database, table: str, key: str) -> str | None:
        """The id of the customer whose row this is, if it is anybody's."""
        return follow(db, key, self._owners[table]) if table in self._owners else None

    def problems(self, db: Database) -> Iterator[str]:
        """A sentence for each id that leads nowhere or, if there is none, for each broken invariant."""
        if dangling := list(self._dangling(db)):
            yield from dangling
            return
        for name, table in self.tables.items():
            for invariant in table.invariants:
                for key, row in db.get(name, {}).items():
                    if not invariant.holds(db, row):
                        yield f"{name} {key} breaks the invariant {' '.join(invariant.text.split())}"

    def _dangling(self, db: Database) -> Iterator[str]:
        for name, table in self.tables.items():
            rows = db.get(name, {})
            yield from (
                f"{name} {key} has the id {row['id']}" for key, row in rows.items() if row["id"] != key
            )
            for column in table.columns.values():
                if column.table is None:
                    continue
                targets = db.get(column.table, ())
                for key, row in rows.items():
                    if row[column.name] not in targets:
                        yield f"{name} {key} refers to {row[column.name]}, which {column.table} lacks"


def _check_settings(spec: Spec, place: Place) -> None:
    if not FIRST_YEAR < spec.today.year < LAST_YEAR:
        raise place.at("today").error(f"give a date between the years {FIRST_YEAR} and {LAST_YEAR}.")
    if spec.currency.count("{}") != 1:
        raise place.at("currency").error('it needs {} for the number. Write it like "${}" or "{} €".')
    if HAND_OVER in spec.lookups:
        raise place.at("lookups", HAND_OVER).error("every pack is given this tool. Remove it.")


def _present(spec: Spec) -> dict[str, float]:
    now = {"now": hour_number(spec.now.isoformat())} if spec.now else {}
    return {"today": spec.today.toordinal(), **now}


def _chosen_terms(spec: Spec, given: Mapping[str, Any], place: Place) -> dict[str, float]:
    for name in spec.terms.keys() & {"today", "now", NEW}:
        raise place.at(name).error(f":{name} already has a meaning. Rename the term.")
    for name, value in given.items():
        if name not in spec.terms:
            raise place.unknown("term", name, spec.terms)
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise place.at(name).error(f"it cannot be {value!r}. Give a number.")
    return {name: given.get(name, term.values[0]) for name, term in spec.terms.items()}
