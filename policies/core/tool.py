"""Tools: what an agent can call."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_type_hints

from pydantic import BaseModel, ValidationError, create_model

from clausewalk.plumbing.errors import PackError
from clausewalk.plumbing.files import first_problem
from clausewalk.policies.core.crash import crash
from clausewalk.policies.core.database import Database, DraftTable, clone
from clausewalk.policies.core.immutable import immutable

Arguments = dict[str, Any]
# Every τ-bench domain hands over through a tool of this name.
HAND_OVER = "transfer_to_human_agents"


class ToolError(Exception):
    """Raised by a tool that rejects a call. The agent sees the message, and nothing is written."""


@immutable
class Call:
    name: str
    arguments: Arguments


@dataclass(frozen=True)
class Tool:
    """A function `(db, **arguments)`. Calling the tool builds a `Call`; `run` performs one."""

    function: Callable[..., Any]
    writes: bool
    copied: frozenset[str]
    computed: frozenset[str]
    ordered: frozenset[str]

    @cached_property
    def name(self) -> str:
        return self.function.__name__

    def __call__(self, **arguments: Any) -> Call:
        return Call(self.name, arguments)

    @cached_property
    def parameters(self) -> type[BaseModel]:
        """The arguments as a model, from the function's type hints."""
        hints = get_type_hints(self.function, include_extras=True)
        fields: dict[str, Any] = {
            name: (hints.get(name, Any), ... if parameter.default is parameter.empty else parameter.default)
            for name, parameter in list(inspect.signature(self.function).parameters.items())[1:]
        }
        return create_model(self.name, **fields)

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset(self.parameters.model_fields)

    def parse(self, arguments: Arguments) -> Arguments:
        """The arguments as plain data of the declared types, or `ToolError`.

        As in the harness, an unknown argument is an error, and an unknown key inside one is dropped.
        """
        model = self.parameters
        if unknown := arguments.keys() - self._names:
            raise ToolError(f"bad arguments (there is no {min(unknown)})")
        try:
            # What `model_validate` and `model_dump` call. Their wrappers cost as much again, 30 times a task.
            parsed: Arguments = model.__pydantic_serializer__.to_python(
                model.__pydantic_validator__.validate_python(arguments)
            )
        except ValidationError as error:
            raise ToolError(f"bad arguments ({first_problem(error)})") from None
        return parsed

    def run(self, db: Database, arguments: Arguments) -> tuple[Database, Any]:
        """The database after the call, and the tool's answer. `db` itself is left as it was."""
        return self.run_parsed(db, self.parse(arguments))

    def run_parsed(self, db: Database, parsed: Arguments) -> tuple[Database, Any]:
        draft = {name: DraftTable(rows) for name, rows in db.items()} if self.writes else None
        try:
            answer = self.function(db if draft is None else draft, **parsed)
        except (ToolError, PackError):
            raise
        except Exception as error:
            raise crash("tool", self.function, error) from error
        if draft is None:
            return db, clone(answer)
        return {name: table.rows for name, table in draft.items()}, answer


def tool(
    *,
    writes: bool = False,
    copied: Iterable[str] = (),
    computed: Iterable[str] = (),
    ordered: Iterable[str] = (),
) -> Callable[[Callable[..., Any]], Tool]:
    """Declare a tool. Its docstring and type hints are what the agent reads.

    The gate demands that the customer supply every value in a gold write, with two exceptions, named
    by their innermost key: `copied` values may come from a record that the customer pointed at, and
    `computed` ones are sums that the tool or a rule verifies. `ordered` names the list arguments whose
    order reaches the database, and which the customer must therefore dictate.
    """
    return lambda function: Tool(function, writes, frozenset(copied), frozenset(computed), frozenset(ordered))
