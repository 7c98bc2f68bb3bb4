"""Where a pack's tools differ from those that the user's agent has."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from clausewalk.formats.tool_definitions import ToolDefinition
from clausewalk.policies.core.tool import HAND_OVER, Tool


def differences(given: Sequence[ToolDefinition], offered: Mapping[str, Tool]) -> dict[str, str]:
    """By the name of each given tool that the pack lacks, or offers with other arguments."""
    found = {}
    for tool in given:
        if tool.name not in offered:
            found[tool.name] = "the pack lacks it"
        elif unlike := list(_unlike(tool, offered[tool.name].parameters.model_json_schema())):
            found[tool.name] = f"in the pack, {'; '.join(unlike)}"
    return found


def extra_tools(given: Sequence[ToolDefinition], offered: Mapping[str, Tool]) -> list[str]:
    return sorted(offered.keys() - {each.name for each in given} - {HAND_OVER})


def _unlike(tool: ToolDefinition, schema: dict[str, Any]) -> Iterator[str]:
    ours = schema["properties"]
    yield from (f"{name} is an extra argument" for name in ours if name not in tool.arguments)
    for name, theirs in tool.arguments.items():
        if name not in ours:
            yield f"the argument {name} is missing"
        elif _types(theirs) and _types(theirs).isdisjoint(_types(ours[name])):
            yield f"{name} is of the type {min(_types(ours[name]))}, not {min(_types(theirs))}"
        elif name in schema.get("required", ()) and name not in tool.required:
            yield f"{name} is required, having no `default`"


def _types(schema: Any) -> set[str]:
    """The JSON types that a schema names, with any number as "number"."""
    if not isinstance(schema, dict):
        return set()
    named = schema.get("type", [])
    types = {str(each).lower() for each in (named if isinstance(named, list) else [named])}
    for alternative in schema.get("anyOf") or ():
        types |= _types(alternative)
    return {"number" if each == "integer" else each for each in types - {"null"}}
