"""The copy of a user's pack that an export carries, with the code that the pack imports."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from policies.core.errors import InputError
from policies.core.files import read_json, write_text
from policies.core.loader import BUILT_IN, CODE, built_in_names, pack_digest, pack_files

PACK, ENGINE = "pack", "engine"
_ROOT = BUILT_IN.parent
# These need only pydantic, which the harness has, so an export runs without clausewalk and never ages.
_ENGINE_FILES = (
    "clausewalk/pack.py",
    "policies/core/*.py",
    "policies/devices/*.py",
    "quality/formats/files/tau2_domain.py",
)
# Lets a pack that was started from a built-in one still find it, where clausewalk is installed.
_OPEN_PACKAGE = "import pkgutil\n\n__path__ = pkgutil.extend_path(__path__, __name__)\n"


@dataclass(frozen=True, slots=True)
class Toolset:
    """Whose tools a benchmark needs: the harness's own, those of the pack in `folder`, or none."""

    stock: bool = False
    folder: Path | None = None


def recorded_toolset(run: Path, domain: str) -> Toolset:
    """The tools that the run's tasks were checked with. This runs none of the pack's code."""
    if not (run / "manifest.json").is_file():
        return Toolset(stock=domain in built_in_names())
    record = read_json(run / "manifest.json")["pack"]
    built_in = record["reference"] in built_in_names()
    # A user's pack may be named like a stock domain, or be an edited copy of one.
    if built_in and record.get("stock"):
        return Toolset(stock=True)
    original = BUILT_IN / record["reference"] if built_in else Path(record["reference"])
    if (original / CODE).is_file() and _digest_or_none(original) == record["digest"]:
        return Toolset(folder=original)
    copy = run / "tau2" / PACK
    return Toolset(folder=copy if (copy / CODE).is_file() else None)


def _digest_or_none(folder: Path) -> str | None:
    try:
        return pack_digest(folder)
    except InputError:
        return None


def copy_toolset(toolset: Toolset, out: Path) -> None:
    shutil.rmtree(out / ENGINE, ignore_errors=True)
    if toolset.folder is None or toolset.folder.resolve() != (out / PACK).resolve():
        shutil.rmtree(out / PACK, ignore_errors=True)
        if toolset.folder is not None:
            _copy(pack_files(toolset.folder), toolset.folder, out / PACK)
    if not toolset.stock:
        _copy_engine(out)


def copy_built_in(folder: Path, out: Path) -> None:
    """A built-in pack imports itself by name, so its copy goes inside the engine."""
    _copy_engine(out)
    _copy(pack_files(folder), _ROOT, out / ENGINE)


def _copy_engine(out: Path) -> None:
    _copy((path for pattern in _ENGINE_FILES for path in _ROOT.glob(pattern)), _ROOT, out / ENGINE)
    for package in ("clausewalk", "policies", "quality"):
        write_text(out / ENGINE / package / "__init__.py", _OPEN_PACKAGE)
    write_text(out / ENGINE / "quality" / "formats" / "__init__.py", "")


def _copy(files: Iterable[Path], source: Path, target: Path) -> None:
    for path in files:
        copy = target / path.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
