"""Mistakes in a pack that show without running its functions."""

import inspect
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from clausewalk.plumbing.errors import PackError, defined_at, one_line, suggestion
from clausewalk.policies.core.pack import Domain
from clausewalk.policies.core.rule import Rule
from clausewalk.policies.core.tool import Tool

_TOOL = (lambda each: isinstance(each, Tool)), "a function under @tool()"
_FUNCTION = inspect.isfunction, "a function"
_LISTS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "tools": _TOOL,
    "tau1_tools": _TOOL,
    "rules": ((lambda each: isinstance(each, Rule)), "a function under @rule(on=…)"),
    "views": _FUNCTION,
    "requests": _FUNCTION,
}


def check_declarations(domain: Domain, code: Path) -> None:
    """Raises `PackError`. `code` is the path of pack.py."""
    _check_fields(domain, code)
    names = [tool.name for tool in domain.tools]
    for tool in domain.tools:
        _check_tool(tool)
    for rule in domain.rules:
        for name in set(rule.tools).difference(names):
            raise PackError(
                f"{defined_at(rule.function)}: the rule {rule.function.__name__} is on {name}, which is "
                "not among the domain's tools. Add it to `Domain(tools=…)`."
            )
    check_tool_names(domain, domain.claims, f"{code}: `claims`")
    for field in ("customer", "tools", "tables", "rules"):
        if domain.requests and not getattr(domain, field):
            raise PackError(f"{code}: the domain has requests but no {field}. Add `{field}=…`.")


def check_tool_names(domain: Domain, named: Iterable[str], where: str) -> None:
    names = [tool.name for tool in domain.tools]
    for name in named:
        if name not in names:
            raise PackError(
                f"{where} names the tool {name}, which the pack lacks."
                + (suggestion(str(name), names) or " Remove it or add the tool.")
            )


def _check_fields(domain: Domain, code: Path) -> None:
    for field, (fits, wanted) in _LISTS.items():
        members = getattr(domain, field)
        if not isinstance(members, list | tuple):
            raise PackError(f"{code}: `{field}` is not a list. Write `{field}=[…]`.")
        for member in members:
            if not fits(member):
                name = getattr(member, "__name__", type(member).__name__)
                raise PackError(f"{code}: `{field}` holds {name}. Make it {wanted}, or remove it.")
        functions = (m.function if isinstance(m, Tool | Rule) else m for m in members)
        names = Counter(function.__name__ for function in functions)
        for name in (name for name in names if names[name] > 1 and field != "rules"):
            raise PackError(f"{code}: `{field}` has two entries named {name}. Rename or remove one.")
    for field in ("customer", "finish", "detours", "invariants"):
        if getattr(domain, field) is not None and not inspect.isfunction(getattr(domain, field)):
            raise PackError(f"{code}: `{field}` is not a function. Give the function itself, uncalled.")
    for field in ("tables", "claims"):
        if not isinstance(getattr(domain, field), Mapping):
            raise PackError(f"{code}: `{field}` is not a dict. Write `{field}={{name: …}}`.")
    for table, kind in domain.tables.items():
        try:
            TypeAdapter(kind).rebuild()
        except Exception as error:  # whatever evaluating the pack's annotations raises
            cause = one_line(str(error).partition("\n")[0])
            raise PackError(f"{code}: the rows of {table} have no usable type ({cause}). Fix it.") from None


def _check_tool(tool: Tool) -> None:
    where = f"{defined_at(tool.function)}: the tool {tool.name}"
    try:
        arguments = tool.parameters.model_fields
    except Exception as error:  # as above
        cause = one_line(str(error).partition("\n")[0])
        raise PackError(f"{where} has a type hint that cannot be used ({cause}). Use JSON types.") from None
    for name in sorted(tool.ordered - arguments.keys()):
        raise PackError(f'{where} has no argument "{name}". Correct `ordered=[…]`.')
