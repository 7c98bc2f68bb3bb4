"""Finding and loading packs. Loading runs the pack's code."""

import hashlib
import importlib
import sys
import traceback
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path

from clausewalk.plumbing.errors import InputError, PackError, one_line, suggestion
from clausewalk.plumbing.files import MAX_POLICY_BYTES, read_text
from clausewalk.plumbing.paths import PathLike
from clausewalk.policies.core.clause import read_clauses
from clausewalk.policies.core.declarations import check_declarations
from clausewalk.policies.core.guard import guarded
from clausewalk.policies.core.pack import Domain, Pack

BUILT_IN = Path(__file__).parent.parent
# What `gen init` copies. It is a guide, so it is no domain until it has been copied.
STARTER = BUILT_IN / "starter"
POLICY, CLAUSES, CODE = "policy.md", "clauses.toml", "pack.py"
_SUFFIXES = {".py", ".md", ".toml", ".json", ".csv", ".txt"}
# A folder that holds one of these is a run, an export or a virtual environment.
_NOT_THE_PACK = ("manifest.json", "export.json", "pyvenv.cfg")


def built_in_names() -> list[str]:
    return sorted(path.parent.name for path in BUILT_IN.glob(f"*/{POLICY}") if path.parent != STARTER)


def load_pack(reference: PathLike) -> Pack:
    """A built-in pack by name, or a folder. Write `./name` for a folder named like a built-in pack."""
    built_in = isinstance(reference, str) and reference in built_in_names()
    folder = BUILT_IN / reference if built_in else Path(reference).expanduser().resolve()
    if not folder.is_dir():
        names = built_in_names()
        raise InputError(
            f'Unknown domain "{reference}". Give one of {", ".join(names)}, or the folder of a pack.'
            + suggestion(str(reference), names)
        )
    for name in (POLICY, CLAUSES):
        if not (folder / name).is_file():
            raise PackError(f"{folder}: not a pack, since it has no {name}. `gen init` writes one to copy.")
    policy = read_text(folder / POLICY, limit=MAX_POLICY_BYTES)
    clauses = read_clauses(folder / CLAUSES, policy)
    digest = pack_digest(folder)
    domain = _load_code(folder, built_in, digest) if (folder / CODE).is_file() else Domain()
    check_declarations(domain, clauses, folder / CODE, folder / CLAUSES)
    if built_in:
        return Pack(folder.name, policy, clauses, domain, str(reference), digest, folder)
    return Pack(folder.name, policy, clauses, guarded(domain), str(folder), digest, folder)


def pack_files(folder: Path) -> Iterator[Path]:
    """The pack's code and data, without hidden files and without runs, exports or environments kept in it."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if path.is_file() and path.suffix in _SUFFIXES:
            yield path
        elif path.is_dir() and not path.is_symlink() and not any((path / n).exists() for n in _NOT_THE_PACK):
            yield from pack_files(path)


def pack_digest(folder: Path) -> str:
    """A hash of the policy, the clauses and the code."""
    digest = hashlib.sha256()
    for path in [folder / POLICY, folder / CLAUSES, *(p for p in pack_files(folder) if p.suffix == ".py")]:
        digest.update(f"{path.relative_to(folder).as_posix()}\0{read_text(path)}\0".encode())
    return digest.hexdigest()[:16]


def _load_code(folder: Path, built_in: bool, digest: str) -> Domain:
    package = f"clausewalk.policies.{folder.name}"
    if not built_in:
        # A package of its own lets the pack's files import each other, and an edited pack load afresh.
        package = f"clausewalk_pack_{hashlib.sha256(f'{folder}{digest}'.encode()).hexdigest()[:16]}"
        spec = ModuleSpec(package, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules.setdefault(package, module_from_spec(spec))
    # Bytecode is checked by size and whole seconds, so a quick edit could otherwise go unseen.
    wrote_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, sys.dont_write_bytecode or not built_in
    try:
        module = importlib.import_module(f"{package}.pack")
    except (Exception, SystemExit) as error:
        raise PackError(f"{_place(error, folder)}: {_cause(error, package)}. Fix it.") from error
    finally:
        sys.dont_write_bytecode = wrote_bytecode
    domain = getattr(module, "domain", None)
    if not isinstance(domain, Domain):
        raise PackError(f"{folder / CODE}: it defines no `domain`. Add `domain = Domain(tools=…)`.")
    return domain


def _place(error: BaseException, folder: Path) -> str:
    if isinstance(error, SyntaxError) and error.filename:
        return f"{error.filename}:{error.lineno}"
    frames = [f for f in traceback.extract_tb(error.__traceback__) if Path(f.filename).is_relative_to(folder)]
    return f"{frames[-1].filename}:{frames[-1].lineno}" if frames else str(folder / CODE)


def _cause(error: BaseException, package: str) -> str:
    said = error.msg if isinstance(error, SyntaxError) else str(error).replace(package, "")
    return f"{type(error).__name__}: {one_line(said)}"
