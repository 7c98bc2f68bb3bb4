"""Finding and loading packs. Loading a Python pack runs its code."""

import hashlib
from importlib import import_module
from pathlib import Path

from clausewalk.plumbing.errors import InputError, PackError, suggestion
from clausewalk.plumbing.files import MAX_POLICY_BYTES, UTF8, read_text
from clausewalk.plumbing.paths import PathLike
from clausewalk.policies.core.clause import read_clauses
from clausewalk.policies.core.declarations import check_tool_names
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.pack_code import (
    BUILT_IN,
    CODE,
    DATA_LOADING,
    SPEC,
    is_data_pack,
    load_domain,
    pack_files,
)
from clausewalk.policies.core.pack_code import CLAUSES as CLAUSES
from clausewalk.policies.core.pack_code import POLICY as POLICY
from clausewalk.policies.core.restate import restated, stated_terms
from clausewalk.policies.core.terms import Terms, changed_terms

# What `gen init` copies. It is a guide, so it is no domain until it has been copied.
STARTER = BUILT_IN / "starter"


def built_in_names() -> list[str]:
    return sorted(path.parent.name for path in BUILT_IN.glob(f"*/{POLICY}") if path.parent != STARTER)


def source_folder(name: str) -> Path:
    """The folder of a built-in pack, or of the starter, for `gen init` to copy."""
    names = [*built_in_names(), STARTER.name]
    if name not in names:
        raise InputError(
            f'No built-in pack is named "{name}". Give one of {", ".join(names)}.'
            + suggestion(name.lower(), names)
        )
    return BUILT_IN / name


def load_pack(given: PathLike, terms: Terms | None = None) -> Pack:
    """The pack that a user means by a name or a folder, under these terms and otherwise its defaults.

    A pack in the working directory goes before a built-in one of its name, so that a new built-in pack
    never takes a name from its user. The stock packs have always gone first: write `./name` for those.
    """
    if given in built_in_names() and any(Path(given, name).is_file() for name in (CLAUSES, CODE, SPEC)):
        given = given if load_recorded_pack(given).domain.stock else Path(given)
    return load_recorded_pack(given, terms)


def under_terms(pack: Pack, terms: Terms) -> Pack:
    """The same pack under these terms, and otherwise its defaults."""
    if changed_terms(pack.domain.terms, terms) == pack.changed_terms:
        return pack
    return load_recorded_pack(pack.reference, terms)


def under_policy(pack: Pack, policy: str | None) -> Pack:
    """The same pack under the terms that this text states, such as an export's or a results file's policy."""
    if policy is None or policy == pack.policy:
        return pack
    return under_terms(pack, pack.terms | stated_terms(pack.domain.terms, policy))


def load_recorded_pack(reference: PathLike, terms: Terms | None = None) -> Pack:
    """The pack with this `Pack.reference`. A built-in name means that pack in any working directory."""
    built_in = reference in built_in_names()
    folder = BUILT_IN / reference if built_in else Path(reference).expanduser().resolve()
    if not folder.is_dir():
        names = built_in_names()
        raise InputError(
            f'Unknown domain "{reference}". Give one of {", ".join(names)}, or the folder of a pack.'
            + suggestion(str(reference).lower(), names)
        )
    for name in _declarations(folder):
        if not (folder / name).is_file():
            raise PackError(f"{folder}: not a pack, since it has no {name}. `gen init` writes one to copy.")
    encoding = pack_encoding(folder)
    policy = read_text(folder / POLICY, limit=MAX_POLICY_BYTES, encoding=encoding)
    if is_data_pack(folder):
        text = read_text(folder / SPEC, limit=MAX_POLICY_BYTES, encoding=encoding)
        data, domain, clauses = import_module(DATA_LOADING).for_writing(
            text, str(folder / SPEC), terms or {}, policy
        )
    else:
        data, clauses = None, read_clauses(folder / CLAUSES, policy, encoding)
        domain = load_domain(folder, terms)
        for clause in clauses if domain.tools else ():
            check_tool_names(domain, clause.tools, f'{folder / CLAUSES}: "{clause.id}"')
    changed = changed_terms(domain.terms, terms or {})
    policy, clauses = restated(policy, clauses, domain.terms, changed, str(folder / POLICY))
    reference = str(reference if built_in else folder)
    return Pack(folder.name, policy, clauses, domain, reference, pack_digest(folder), folder, changed, data)


def pack_digest(folder: Path) -> str:
    """A hash of the policy, the clauses and the code."""
    digest = hashlib.sha256()
    code = [] if is_data_pack(folder) else [path for path in pack_files(folder) if path.suffix == ".py"]
    for path in [*(folder / name for name in _declarations(folder)), *code]:
        text = read_text(path, encoding=pack_encoding(folder))
        digest.update(f"{path.relative_to(folder).as_posix()}\0{text}\0".encode())
    return digest.hexdigest()[:16]


def _declarations(folder: Path) -> tuple[str, str]:
    return POLICY, (SPEC if is_data_pack(folder) else CLAUSES)


def pack_encoding(folder: Path) -> str | None:
    return UTF8 if folder.parent == BUILT_IN else None
