"""A domain that τ²-bench does not ship, as one of its environments. It runs inside an export."""

import inspect
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, get_type_hints

from tau2.environment.db import DB
from tau2.environment.environment import Environment
from tau2.environment.toolkit import ToolKitBase, ToolType, is_tool

from clausewalk.policies.core.database import Database, clone
from clausewalk.policies.core.pack_code import load_domain
from clausewalk.policies.core.record_tools import RECORD_TOOLS
from clausewalk.policies.core.terms import Terms
from clausewalk.policies.core.tool import Tool


class Rows(DB):  # type: ignore[misc]
    tables: Database


def tools_in(pack: Path, terms: Terms | None = None) -> Sequence[Tool]:
    """The pack's tools. Where there are none, the agent may read and change the rows, and hand over."""
    return load_domain(pack, terms).tools or RECORD_TOOLS


def environment_factory(name: str, policy: str, empty: Database, tools: Sequence[Tool]) -> Callable[..., Any]:
    # Under a prefix, so that no tool can take the place of one of the toolkit's own methods.
    methods = {f"tool_{each.name}": _method(each) for each in tools}
    by_name = property(lambda kit: {each.name: getattr(kit, f"tool_{each.name}") for each in tools})
    toolkit = type(ToolKitBase)("Tools", (ToolKitBase,), methods | {"tools": by_name, "update_db": _add_rows})

    def environment(solo_mode: bool = False) -> Any:
        if solo_mode:
            raise ValueError("These tasks need a customer, so they cannot run in solo mode.")
        return Environment(domain_name=name, policy=policy, tools=toolkit(Rows(tables=clone(empty))))

    return environment


def _add_rows(toolkit: Any, rows: Database) -> None:
    toolkit.db.tables |= clone(rows)


def _method(wrapped: Tool) -> Any:
    """The harness reads a tool's schema off the signature and docstring of a method."""

    def method(toolkit: Any, /, **arguments: Any) -> str:
        toolkit.db.tables, answer = wrapped.run(toolkit.db.tables, arguments)
        return answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False, default=str)

    hints = get_type_hints(wrapped.function, include_extras=True)
    parameters = inspect.signature(wrapped.function).parameters.values()
    signature = inspect.Signature([each.replace(annotation=hints.get(each.name, Any)) for each in parameters])
    method.__name__, method.__doc__ = wrapped.name, wrapped.function.__doc__
    method.__dict__["__signature__"] = signature
    return is_tool(ToolType.WRITE if wrapped.writes else ToolType.READ)(method)
