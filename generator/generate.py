"""The generate step: start a run, or resume or extend the one in the folder."""

from collections.abc import Callable
from pathlib import Path

from clausewalk.generator.authoring import Authoring
from clausewalk.generator.loop import Progress
from clausewalk.generator.manifest import Goal, Settings, Steering
from clausewalk.generator.publish import Publish
from clausewalk.generator.run_pack import keeps_its_policy, with_kept_policy, within_kept_policy
from clausewalk.generator.sources import Document, Sources
from clausewalk.generator.steps import FinishedStep, begin_generate, keeping_work, run_step
from clausewalk.generator.store import SAMPLE, Store, holds_run, locked
from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.files import write_json
from clausewalk.policies.core.loader import load_pack
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.terms import as_options


def generate_run(
    path: Path, sources: Sources, goal: Goal, authoring: Authoring, overwrite: bool,
    steer: Callable[[Pack], Steering] | None, publish: Publish, progress: Progress | None,
) -> FinishedStep:  # fmt: skip
    earlier = _earlier_run(path, authoring.settings, overwrite)
    if earlier:
        authoring.check_server(earlier)
    pack = sources.policy
    if isinstance(pack, Document):
        pack = _pack_of_document(pack, earlier, authoring)
    if earlier and _has_candidates(earlier):
        pack = with_kept_policy(earlier, pack)
    if steer:
        goal.steer(steer(pack))
    producer = authoring.producer(pack, sources.sample)
    with locked(path):
        store = _open_or_create(path, pack, sources, authoring, overwrite)
        with keeping_work(store, authoring, publish):
            if not store.has_sources:
                store.save_sources(pack, authoring.graph(pack))
            producer = within_kept_policy(store, pack, producer)
            if pack.digest != store.manifest.pack.digest:
                from clausewalk.generator.policy_edit import adopt

                adopt(store, pack, authoring)
            begin_generate(store, goal)
            return run_step(store, producer, authoring, publish, progress)


def _pack_of_document(document: Document, earlier: Store | None, authoring: Authoring) -> Pack:
    """The split that an earlier command left in the run, or else a new one."""
    from clausewalk.generator.split.document import as_pack, notice_flaws, split_document

    if earlier and earlier.manifest.document and earlier.own_pack.is_dir():
        pack = load_pack(earlier.own_pack)
        if pack.policy == document.text:
            return pack
    if earlier and _has_candidates(earlier):
        raise InputError(
            f"{earlier.path} was made from another version of the policy. Follow the edit with "
            f"`gen fill {earlier.path} --policy {document.path}`, or use another --out, or --overwrite."
        )
    found = split_document(document.path, document.text, authoring.model)
    notice_flaws(found)
    return as_pack(authoring.settings.domain, document.text, found.clauses)


def _earlier_run(path: Path, settings: Settings, overwrite: bool) -> Store | None:
    """The run to resume. One that never got as far as a candidate, as after a wrong model name, gives way."""
    if not holds_run(path) or overwrite:
        return None
    store = Store(path)
    stored, asked = store.manifest.settings.model_dump(), settings.model_dump()
    if settings.k == store.manifest.k:  # as a fill raised it
        asked["k"] = stored["k"]
    changes = [f"{name} {_shown(stored[name])}" for name in asked if stored[name] != asked[name]]
    if changes and _has_candidates(store):
        raise _other_run(path, ", ".join(changes))
    return None if changes else store


def _open_or_create(path: Path, pack: Pack, sources: Sources, authoring: Authoring, overwrite: bool) -> Store:
    """Call it with the folder locked."""
    store = _earlier_run(path, authoring.settings, overwrite)
    if store and (store.manifest.pack.digest != pack.digest or store.sample != sources.sample):
        if not _has_candidates(store):
            store = None
        elif store.manifest.pack.digest == pack.digest:
            raise _other_run(path, "another --db")
        elif not keeps_its_policy(store, pack) or store.sample != sources.sample:
            raise _other_run(path, "another version of the pack", f"Follow the edit with `gen fill {path}`. ")
    if store is None:
        authoring.verify()
        store = Store.create(path, pack, authoring.settings)
    # The pack or the document may have moved.
    if isinstance(sources.policy, Pack):
        store.manifest.pack.reference = pack.reference
    elif store.manifest.document:
        store.manifest.document = str(sources.policy.path.resolve())
    authoring.check_server(store)
    if not store.has_sources:
        if sources.sample:
            write_json(path / SAMPLE, sources.sample)
        if isinstance(sources.policy, Document):
            store.save_split(pack, sources.policy.path)
    return store


def _has_candidates(store: Store) -> bool:
    return next(store.candidates(), None) is not None


def _shown(value: object) -> object:
    if isinstance(value, dict):
        return as_options(value) or "at their defaults"
    if value in (None, ()):
        return "none"
    return " and ".join(value) if isinstance(value, tuple) else value


def _other_run(path: Path, made_with: str, fix: str = "") -> InputError:
    use = f"{fix}Or use" if fix else "Use"
    return InputError(f"{path} holds a run made with {made_with}. {use} another --out, or --overwrite.")
