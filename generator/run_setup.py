"""What a run is made from, and whether a folder's earlier run is the same one."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clausewalk.generator.authoring import Authoring
from clausewalk.generator.manifest import Settings
from clausewalk.generator.store import SAMPLE, Store, holds_run
from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.files import write_json
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.loader import load_pack
from clausewalk.policies.core.pack import Pack

# A pack's own sample database, in the order in which they are looked for.
PACK_SAMPLES = ("db.json", "db")


@dataclass(frozen=True)
class Sources:
    pack: Pack
    sample: Database | None = None
    document: Path | None = None


def sample_for(pack: Pack | None, db: Path | None) -> Database | None:
    """The sample that a model author needs for a pack with tools, and may have for any other."""
    if pack and pack.domain.requests:
        if db is not None:
            raise InputError(f"The {pack.name} pack builds each task's rows itself. Leave out --db.")
        return None
    if db is None and pack and pack.folder:
        db = next((pack.folder / name for name in PACK_SAMPLES if (pack.folder / name).exists()), None)
    if db is None:
        if pack and pack.tools:
            raise InputError(
                f"The {pack.name} pack has tools, so the model needs sample rows to follow. "
                "Add --db with a JSON database or a folder of CSV tables."
            )
        return None
    from clausewalk.formats.sample import read_sample

    sample = read_sample(db)
    if pack and (tables := pack.domain.tables):
        if unknown := [table for table in sample if table not in tables]:
            raise InputError(
                f"{db} has the table {unknown[0]}, but the {pack.name} pack has only {', '.join(tables)}. "
                "Rename or remove it."
            )
        return {table: sample.get(table, {}) for table in tables}
    return sample


def pack_of_document(document: Path, text: str, earlier: Store | None, authoring: Authoring) -> Pack:
    """The split that an earlier command left in the run, or else a new one."""
    from clausewalk.generator.split import split_with_model
    from clausewalk.generator.split.document import as_pack, notice_flaws
    from clausewalk.generator.split.structure import NoClauses

    if earlier and earlier.manifest.document and earlier.own_pack.is_dir():
        pack = load_pack(earlier.own_pack)
        if pack.policy == text:
            return pack
    if earlier and _has_candidates(earlier):
        raise InputError(
            f"{earlier.path} was made from another version of the policy. Follow the edit with "
            f"`gen fill {earlier.path} --policy {document}`, or use another --out, or --overwrite."
        )
    assert authoring.model
    try:
        found = split_with_model(text, authoring.model)
    except NoClauses as error:
        raise InputError(f"{document}: {error}") from None
    notice_flaws(found)
    return as_pack(authoring.settings.domain, text, found.clauses)


def earlier_run(path: Path, settings: Settings, overwrite: bool) -> Store | None:
    """The run to resume. One that never got as far as a candidate, as after a wrong model name, gives way."""
    if not holds_run(path) or overwrite:
        return None
    store = Store(path)
    stored, asked = store.manifest.settings.model_dump(), settings.model_dump()
    changes = [f"{name} {_shown(stored[name])}" for name in asked if stored[name] != asked[name]]
    if changes and _has_candidates(store):
        raise _other_run(path, ", ".join(changes))
    return None if changes else store


def open_or_create(path: Path, sources: Sources, authoring: Authoring, overwrite: bool) -> Store:
    """Call it with the folder locked."""
    pack, store = sources.pack, earlier_run(path, authoring.settings, overwrite)
    if store and (store.manifest.pack.digest != pack.digest or store.sample != sources.sample):
        if not _has_candidates(store):
            store = None
        elif store.manifest.pack.digest == pack.digest:
            raise _other_run(path, "another --db")
        else:
            raise _other_run(path, "another version of the pack", f"Follow the edit with `gen fill {path}`. ")
    if store is None:
        authoring.verify()
        store = Store.create(path, pack, authoring.settings)
    authoring.join(store)
    if not store.has_sources:
        if sources.sample:
            write_json(path / SAMPLE, sources.sample)
        if sources.document:
            _keep_split(store, pack, sources.document)
    return store


def _keep_split(store: Store, pack: Pack, document: Path) -> None:
    from clausewalk.generator.split import write_pack

    if pack.folder != store.own_pack.resolve():
        write_pack(store.own_pack, pack.policy, pack.clauses, overwrite=True)
    store.manifest.document = str(document.resolve())
    store.save_manifest()


def _has_candidates(store: Store) -> bool:
    return next(store.candidates(), None) is not None


def _shown(value: object) -> object:
    return (" and ".join(value) if isinstance(value, tuple) else value) or ("none" if value != 0 else 0)


def _other_run(path: Path, made_with: str, fix: str = "") -> InputError:
    use = f"{fix}Or use" if fix else "Use"
    return InputError(f"{path} holds a run made with {made_with}. {use} another --out, or --overwrite.")


def authoring_for(settings: Settings, **options: Any) -> Authoring:
    """`options` are those of `ModelOptions`."""
    if not settings.judges:
        return Authoring(settings)
    from clausewalk.generator.model_authoring import ModelAuthoring

    return ModelAuthoring(settings, **options)
