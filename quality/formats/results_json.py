"""JSON as harnesses and loggers save it, made safe to replay and to write into a report."""

import json
import re
from pathlib import Path
from typing import Any

from policies.core.errors import InputError
from policies.core.files import parse_json, read_text

# Real results nest about 12 deep. Code that walks a value recursively is safe up to here.
MAX_DEPTH = 64
# Any escape, so that an escaped backslash is never taken for the start of one. Group 1 is half an emoji.
_ESCAPE = re.compile(r"\\(?:ud[89ab]\w\w\\ud[c-f]\w\w|(ud[89a-f]\w\w)|.)", re.IGNORECASE)


def parse_saved(text: str, where: object) -> Any:
    """Half an emoji, as a reply cut short leaves, becomes a question mark."""
    if "\\ud" in text or "\\uD" in text:
        text = _ESCAPE.sub(lambda escape: "?" if escape[1] else escape[0], text)
    data = parse_json(text, where)
    level = [data]
    for _ in range(MAX_DEPTH + 1):
        inner = (
            each.values() if type(each) is dict else each for each in level if type(each) in (dict, list)
        )
        if not (level := [value for values in inner for value in values]):
            return data
    raise InputError(f"{where}: nested more than {MAX_DEPTH} deep. Give the file as the harness saved it.")


def read_saved(path: Path) -> Any:
    """One JSON value, or the list of them if each line holds one."""
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path}: the file is empty. Let the run finish, or give another.")
    first, more, _ = text.strip().partition("\n")
    try:
        json.loads(first if more else "")
    except (ValueError, RecursionError):
        return parse_saved(text, path)
    lines = enumerate(text.split("\n"), 1)
    return [parse_saved(line, f"{path}, line {number}") for number, line in lines if line.strip()]
