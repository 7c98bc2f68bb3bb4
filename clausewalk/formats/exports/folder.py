"""The folder of an export. `export.json` lists the files that we wrote, and no other is ever replaced."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.files import write_json
from clausewalk.plumbing.json_files import read_json

RECORD = "export.json"
SCRATCH = ".export-"


class ExportRecord(BaseModel):
    """`left_out` has the reason for each task that the format cannot hold, and `files` each file's hash."""

    tool: Literal["clausewalk"]
    version: Literal[1] = 1
    format: str
    tasks: int = 0
    left_out: dict[str, str] = {}
    files: dict[str, str] = {}


@contextmanager
def staged(out: Path, record: ExportRecord) -> Iterator[Path]:
    """A scratch folder, whose files move into `out` if the block ends well. Until then `out` is as it was."""
    earlier = _earlier(out, record.format)
    existed = out.exists()
    out.mkdir(parents=True, exist_ok=True)
    _clear_scratch(out)  # what a killed export left
    try:
        scratch = Path(tempfile.mkdtemp(prefix=SCRATCH, dir=out))
        yield scratch
        _move_in(scratch, out, earlier, record)
    except OSError as error:
        cause = error.strerror or error
        raise InputError(f"{out}: the export cannot be written ({cause}). Fix that and retry.") from None
    finally:
        _clear_scratch(out)
        if not existed:
            with suppress(OSError):
                out.rmdir()


def _clear_scratch(out: Path) -> None:
    for folder in out.glob(f"{SCRATCH}????????"):
        shutil.rmtree(folder, ignore_errors=True)


def _earlier(out: Path, format: str) -> ExportRecord:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Give a new or empty folder with --out.")
    if not out.exists() or all(entry.name.startswith(".") for entry in out.iterdir()):
        return ExportRecord(tool="clausewalk", format=format)
    try:
        earlier = ExportRecord.model_validate(read_json(out / RECORD))
    except (InputError, ValidationError):
        raise InputError(
            f"{out} holds files that are not a clausewalk export. Give a new or empty folder with --out."
        ) from None
    if earlier.format != format:
        raise InputError(f"{out} holds an export in the format {earlier.format}. Give another --out.")
    return earlier


def _move_in(scratch: Path, out: Path, earlier: ExportRecord, record: ExportRecord) -> None:
    new = sorted(path for path in scratch.rglob("*") if path.is_file())
    record.files = {path.relative_to(scratch).as_posix(): _digest(path) for path in new}
    for name, digest in record.files.items():
        target = out / name
        # A file that already has the new content was moved in by an export that was then interrupted.
        if target.exists() and (target.is_dir() or _digest(target) not in (digest, earlier.files.get(name))):
            raise InputError(f"{target} is yours, or was edited. Move it away, or give another --out.")
    if not (out / RECORD).exists():
        write_json(out / RECORD, earlier.model_dump())
    for name in record.files:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).replace(out / name)
    for name in earlier.files.keys() - record.files.keys():
        stale = (out / name).resolve()
        if stale.is_relative_to(out.resolve()) and stale.is_file() and _digest(stale) == earlier.files[name]:
            stale.unlink()
    write_json(out / RECORD, record.model_dump())


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
