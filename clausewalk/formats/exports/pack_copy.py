"""The copy of a pack that an export carries, with the code that the pack imports."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.files import read_text, write_text
from clausewalk.policies.core.examples import EXAMPLES
from clausewalk.policies.core.loader import built_in_names, pack_digest, pack_encoding
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.pack_code import BUILT_IN, POLICY, SPEC, has_tools, is_data_pack, pack_files

PACK, ENGINE = "pack", "engine"
_PACKAGE = Path(__file__).parents[2]
# These need only pydantic, which the harness has, so an export runs without clausewalk and never ages.
_ENGINE_FILES = (
    "pack.py",
    "plumbing/*.py",
    "policies/core/*.py",
    "policies/devices/*.py",
    "formats/exports/files/tau2_domain.py",
)
_DATA_RUN_TIME = "policies/data/*.py"


@dataclass(frozen=True, slots=True)
class Toolset:
    """Whose tools a benchmark needs: the harness's own, those of the pack in `folder`, or none."""

    stock: bool = False
    folder: Path | None = None


def toolset_of(pack: Pack) -> Toolset:
    # A user's pack may be named like a stock domain, or be an edited copy of one.
    if pack.stock and pack.reference in built_in_names():
        return Toolset(stock=True)
    return Toolset(folder=pack.folder if pack.folder and has_tools(pack.folder) else None)


def recorded_toolset(run: Path, *, reference: str, digest: str, stock: bool) -> Toolset:
    """The tools that the run's tasks were checked with, by its manifest. This runs no pack's code."""
    built_in = reference in built_in_names()
    if built_in and stock:
        return Toolset(stock=True)
    original = BUILT_IN / reference if built_in else Path(reference)
    for folder in (original, run / "tau2" / PACK):
        if has_tools(folder) and _digest_or_none(folder) == digest:
            return Toolset(folder=folder)
    return Toolset()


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
            _copy_pack(toolset.folder, out / PACK)
    if not toolset.stock:
        _copy_engine(out)


def _copy_pack(folder: Path, target: Path) -> None:
    if not is_data_pack(folder):
        _copy(pack_files(folder), folder, target)
        return
    for name in (POLICY, SPEC):  # as UTF-8, which is all that a launcher reads
        write_text(target / name, read_text(folder / name, encoding=pack_encoding(folder)))
    if (folder / EXAMPLES).is_file():  # the report shows them
        _copy([folder / EXAMPLES], folder, target)


def _copy_engine(out: Path) -> None:
    package = out / ENGINE / "clausewalk"
    patterns = (*_ENGINE_FILES, _DATA_RUN_TIME) if is_data_pack(out / PACK) else _ENGINE_FILES
    for pattern in patterns:
        # In an editable install, the policies lie beside the package and not in it.
        root = BUILT_IN.parent if pattern.startswith("policies/") else _PACKAGE
        _copy(root.glob(pattern), root, package)
    for folder in ("", "policies", "formats", "formats/exports"):
        write_text(package / folder / "__init__.py", "")


def _copy(files: Iterable[Path], source: Path, target: Path) -> None:
    for path in files:
        copy = target / path.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
