"""Bringing a run up to date with an edited policy or pack."""

from contextlib import closing
from pathlib import Path

from clausewalk.formats.documents import read_policy
from clausewalk.generator.authoring import Authoring
from clausewalk.generator.manifest import TaskVerdict
from clausewalk.generator.recheck import recheck
from clausewalk.generator.run_pack import keeps_its_policy
from clausewalk.generator.split.document import as_pack, notice_flaws
from clausewalk.generator.split.revise import changed_clauses, revise
from clausewalk.generator.store import POLICY, Store, pack_record
from clausewalk.plumbing.errors import InputError, notices
from clausewalk.policies.core.loader import load_pack
from clausewalk.policies.core.pack import Pack


def follow_document(store: Store, pack: Pack, policy: Path | None, authoring: Authoring) -> Pack:
    """The pack after the edits to `policy`, or to the run's own document. Only new text is split."""
    if pack.tools or authoring.model is None:
        raise InputError(
            f"{store.path} was made from a pack with code. Edit that pack's policy.md and clauses.toml, "
            "and leave out --policy."
        )
    document = policy or Path(store.manifest.document or "")
    if policy is None and not document.exists():
        notices.warning("%s is gone, so the run's copy is used. After an edit, give --policy FILE.", document)
        return pack
    text = read_policy(document)
    if text != pack.policy:
        if pack.policy != store.policy and text == store.policy and policy is None:
            raise InputError(
                f"{store.own_pack / POLICY} was edited, but {document} was not. Make the same edit there."
            )
        revision = revise(pack.policy, pack.clauses, text, authoring.model)
        if len(revision.removed) == len(pack.clauses):
            raise InputError(f"{document} shares no clause with {store.path}. Generate a new run from it.")
        notice_flaws(revision)
        pack = as_pack(store.manifest.settings.domain, text, revision.clauses)
    store.save_split(pack, document)
    return load_pack(store.own_pack)


def adopt(store: Store, pack: Pack, authoring: Authoring) -> None:
    """Make the pack's policy and clauses the run's, and say anew which tasks hold.

    Tasks leave before the sources change and return after, and the pack's hash is stored last, so that a
    stop at any point leaves the edit to be found again.
    """
    if pack.name != store.manifest.settings.domain:
        raise InputError(
            f"{store.path} was made from the {store.manifest.settings.domain} pack, and {pack.name} has "
            "another name and other files. Generate a new run from it."
        )
    if pack.digest == store.manifest.pack.digest and store.has_sources and pack.policy != store.policy:
        source = store.manifest.document or f"the {POLICY} of its pack"
        raise InputError(
            f"{store.path / POLICY} was edited, but it only records the policy. Make the edit in {source}."
        )
    kept = keeps_its_policy(store, pack)
    graph = None if kept else authoring.graph(pack)
    if not kept:
        _notice_clauses(store, pack)
    changes = recheck(store, pack, authoring)
    _record(store, changes.leaving)
    cause = "The run keeps its policy" if kept else "The policy, its clauses or the pack's code were edited"
    returned = f" Tasks that hold again: {len(changes.returning)}." if changes.returning else ""
    notices.warning("%s. Tasks set aside: %s.%s", cause, len(changes.leaving), returned)
    if store.manifest.steps:
        store.manifest.steps[-1].closed = True
    store.manifest.given_up = {}
    store.save_manifest()
    if graph is not None:
        store.save_sources(pack, graph)
    _record(store, changes.returning)
    store.manifest.pack = pack_record(pack, kept_policy=kept)
    store.save_manifest()


def _record(store: Store, verdicts: list[TaskVerdict]) -> None:
    with closing(store):
        for verdict in verdicts:
            store.append(verdict)


def _notice_clauses(store: Store, pack: Pack) -> None:
    before = [clause.id for clause in store.clauses]
    changed = changed_clauses(store.policy, store.clauses, pack.policy, pack.clauses)
    removed = [name for name in before if name not in pack.clause]
    new = [name for name in pack.clause if name not in before]
    for label, names in (("Changed", changed), ("Removed", removed), ("New", new)):
        if names:
            notices.warning("%s clauses: %s", label, ", ".join(names))
