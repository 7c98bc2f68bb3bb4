"""A user's functions, wrapped so that a wrong result is reported where it was made."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import wraps
from typing import Any

from pydantic import TypeAdapter, ValidationError

from clausewalk.plumbing.errors import PackError, defined_at
from clausewalk.plumbing.files import first_problem
from clausewalk.policies.core.ask import Detour, Ladder
from clausewalk.policies.core.crash import crash
from clausewalk.policies.core.database import Database, Row, clone, leaves
from clausewalk.policies.core.pack import Domain, Request
from clausewalk.policies.core.people import Customer
from clausewalk.policies.core.query import View
from clausewalk.policies.core.scene import Scene
from clausewalk.policies.core.tool import Call, Tool

Function = Callable[..., Any]
_TYPES: dict[type, TypeAdapter[Any]] = {}


def guarded(domain: Domain) -> Domain:
    return replace(
        domain,
        customer=domain.customer and _customer(domain.customer),
        tools=[each if each.writes else _reader(each) for each in domain.tools],
        requests=[_request(each) for each in domain.requests],
        finish=domain.finish and _finish(domain.finish),
        views=[_view(each) for each in domain.views],
        detours=domain.detours and _detours(domain.detours),
    )


def _checked(function: Function, value: Any, kind: type) -> Any:
    """The value as the task's file will give it back, which also makes tuples of lists."""
    where = f"{defined_at(function)}: {function.__name__} gives"
    if not isinstance(value, kind):
        raise PackError(f"{where} {type(value).__name__}, not a {kind.__name__}. Fix it.")
    if kind not in _TYPES:
        _TYPES[kind] = TypeAdapter(kind)
    try:
        return _TYPES[kind].validate_python(_TYPES[kind].dump_python(value, warnings=False))
    except ValidationError as error:
        raise PackError(f"{where} a bad {kind.__name__} ({first_problem(error)}). Fix that field.") from None


def _reader(tool: Tool) -> Tool:
    """A tool that writes nothing is given the task's own rows, so one that does would spoil them unseen."""

    @wraps(tool.function)
    def read(db: Database, /, **arguments: Any) -> Any:
        before = clone(db)
        answer = tool.function(db, **arguments)
        if db != before:
            where = f"{defined_at(tool.function)}: the tool {tool.name}"
            raise PackError(f"{where} changes the database. Mark it `@tool(writes=True)`.")
        return answer

    return replace(tool, function=read)


def _customer(function: Function) -> Callable[[Scene], Customer]:
    return wraps(function)(lambda scene: _checked(function, function(scene), Customer))


def _request(function: Function) -> Request:
    @wraps(function)
    def request(scene: Scene) -> Iterator[Ladder]:
        ladders = function(scene)
        if ladders is None or isinstance(ladders, Ladder):
            where = f"{defined_at(function)}: the request {function.__name__}"
            raise PackError(f"{where} yields nothing. End it with `yield Ladder(…)`.")
        for ladder in ladders:
            _check_rows(function, scene.rows)
            yield _checked(function, ladder, Ladder)

    return request


def _finish(function: Function) -> Callable[[Scene], None]:
    @wraps(function)
    def finish(scene: Scene) -> None:
        function(scene)
        _check_rows(function, scene.rows)

    return finish


def _check_rows(function: Function, rows: Database) -> None:
    for key, value in leaves(rows):
        if not isinstance(value, str | int | float | None):
            raise PackError(
                f'{defined_at(function)}: once {function.__name__} has run, "{key}" in the rows is a '
                f"{type(value).__name__}. Store only JSON: text, numbers, lists and dicts."
            )


def _view(function: Function) -> View:
    @wraps(function)
    def view(db: Database, **arguments: Any) -> list[Row]:
        try:
            rows = list(function(db, **arguments))
        except LookupError:
            raise  # a query may name a row that is not there yet
        except Exception as error:
            raise crash("view", function, error) from error
        return [_checked(function, row, dict) for row in rows]

    return view


def _detours(function: Function) -> Callable[[Call, Database], list[Detour]]:
    @wraps(function)
    def detours(refused: Call, db: Database) -> list[Detour]:
        try:
            found = list(function(refused, db) or ())
        except Exception as error:
            raise crash("function", function, error) from error
        return [_checked(function, each, Detour) for each in found]

    return detours
