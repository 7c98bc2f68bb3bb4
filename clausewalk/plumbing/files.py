"""The one place where a user's file becomes text, and where ours are written whole."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from pydantic import ValidationError

from clausewalk.plumbing.errors import InputError

MIB = 1024 * 1024
# A file read whole takes several times its size in memory. τ³'s largest database is 7 MB.
MAX_BYTES = 512 * MIB
# Real policies are under 50 KB; a model's context ends long before this.
MAX_POLICY_BYTES = 2 * MIB
UTF8 = "utf-8"
# The default is smaller than one task.
_BUFFER_BYTES = 128 * 1024
# What editors and spreadsheets save. Each one more is a way to misread: with cp737, a lone £ becomes Greek.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman"),
    *("latin-1", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp874", "koi8-r", "cp932", "euc-jp", "gb18030", "big5", "cp949"),
)
# These have Ł where the others have £, which chardet tells apart only in a full line of text.
_CENTRAL_EUROPEAN, _FULL_LINE = ("cp1250", "iso8859-2"), 64


def read_bytes(path: Path, *, limit: int = MAX_BYTES) -> bytes:
    try:
        if path.is_dir():
            raise InputError(f"{path}: this is a folder. Give the path of a file.")
        with path.open("rb") as file:
            if path.stat().st_size > limit or len(data := file.read(limit + 1)) > limit:
                raise InputError(f"{path}: larger than the limit of {limit // MIB} MiB. Split the file.")
    except FileNotFoundError:
        raise InputError(f"{path}: no such file. Check the path.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path and rights.") from None
    return data


def read_text(path: Path, *, limit: int = MAX_BYTES, encoding: str | None = None) -> str:
    """The file's text, without a byte-order mark and with LF line ends.

    Give `encoding` for a file that we wrote: chardet takes a tenth of a second to start.
    """
    data = read_bytes(path, limit=limit)
    if encoding is None:
        import chardet

        known = _ENCODINGS if len(data) < _FULL_LINE else _ENCODINGS + _CENTRAL_EUROPEAN
        encoding = chardet.detect(data, max_bytes=limit, include_encodings=known)["encoding"]
    try:
        # chardet names no encoding for a binary file, nor for text that starts like one, as "BMW" does.
        text = data.decode(encoding or UTF8)
    except UnicodeDecodeError:
        raise _not_text(path) from None
    if "\0" in text:
        raise _not_text(path)
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _not_text(path: Path) -> InputError:
    return InputError(f"{path}: not text in an encoding that can be recognised. Save it as UTF-8.")


def first_problem(error: ValidationError) -> str:
    """One of pydantic's complaints as a phrase: 'flights.0.date: Field required'."""
    problem = error.errors(include_url=False)[0]
    place = ".".join(str(part) for part in problem["loc"])
    return f"{place}: {problem['msg']}" if place else problem["msg"]


@contextmanager
def replacing(path: Path, *, writer: str = "") -> Iterator[IO[str]]:
    """Write beside the file and move into place, so a reader never meets half a file.

    What a kill leaves, the next write clears. Writers that may meet at one path each give their own `writer`.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}{writer}.partial")
    try:
        with partial.open("w", _BUFFER_BYTES, encoding="utf-8", newline="\n") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text)


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=2, ensure_ascii=False) + "\n")


def remove(path: Path) -> None:
    """Delete a file, a link or a whole folder, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
