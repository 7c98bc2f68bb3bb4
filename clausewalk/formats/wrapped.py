"""Records as training tools save them: inside a wrapper, or with a part written as JSON text."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BeforeValidator

from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.json_files import parse_json

# As in {"extra_info": {"task": {...}}}.
MAX_WRAPPERS = 2


def from_text(value: Any) -> Any:
    """The object or list that a text spells as JSON. Any other value stays as it is."""
    if not isinstance(value, str) or not value.lstrip().startswith(("{", "[", "null")):
        return value
    try:
        return parse_json(value, "text")
    except InputError:
        return value


# Marks a field that a table of columns, such as a Parquet file, holds as JSON text.
OR_TEXT = BeforeValidator(from_text)
Object = Annotated[dict[str, Any], OR_TEXT]


def unwrapped(record: Any, is_wanted: Callable[[dict[str, Any]], bool]) -> dict[str, Any] | None:
    """The record if it is the wanted kind, or else the outermost one inside it that is."""
    level = [record]
    for _ in range(MAX_WRAPPERS + 1):
        objects = [each for each in map(from_text, level) if isinstance(each, dict)]
        if found := next(filter(is_wanted, objects), None):
            return found
        level = [value for each in objects for value in each.values()]
    return None


def named_domain(record: dict[str, Any]) -> str | None:
    """The domain that a wrapper names, in a field of its own or among its settings."""
    holder = unwrapped(record, lambda each: isinstance(each.get("domain"), str))
    return holder["domain"] if holder else None


def keys_of(record: Any) -> str:
    """What an unknown record looks like, for a message."""
    if not isinstance(record, dict):
        return "is no object"
    return f"has the keys {', '.join(repr(key) for key in list(record)[:8])}" if record else "is empty"
