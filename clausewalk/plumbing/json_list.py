"""The entries of a JSON list or of a JSON Lines file, read one at a time."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.files import MIB, parse_json, read_text

# Up to this size a file is read whole, in any encoding. A larger one was written by a program, as UTF-8.
MAX_WHOLE_BYTES = 32 * MIB
# A task that carries the whole of τ³'s largest database takes 7 MB.
MAX_ENTRY_CHARACTERS = 32 * MIB
_CHUNK = MIB
_BETWEEN = re.compile(r"[\s,]*")


def read_entries(path: Path, key: str) -> Iterator[Any]:
    """A list may also stand under `key` in an object, as the tasks of a results file do."""
    if path.is_file() and path.stat().st_size > MAX_WHOLE_BYTES:
        try:
            with path.open(encoding="utf-8-sig") as file:
                for entry in _streamed(file, path):
                    yield from _unwrapped(entry, key)
        except UnicodeDecodeError:
            raise InputError(f"{path}: a file this large must be UTF-8. Save it so.") from None
        return
    text = read_text(path)
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if lines and not all(line.lstrip()[0] + line.rstrip()[-1] == "{}" for _, line in lines[:2]):
        lines = [(0, text)]
    for number, line in lines:
        value = parse_json(line, f"{path}: line {number}" if number else path)
        yield from _unwrapped(value, key)


def _unwrapped(value: Any, key: str) -> list[Any]:
    inner = value.get(key) if isinstance(value, dict) else value
    return inner if isinstance(inner, list) else [value]


def _streamed(file: IO[str], path: Path) -> Iterator[Any]:
    decode = json.JSONDecoder().raw_decode
    text = file.read(_CHUNK).lstrip()
    is_list = text.startswith("[")
    start, count = int(is_list), 0
    while True:
        start = between.end() if (between := _BETWEEN.match(text, start)) else start
        if is_list and text.startswith("]", start):
            if (text[start + 1 :] + file.read(_CHUNK)).strip():
                raise InputError(f"{path}: more follows the end of its list. Put all entries in one list.")
            return
        try:
            end = decode(text, start)[1]
        except (ValueError, RecursionError):
            text = text[start:]
            more = file.read(max(_CHUNK, len(text))) if len(text) < MAX_ENTRY_CHARACTERS else ""
            if not (more or text or is_list):
                return
            if not more:
                raise InputError(
                    f"{path}: not valid JSON, or too large, after entry {count}. Fix or export it again."
                ) from None
            text, start = text + more, 0
        else:
            yield parse_json(text[start:end], f"{path}: entry {count + 1}")
            start, count = end, count + 1
