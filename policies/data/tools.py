"""A data pack's actions and look-ups as ordinary tools, with the signatures that harnesses read."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from clausewalk.policies.core.database import Database, DraftTable, Row
from clausewalk.policies.core.tool import HAND_OVER, Tool, tool
from clausewalk.policies.data.actions import Action
from clausewalk.policies.data.lookups import Lookup
from clausewalk.policies.data.pack import DataPack
from clausewalk.policies.data.spec import ActionSpec, ArgumentSpec
from clausewalk.policies.data.values import Value

_FORMS = {"date": "YYYY-MM-DD", "time": "YYYY-MM-DDTHH:MM:00"}


def tools_of(data: DataPack) -> list[Tool]:
    lookups = [_lookup_tool(each, data) for each in data.lookups.values()]
    actions = [_action_tool(each, data) for each in data.actions.values() if each.is_tool]
    return [*lookups, *actions, _hand_over()]


def _hand_over() -> Tool:
    def hand_over(db: Database, summary: str) -> str:
        """Hand the customer over to a human, with a summary of the matter."""
        return "The customer was handed over."

    hand_over.__name__ = HAND_OVER
    return tool(computed=["summary"])(hand_over)


def _lookup_tool(lookup: Lookup, data: DataPack) -> Tool:
    def look_up(db: Database, /, **arguments: Any) -> Any:
        return lookup.answer(db, arguments)

    return tool()(_signed(look_up, lookup.name, lookup.doc, lookup.arguments, data))


def _action_tool(action: Action, data: DataPack) -> Tool:
    def act(db: Database, /, **arguments: Any) -> dict[str, list[Row]]:
        # An action changes no row in place, so it can do without the draft's copies.
        before = {name: rows.rows if isinstance(rows, DraftTable) else rows for name, rows in db.items()}
        written = {}
        for name, rows in action.apply(before, arguments).items():
            if rows is not before.get(name):
                old = before.get(name, {})
                written[name] = [dict(row) for key, row in rows.items() if row is not old.get(key)]
                db[name] = DraftTable(rows)
        return written

    assert isinstance(action.spec, ActionSpec)
    function = _signed(act, action.name, action.spec.doc, action.arguments, data)
    return tool(writes=True, computed=[*action.worked_out, *action.notes])(function)


def _signed(
    function: Callable[..., Any], name: str, doc: str, arguments: Mapping[str, Value], data: DataPack
) -> Callable[..., Any]:
    parameters = [inspect.Parameter("db", inspect.Parameter.POSITIONAL_OR_KEYWORD)]
    for key, value in arguments.items():
        default = value.spec.default if isinstance(value.spec, ArgumentSpec) else None
        parameter = inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, annotation=value.python_type)
        parameters.append(parameter if default is None else parameter.replace(default=default))
    lines = [f"    {key}: {_described(value, data)}" for key, value in arguments.items()]
    function.__name__ = function.__qualname__ = name
    function.__doc__ = "\n".join([doc, "", "Args:", *lines]) if lines else doc
    function.__annotations__ = {key: value.python_type for key, value in arguments.items()}
    function.__dict__["__signature__"] = inspect.Signature(parameters)
    return function


def _described(value: Value, data: DataPack) -> str:
    form = _FORMS.get(value.kind)
    if value.spec.doc:
        return f"{value.spec.doc} ({form})" if form else value.spec.doc
    if value.table:
        noun = data.tables[value.table].spec.noun
        return f"The id of each {noun}, in any order." if value.kind == "list" else f"The id of the {noun}."
    called = value.spec.called if isinstance(value.spec, ArgumentSpec) else None
    words = called or f"the {value.name.replace('_', ' ')}"
    return f"{words[0].upper()}{words[1:]}{f', as {form}' if form else ''}."
