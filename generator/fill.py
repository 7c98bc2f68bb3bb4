"""The fill step: follow any edit to the policy or the pack, then append tasks."""

from collections.abc import Callable, Sequence
from pathlib import Path

from clausewalk.generator.authoring import Authoring
from clausewalk.generator.loop import Progress
from clausewalk.generator.manifest import Goal, Steering
from clausewalk.generator.publish import Publish
from clausewalk.generator.run_pack import keeps_its_policy, pack_of, within_kept_policy
from clausewalk.generator.steps import FinishedStep, begin_fill, keeping_work, run_step
from clausewalk.generator.store import Store
from clausewalk.plumbing.errors import InputError, suggestion
from clausewalk.plumbing.paths import PathLike
from clausewalk.policies.core.loader import load_pack
from clausewalk.policies.core.pack import Pack
from clausewalk.quality.pack_check.rulings import require_examples_to_hold


def fill_run(
    store: Store, goal: Goal, domain: PathLike | None, policy: PathLike | None, authoring: Authoring,
    steer: Callable[[Store, Pack], Steering] | None, publish: Publish, progress: Progress | None,
) -> FinishedStep:  # fmt: skip
    """Call it with the folder locked."""
    if not store.has_sources and not store.manifest.steps:
        raise InputError(f"{store.path} was stopped before its first task. Run the same gen command again.")
    authoring.check_server(store)
    with keeping_work(store, authoring, publish):
        pack = _present_pack(store, domain, None if policy is None else Path(policy), authoring)
        require_examples_to_hold(pack)
        _check_clauses(goal.clauses, pack, store.path)
        if steer:
            goal.steer(steer(store, pack))
        elif goal.more is not None:
            goal.focus = dict.fromkeys(goal.clauses, 1.0)
        producer = authoring.producer(pack, store.sample)
        producer = within_kept_policy(store, pack, producer)
        if _edited(store, pack):
            from clausewalk.generator.policy_edit import adopt

            adopt(store, pack, authoring)
        store.manifest.pack.reference = pack.reference  # it may have moved
        begin_fill(store, goal)
        return run_step(store, producer, authoring, publish, progress)


def _present_pack(store: Store, domain: PathLike | None, policy: Path | None, authoring: Authoring) -> Pack:
    if not (policy or store.manifest.document):
        return pack_of(store, domain)
    if domain is not None:
        raise InputError(
            "--domain does not go with a policy document. Edit the document, or the run's split."
        )
    from clausewalk.generator.policy_edit import follow_document

    pack = load_pack(store.own_pack) if store.manifest.document else pack_of(store)
    return follow_document(store, pack, policy, authoring)


def _edited(store: Store, pack: Pack) -> bool:
    if pack.digest != store.manifest.pack.digest or not store.has_sources:
        return True
    if keeps_its_policy(store, pack):
        return False
    return pack.clauses != store.clauses or pack.policy != store.policy


def _check_clauses(clauses: Sequence[str], pack: Pack, path: Path) -> None:
    for clause in clauses:
        if clause not in pack.clause:
            hint = suggestion(clause, pack.clause) or f" They are listed in {path / 'clauses.json'}."
            raise InputError(f'{path} has no clause "{clause}".{hint}')
