"""A tool as a model is shown it."""

import inspect
import json
from functools import lru_cache
from typing import Any

from clausewalk.policies.core.tool import Tool

Schema = dict[str, Any]


def function_schema(tool: Tool) -> Schema:
    """The tool in OpenAI's function format, as a copy that the caller may change."""
    schema: Schema = json.loads(_schema_text(tool))
    return schema


@lru_cache(maxsize=1024)
def _schema_text(tool: Tool) -> str:
    schema = tool.parameters.model_json_schema()
    definitions = schema.pop("$defs", {})
    function = {
        "name": tool.name,
        "description": inspect.getdoc(tool.function) or tool.name,
        "parameters": _spelled_out(schema, definitions),
    }
    return json.dumps({"type": "function", "function": function})


def _spelled_out(schema: Any, definitions: Schema) -> Any:
    """The schema without titles, and with each reference replaced, since several providers take none."""
    if isinstance(schema, list):
        return [_spelled_out(each, definitions) for each in schema]
    if not isinstance(schema, dict):
        return schema
    if isinstance(schema.get("$ref"), str):
        name = schema["$ref"].rpartition("/")[2]
        beside = {key: value for key, value in schema.items() if key != "$ref"}
        # A type that contains itself is spelled out once.
        return _spelled_out(definitions[name] | beside, definitions | {name: {"type": "object"}})
    return {
        key: _spelled_out(value, definitions)
        for key, value in schema.items()
        if not (key == "title" and isinstance(value, str))
    }
