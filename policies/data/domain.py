"""A data pack as the engine knows packs: a `Domain`, clauses and terms."""

import itertools
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import AfterValidator
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from clausewalk.plumbing.errors import PackError
from clausewalk.policies.core import rule as core
from clausewalk.policies.core.clause import Clause, Shows, locate
from clausewalk.policies.core.database import Database, Row
from clausewalk.policies.core.pack import Domain
from clausewalk.policies.core.query import View
from clausewalk.policies.core.terms import Phrase, Term, spelled
from clausewalk.policies.core.tool import Arguments
from clausewalk.policies.data.actions import Action, Rule
from clausewalk.policies.data.expression import Cell
from clausewalk.policies.data.pack import DataPack
from clausewalk.policies.data.place import Mistakes, Place
from clausewalk.policies.data.spec import ClauseSpec, TermSpec
from clausewalk.policies.data.tables import Table
from clausewalk.policies.data.tools import tools_of


def runtime_domain(data: DataPack) -> Domain:
    """All that is needed to play and grade a task, and nothing that writes one."""
    actions = [action for action in data.actions.values() if action.is_tool]
    return Domain(
        tools=tools_of(data),
        tables={name: _row_type(table) for name, table in data.tables.items()},
        invariants=lambda db: data.problems(db),
        rules=[_core_rule(action, rule) for action in actions for rule in action.rules],
        claims={action.name: _sayings(action) for action in actions if action.says},
        views=[_view(data, name) for name in data.tables],
        terms=terms_of(data),
        now=data.now,
    )


def clauses_of(data: DataPack) -> tuple[Clause, ...]:
    """With the quotes as policy.md has them, under the default terms."""
    return tuple(_clause(each, data) for each in data.spec.clauses)


def check_quotes(data: DataPack, policy: str) -> None:
    """`policy` is the text of policy.md. Raises `PackError`."""
    mistakes = []
    for clause in data.spec.clauses:
        place = Place(data.source).at("clause", clause.id)
        quotes = {place.at("also", index): each for index, each in enumerate(clause.also)}
        for where, quote in ({place.at("quote"): clause.quote} | quotes).items():
            if locate(policy, quote) is None:
                mistakes.append(str(where.error("it is not in the policy. Copy it again from policy.md.")))
    if mistakes:
        raise Mistakes(mistakes)


def terms_of(data: DataPack) -> tuple[Term, ...]:
    terms = []
    for name, spec in data.spec.terms.items():
        try:
            terms.append(Term(name, tuple(spec.values), _phrases(spec)))
        except PackError as error:
            raise Place(data.source).at("terms", name).error(f"{error}. Correct it.") from None
    return tuple(terms)


def _phrases(spec: TermSpec) -> tuple[Phrase, ...]:
    if isinstance(spec.says, list):
        return tuple(spec.says)
    by_value = [spec.says.get(spelled(value), []) for value in spec.values]
    return tuple(
        dict(zip(spec.values, each, strict=True)) for each in itertools.zip_longest(*by_value, fillvalue="")
    )


def _clause(spec: ClauseSpec, data: DataPack) -> Clause:
    named = [name for rule in data.rules if rule.clause == spec.id for name in (rule.action, rule.call)]
    if spec.conduct:
        named.append(spec.conduct.during)
    return Clause(
        id=spec.id,
        flow=spec.flow or spec.id.partition(".")[0].strip() or spec.id,
        quote=spec.quote,
        challenge=spec.challenge,
        shows=_shows(spec, data),
        tools=tuple(dict.fromkeys(name for name in named if name and name in data.spec.actions)),
    )


def _shows(spec: ClauseSpec, data: DataPack) -> Shows:
    if spec.conduct:
        return "talk"
    return "tool" if spec.hand_over.keys() & data.spec.situations.keys() else "db"


def _row_type(table: Table) -> Any:
    fields: dict[str, Any] = {"id": str}
    for name, column in table.columns.items():
        is_date = column.kind in ("date", "time")
        fields[name] = Annotated[str, AfterValidator(column.from_json)] if is_date else column.python_type
    return TypedDict(table.name, fields)  # type: ignore[operator]


def _sayings(action: Action) -> list[core.Claims]:
    combinations = itertools.product(*(value.options for value in action.says.values()))
    return [dict(zip(action.says, each, strict=True)) for each in combinations]


def _view(data: DataPack, table: str) -> View:
    def view(db: Database, customer: str | None = None) -> list[Row]:
        rows = db[table]
        return [
            rows[key] for key in rows if customer is None or data.owner(db, table, key) in (customer, None)
        ]

    view.__name__ = table
    return view


def _core_rule(action: Action, rule: Rule) -> core.Rule:
    def values(call: Arguments, context: core.Context) -> dict[str, Any]:
        return action.plainest | context.claims | call if action.says else call

    def function(call: Arguments, db: Database, context: core.Context) -> str | None:
        try:
            return rule.clause if action.breaks(rule, db, values(call, context)) else None
        except (PackError, LookupError, ValueError, OverflowError):
            if action.rejection(db, call):
                return None  # a rule may assume what the tool needs
            raise

    def facts(call: Arguments, db: Database, context: core.Context) -> Iterator[Cell]:
        for table, key, column in rule.expression.cells(db, values(call, context)):
            if column != "id":
                yield table, key, column

    function.__name__ = rule.clause
    return core.Rule(function, (action.name,), rule.kind == "hand_over", facts)
