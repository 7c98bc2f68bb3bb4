"""JSON as harnesses and loggers save it: one value, or one a line."""

import json
from pathlib import Path
from typing import Any

from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.files import parse_json, read_text


def read_saved(path: Path) -> Any:
    """One JSON value, or the list of them if each line holds one."""
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path}: the file is empty. Let the run finish, or give another.")
    first, more, _ = text.strip().partition("\n")
    try:
        json.loads(first if more else "")
    except (ValueError, RecursionError):
        return parse_json(text, path)
    lines = enumerate(text.split("\n"), 1)
    return [parse_json(line, f"{path}, line {number}") for number, line in lines if line.strip()]
