"""Append-only logs that survive a kill or a full disk."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.files import MIB, first_problem
from clausewalk.plumbing.json_files import is_json

M = TypeVar("M", bound=BaseModel)
# A task is about 15 KB.
MAX_LINE_BYTES = 16 * MIB
_BOM = b"\xef\xbb\xbf"


def read_log(path: Path, kind: type[M]) -> Iterator[M]:
    """Each record in turn. A torn last line, as a kill leaves, is passed over; other damage is an error."""
    if not path.exists():
        return
    with path.open("rb") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), 1):
            if len(line) == MAX_LINE_BYTES:
                raise damaged(path, f"line {number} is longer than {MAX_LINE_BYTES // MIB} MiB")
            if line.isspace():
                continue
            try:
                yield kind.model_validate_json(line.removeprefix(_BOM))
            except ValidationError as error:
                if line.endswith(b"\n") or is_json(line):
                    raise damaged(path, f"line {number}: {first_problem(error)}") from None


def damaged(path: Path, cause: str) -> InputError:
    return InputError(f"{path} is damaged ({cause}). Restore it, or generate again with --overwrite.")


class Log:
    """Appends whole lines, unbuffered, so that what a caller was told is stored outlives the process."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("a+b", buffering=0)
        size = self._file.seek(0, os.SEEK_END)
        self._file.seek(max(0, size - 1))
        if size and self._file.read(1) != b"\n":
            self._file.seek(max(0, size - MAX_LINE_BYTES))
            tail = self._file.readall().rpartition(b"\n")[2]
            if is_json(tail):
                self._file.write(b"\n")
            else:
                self._file.truncate(size - len(tail))

    def append(self, record: BaseModel) -> None:
        data = memoryview(record.model_dump_json().encode() + b"\n")
        while data:
            data = data[self._file.write(data) :]

    def close(self) -> None:
        self._file.close()
