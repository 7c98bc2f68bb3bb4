"""Reading JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import IO, Any

from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.files import MIB, read_text

# Real results nest about 12 deep. Code that walks a value recursively is safe up to here.
MAX_DEPTH = 64
# Up to this size a file is read whole, in any encoding. A larger one was written by a program, as UTF-8.
MAX_WHOLE_BYTES = 32 * MIB
# Any escape, so that an escaped backslash is never taken for the start of one. Group 1 is half an emoji.
_ESCAPE = re.compile(r"\\(?:ud[89ab]\w\w\\ud[c-f]\w\w|(ud[89a-f]\w\w)|.)", re.IGNORECASE)
_LONGEST_ESCAPE = len(r"\ud83d\ude00")


def parse_json(text: str, where: object) -> Any:
    try:
        data = json.loads(_without_half_emoji(text))
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise _invalid(where, f"at {place} ({error.msg})") from None
    except ValueError:
        raise InputError(f"{where}: it holds a number with thousands of digits. Fix it.") from None
    except RecursionError:
        raise _nested_too_deep(where) from None
    if too_deep(data, MAX_DEPTH):
        raise _nested_too_deep(where)
    return data


def read_json(path: Path, *, encoding: str | None = None) -> Any:
    return parse_json(read_text(path, encoding=encoding), path)


def read_json_or_lines(path: Path) -> Any:
    """One JSON value, or the list of them if each line holds one."""
    values = list(_values(path))
    if not values:
        raise InputError(f"{path}: the file is empty. Let the run finish, or give another.")
    return values if len(values) > 1 else values[0]


def read_entries(path: Path, key: str) -> Iterator[Any]:
    """Each entry of a list or of JSON Lines. The list may also stand under `key` in an object."""
    is_large = path.is_file() and path.stat().st_size > MAX_WHOLE_BYTES
    for value in _streamed(path, key) if is_large else _values(path):
        inner = value.get(key) if isinstance(value, dict) else value
        yield from inner if isinstance(inner, list) else [value]


def too_deep(data: Any, levels: int) -> bool:
    level = [data]
    for _ in range(levels + 1):
        below: list[Any] = []
        for value in level:
            if type(value) is dict:
                below += value.values()
            elif type(value) is list:
                below += value
        if not below:
            return False
        level = below
    return True


def _values(path: Path) -> Iterable[Any]:
    text = read_text(path)
    first, _, rest = text.strip().partition("\n")
    if not first or (rest and is_json(first)):
        return _by_line(text.split("\n"), path)
    return [parse_json(text, path)]


def is_json(text: str | bytes) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _by_line(lines: Iterable[str], path: Path) -> Iterator[Any]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield parse_json(line, f"{path}: line {number}")


def _streamed(path: Path, key: str) -> Iterator[Any]:
    """The lines of a large file, or its list in parts of one entry."""
    import ijson  # launchers carry this file, and run without it

    count = 0
    try:
        with path.open(encoding="utf-8-sig") as file:
            start = file.read(MAX_WHOLE_BYTES).lstrip()
            file.seek(0)
            if start.startswith("{") and is_json(start.partition("\n")[0]):
                yield from _by_line(file, path)
                return
            prefix = "item" if start.startswith("[") else f"{key}.item"
            del start
            events = ijson.parse(_checked(ijson.basic_parse(_MendedFile(file)), path))
            for entry in ijson.items(events, prefix):
                yield [entry]
                count += 1
    except UnicodeDecodeError:
        raise InputError(f"{path}: a file this large must be UTF-8. Save it so.") from None
    except ijson.JSONError:
        raise _invalid(path, f"after entry {count}") from None


def _checked(events: Iterable[tuple[str, Any]], path: Path) -> Iterator[tuple[str, Any]]:
    """ijson's events within the depth limit. Its own `use_float` would refuse long integers."""
    depth = 0
    for event, value in events:
        if event in ("start_map", "start_array"):
            depth += 1
            if depth > MAX_DEPTH:
                raise _nested_too_deep(path)
        elif event in ("end_map", "end_array"):
            depth -= 1
        yield event, float(value) if type(value) is Decimal else value


class _MendedFile:
    """A file for ijson, which would join half an emoji to the escape that follows it."""

    def __init__(self, file: IO[str]) -> None:
        self._file = file

    def read(self, size: int) -> bytes:
        text = self._file.read(size)
        while "\\" in text[-_LONGEST_ESCAPE:] and (more := self._file.read(_LONGEST_ESCAPE)):
            text += more
        return _without_half_emoji(text).encode()


def _without_half_emoji(text: str) -> str:
    """Half an emoji, as a text cut short leaves, cannot be written to a file and becomes a "?"."""
    if "\\ud" not in text and "\\uD" not in text:
        return text
    return _ESCAPE.sub(lambda escape: "?" if escape[1] else escape[0], text)


def _invalid(where: object, place: str) -> InputError:
    return InputError(f"{where}: not valid JSON {place}. Fix or export it again.")


def _nested_too_deep(where: object) -> InputError:
    return InputError(f"{where}: nested more than {MAX_DEPTH} deep. Give the file as its program saved it.")
