"""The pack of a stored run, and whether the run still fits it."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from clausewalk.generator.coordinator import Brief
from clausewalk.generator.manifest import Candidate, Rejection
from clausewalk.generator.producer import Producer
from clausewalk.generator.store import Store
from clausewalk.plumbing.errors import InputError, PackError, notices
from clausewalk.plumbing.paths import PathLike
from clausewalk.policies.core.loader import built_in_names, load_pack, load_recorded_pack, under_terms
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.terms import as_options
from clausewalk.quality.finding import Finding
from clausewalk.quality.pack_fit import why_gold_differs
from clausewalk.task.record import Task


def recorded_pack(store: Store, domain: PathLike | None = None) -> Pack:
    """The run's pack, for a command that reports on the run or on its export."""
    store.notice_if_stale()
    return pack_of(store, domain)


def pack_of(store: Store, domain: PathLike | None = None) -> Pack:
    """The pack that the run was made with, or `domain` in its place, under the run's terms."""
    return with_kept_policy(store, _present_pack(store, domain))


def fitting_pack(store: Store, domain: PathLike | None = None) -> Pack:
    """The run's pack, for grading its tasks with the pack's tools."""
    pack = pack_of(store, domain)
    check_fit(store, pack, store.tasks(), domain)
    return pack


def check_fit(store: Store, pack: Pack, tasks: Iterable[Task], domain: PathLike | None = None) -> None:
    """A pack that has changed is refused only if the run's policy, or a task's gold, no longer fits it."""
    if pack.digest == store.manifest.pack.digest:
        return
    check_policy_fits(store, pack, domain)
    for task in tasks:
        if why := why_gold_differs(pack, task):
            raise _outdated(store, domain, f"the gold of {task.id} no longer fits its pack. {why}")


def check_policy_fits(store: Store, pack: Pack, domain: PathLike | None) -> None:
    if pack.policy.split() != store.policy.split():
        raise _outdated(store, domain, "its pack's policy has changed.")


def _outdated(store: Store, domain: PathLike | None, cause: str) -> InputError:
    option = "" if domain is None else f" --domain {domain}"
    return InputError(f"{store.path}: {cause} Follow the edit with `gen fill {store.path}{option}` first.")


def _present_pack(store: Store, domain: PathLike | None = None) -> Pack:
    """As its files are today, with a notice if they have changed."""
    recorded, name = store.manifest.pack, store.manifest.settings.domain
    try:
        pack = load_recorded_pack(recorded.reference) if domain is None else load_pack(domain)
    except InputError:
        if (
            domain is None
            and Path(recorded.reference).is_absolute()
            and not Path(recorded.reference).exists()
        ):
            raise InputError(
                f"{store.path}: its pack {recorded.reference} is gone. Give --domain DIR."
            ) from None
        raise
    if pack.name != name and recorded.tables and set(recorded.tables) != pack.domain.tables.keys():
        raise InputError(
            f"{store.path} holds {name} tasks, and {pack.name} has other tables. Check --domain."
        )
    if domain is None and recorded.not_beside:
        notices.warning("%s has moved without its pack, so the one in %s is used.", store.path, pack.folder)
    if pack.digest != recorded.digest:
        notices.warning("The %s pack has changed since %s was generated.", pack.name, store.path)
    pack = _under_recorded_terms(store, pack)
    renamed = pack.digest == recorded.digest or pack.reference == recorded.reference
    return replace(pack, name=name) if renamed else pack


def _under_recorded_terms(store: Store, pack: Pack) -> Pack:
    terms = store.manifest.settings.terms
    try:
        return under_terms(pack, terms)
    except PackError:
        raise
    except InputError as error:
        made = as_options(terms)
        raise InputError(f"{store.path} was made with {made}, which its pack must allow. {error}") from None


def keeps_its_policy(store: Store, pack: Pack) -> bool:
    """A release may reword a built-in policy, but never changes what it demands, so a run keeps its own."""
    recorded = store.manifest.pack
    built_in = pack.reference == recorded.reference and pack.reference in built_in_names()
    return built_in and store.has_sources and (recorded.kept_policy or pack.digest != recorded.digest)


def with_kept_policy(store: Store, pack: Pack) -> Pack:
    """Clauses that came later stay in the pack, since its rules may name them."""
    if not keeps_its_policy(store, pack):
        return pack
    stored = {clause.id for clause in store.clauses}
    later = [clause for clause in pack.clauses if clause.id not in stored]
    return replace(pack, policy=store.policy, clauses=(*store.clauses, *later))


def within_kept_policy(store: Store, pack: Pack, producer: Producer) -> Producer:
    """No task may rest on a clause that the pack gained after the run's policy was stored."""
    if not keeps_its_policy(store, pack):
        return producer
    stored = {clause.id for clause in store.clauses}

    def make(brief: Brief) -> Candidate:
        made = producer.make(brief)
        if isinstance(made, Rejection) or stored.issuperset(made.violations):
            return made
        finding = Finding(check="policy", detail="It violates a clause that the run's policy lacks.")
        return Rejection(index=made.index, targets=made.targets, findings=[finding])

    return replace(producer, make=make)
