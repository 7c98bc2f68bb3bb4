"""Finding one task in `tasks.jsonl`, whose lines are in index order, without reading the others."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from pydantic import ValidationError

from clausewalk.plumbing.files import first_problem
from clausewalk.plumbing.json_files import is_json
from clausewalk.plumbing.logfile import MAX_LINE_BYTES, damaged
from clausewalk.task.record import Task

# How we begin a line. One that another program has rewritten is parsed whole.
_HEAD = re.compile(rb'\{"id":"[^"]*","index":(\d{1,18}),')
# Two lines or so.
_BUFFER_BYTES = 32 * 1024


def find_task(log: Path, name: str) -> Task | None:
    """The task with this id or index."""
    with log.open("rb", buffering=_BUFFER_BYTES) as file:
        try:
            return _bisected(file, name, log.stat().st_size) or _searched(file, name)
        except ValidationError as error:
            raise damaged(log, first_problem(error)) from None


def _bisected(file: IO[bytes], name: str, size: int) -> Task | None:
    ending = re.search(r"\d{1,18}$", name)
    if ending is None:
        return None
    wanted, low, high = int(ending[0]), 0, size  # the task's line starts in this range, if it is there
    while low < high:
        middle = (low + high) // 2
        line = next(_lines_from(file, middle), None)
        if line is None or (index := _index_of(line)) > wanted:
            high = middle
        elif index < wanted:
            low = file.tell()
        else:
            task = Task.model_validate_json(line)
            return task if name in (task.id, ending[0]) else None
    return None


def _index_of(line: bytes) -> int:
    head = _HEAD.match(line)
    return int(head[1]) if head else Task.model_validate_json(line).index


def _searched(file: IO[bytes], name: str) -> Task | None:
    """For an id that someone changed, so that it no longer ends in the index."""
    if name.isdecimal():
        return None
    quoted = f'"{name}"'.encode(errors="replace")
    tasks = (Task.model_validate_json(line) for line in _lines_from(file, 0) if quoted in line)
    return next((task for task in tasks if task.id == name), None)


def _lines_from(file: IO[bytes], offset: int) -> Iterator[bytes]:
    """The lines that start at the offset or later, without blank ones or a torn last one."""
    file.seek(max(0, offset - 1))
    if offset:
        file.readline(MAX_LINE_BYTES)
    while line := file.readline(MAX_LINE_BYTES):
        if not line.isspace() and (line.endswith(b"\n") or is_json(line)):
            yield line.removeprefix(b"\xef\xbb\xbf")
