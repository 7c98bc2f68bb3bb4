"""Running a pack's code to get its `Domain`.

An export's launcher calls this where only pydantic is installed, so nothing here guesses an encoding.
"""

import hashlib
import importlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from clausewalk.plumbing.errors import PackError, one_line
from clausewalk.plumbing.files import UTF8, read_bytes, read_text
from clausewalk.policies.core.crash import deepest_line
from clausewalk.policies.core.declarations import check_declarations
from clausewalk.policies.core.guard import guarded
from clausewalk.policies.core.pack import Domain
from clausewalk.policies.core.pack_imports import PACKAGE_PREFIX, add_package
from clausewalk.policies.core.terms import Terms, changed_terms, choose_for_package, declared_in_package

BUILT_IN = Path(__file__).parent.parent
POLICY, CLAUSES, CODE, SPEC = "policy.md", "clauses.toml", "pack.py", "pack.toml"
# The compiler stands on the core, like a pack's code, and so is imported by name like one.
DATA_LOADING = "clausewalk.policies.data.loading"
_SUFFIXES = {".py", ".md", ".toml", ".json", ".csv", ".txt"}
# A folder that holds one of these is a run, an export or a virtual environment.
_NOT_THE_PACK = ("manifest.json", "export.json", "pyvenv.cfg")


def load_domain(folder: Path, terms: Terms | None = None) -> Domain:
    """The checked `domain` of the folder under these terms, or an empty one if it has no tools.

    That of a data pack can play and grade tasks, but not write them.
    """
    if is_data_pack(folder):
        text = read_text(folder / SPEC, encoding=UTF8)
        domain: Domain = importlib.import_module(DATA_LOADING).for_playing(
            text, str(folder / SPEC), terms or {}
        )
        return domain
    if not (folder / CODE).is_file():
        return Domain()
    default = _imported(folder, {})
    changed = changed_terms(default.terms, terms or {})
    return _imported(folder, changed) if changed else default


def _imported(folder: Path, terms: Terms) -> Domain:
    built_in = folder.parent == BUILT_IN
    package = f"clausewalk.policies.{folder.name}" if built_in and not terms else _own_package(folder, terms)
    try:
        module = importlib.import_module(f"{package}.pack")
    except (Exception, SystemExit) as error:
        raise PackError(f"{_place(error, folder)}: {_cause(error, package)}. Fix it.") from error
    domain = getattr(module, "domain", None)
    if not isinstance(domain, Domain):
        raise PackError(f"{folder / CODE}: it defines no `domain`. Add `domain = Domain(tools=…)`.")
    check_declarations(domain, folder / CODE)
    domain = replace(domain, terms=declared_in_package(package))
    return domain if built_in else guarded(domain)


def is_data_pack(folder: Path) -> bool:
    """No Python file in one is ever run. Only a whole Python pack may have a pack.toml of its own."""
    return (folder / SPEC).is_file() and not ((folder / CLAUSES).is_file() and (folder / CODE).is_file())


def has_tools(folder: Path) -> bool:
    return (folder / CODE).is_file() or (folder / SPEC).is_file()


def pack_files(folder: Path) -> Iterator[Path]:
    """The pack's code and data, without hidden files and without runs, exports or environments kept in it."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if path.is_file() and path.suffix in _SUFFIXES:
            yield path
        elif path.is_dir() and not path.is_symlink() and not any((path / n).exists() for n in _NOT_THE_PACK):
            yield from pack_files(path)


def _own_package(folder: Path, terms: Terms) -> str:
    """A package lets the pack's files import each other. Its name is a hash, so an edit loads afresh."""
    files = {path: read_bytes(path) for path in pack_files(folder) if path.suffix in (".py", ".md", ".toml")}
    package = PACKAGE_PREFIX + hashlib.sha256(repr((files, terms)).encode()).hexdigest()[:16]
    add_package(package, folder)
    choose_for_package(package, terms)
    return package


def _place(error: BaseException, folder: Path) -> str:
    if isinstance(error, SyntaxError) and error.filename:
        return f"{error.filename}:{error.lineno}"
    return deepest_line(error, folder) or str(folder / CODE)


def _cause(error: BaseException, package: str) -> str:
    said = error.msg if isinstance(error, SyntaxError) else str(error).replace(package, "")
    return one_line(said) if isinstance(error, PackError) else f"{type(error).__name__}: {one_line(said)}"
