"""An agent's tool definitions: OpenAI function schemas, Anthropic's, or an MCP tool list."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.json_files import read_json

_SCHEMA_KEYS = "parameters", "inputSchema", "input_schema"


@dataclass(frozen=True)
class ToolDefinition:
    """`arguments` has the JSON Schema of each argument."""

    name: str
    description: str
    arguments: dict[str, Any]
    required: list[str]


def read_tool_definitions(path: Path) -> list[ToolDefinition]:
    entries = read_json(path)
    for wrapper in ("result", "tools", "functions"):
        if isinstance(entries, dict) and wrapper in entries:
            entries = entries[wrapper]
    if not isinstance(entries, list) or not entries:
        raise InputError(f'{path}: no tools. Give a list of function schemas, or an object with "tools".')
    tools = [_definition(entry, f"{path}: tool {number}") for number, entry in enumerate(entries, 1)]
    names = [each.name for each in tools]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"{path}: two tools are named {name}. Remove one.")
    return tools


def _definition(entry: Any, where: str) -> ToolDefinition:
    entry = entry.get("function", entry) if isinstance(entry, dict) else None
    if not isinstance(entry, dict) or not isinstance(entry.get("name"), str):
        raise InputError(
            f'{where} has no "name". Give each tool a name and the JSON Schema of its arguments.'
        )
    schema: dict[str, Any] = next((entry[key] for key in _SCHEMA_KEYS if entry.get(key)), {})
    arguments = schema.get("properties", {}) if isinstance(schema, dict) else None
    if not isinstance(arguments, dict) or (schema and not schema.keys() & {"type", "properties"}):
        raise InputError(f'{where}: its arguments are no JSON Schema. Put them under "properties".')
    required = schema.get("required") or []
    if not isinstance(required, list):
        raise InputError(f'{where}: "required" is no list. List the names of the required arguments.')
    return ToolDefinition(entry["name"], str(entry.get("description") or ""), arguments, required)
