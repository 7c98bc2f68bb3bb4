"""The vary step: a new run with a variation, or the twin, of each task of a proved run."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Protocol

from clausewalk.generator.graph import build_graph, to_json
from clausewalk.generator.loop import Progress
from clausewalk.generator.manifest import Candidate, Goal, Rejection, Settings
from clausewalk.generator.publish import Publish
from clausewalk.generator.run_pack import check_policy_fits, keeps_its_policy, pack_of
from clausewalk.generator.sources import TermChoice
from clausewalk.generator.steps import FinishedStep
from clausewalk.generator.store import REJECTED, Store, holds_run, locked
from clausewalk.generator.twins import twin_of
from clausewalk.generator.variation import Variation, difference, record_ids
from clausewalk.plumbing.errors import InputError, notices
from clausewalk.plumbing.paths import PathLike
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.terms import as_options
from clausewalk.quality.checks.duplicate import Seen
from clausewalk.quality.finding import Finding
from clausewalk.quality.pack_check.rulings import require_examples_to_hold
from clausewalk.task.record import Task

# So many unvaried cases are named. The others are in the run's log of rejections.
MAX_NAMED = 20


@dataclass(slots=True)
class Origin:
    """The run to vary, with what a first pass over it finds."""

    store: Store
    tasks: int = 0
    has_cases: bool = False
    ids: set[str] = field(default_factory=set)

    @classmethod
    def read(cls, store: Store) -> "Origin":
        origin = cls(store)
        for task in store.tasks():
            origin.tasks += 1
            origin.has_cases |= task.case is not None
            origin.ids |= record_ids(task)
        return origin


class _Kind(Protocol):
    """What a vary step makes of each task. `tag` goes into the new ids."""

    tag: str
    seen: Seen

    def make(self, original: Task, id: str, index: int) -> Task | Finding: ...

    def came_from(self, original: Task, task: Task) -> bool: ...

    def note(self, original: Task, task: Task) -> None: ...

    def finish(self, store: Store, missed: list[str]) -> str | None:
        """Say what the user should know, and return the shortfall. `missed` has 'id: why' for each."""


class _Variations:
    def __init__(self, origin: Origin, pack: Pack, seed: int) -> None:
        self._origin = origin
        other_terms = pack.changed_terms != origin.store.manifest.settings.terms
        self._variation = Variation(pack, seed, origin.ids, other_terms)
        self._fixed: set[str] = set()
        self._redrawn: list[str] = []
        self._lessened: list[str] = []
        self.seen, self.tag = self._variation.seen, f"v{seed}"
        if other_terms:
            self.tag += "t" + hashlib.sha256(as_options(pack.terms).encode()).hexdigest()[:4]

    def make(self, original: Task, id: str, index: int) -> Task | Finding:
        return self._variation.of(original, id=id, index=index)

    def came_from(self, original: Task, task: Task) -> bool:
        no_others = self._variation.other_terms or set(task.violations) <= set(original.violations)
        return task.varied_from == original.id and no_others

    def note(self, original: Task, task: Task) -> None:
        self._fixed |= record_ids(task) & self._origin.ids
        if task.violations != original.violations and not self._variation.other_terms:
            self._lessened.append(original.id)
        elif _requests(task) != _requests(original) or (
            not self._variation.other_terms and difference(original, task)
        ):
            self._redrawn.append(original.id)

    def finish(self, store: Store, missed: list[str]) -> str | None:
        if self._fixed:
            message = "The pack fixes %s of the ids, such as %s, so both runs have them."
            notices.warning(message, len(self._fixed), min(self._fixed))
        if self._redrawn:
            notices.warning(
                "%s of %s stored cases, such as that of %s, can no longer be drawn. Each was replaced by "
                "another case with the same violations.",
                len(self._redrawn), self._origin.tasks, self._redrawn[0],
            )  # fmt: skip
        if self._lessened:
            notices.warning(
                "The violations of %s stored cases, such as that of %s, no longer fit into one task. Each "
                "was replaced by a case with as many of them as do.",
                len(self._lessened), self._lessened[0],
            )  # fmt: skip
        if not missed:
            return None
        lines = [f"{len(missed)} of {self._origin.tasks} cases could not be varied:", *missed[:MAX_NAMED]]
        if len(missed) > MAX_NAMED:
            lines.append(f"{store.path / REJECTED} names the others.")
        return "\n  ".join(lines)


def _requests(task: Task) -> list[str]:
    return [draw.request for draw in task.case.draws] if task.case else []


class _Twins:
    def __init__(self, origin: Origin, pack: Pack) -> None:
        self._origin, self._pack = origin, pack
        self.seen, self.tag = Seen(), "twin"

    def make(self, original: Task, id: str, index: int) -> Task | Finding:
        twin = twin_of(self._pack, original, id=id, index=index)
        if isinstance(twin, Finding):
            return twin
        if self.seen.admit(twin):
            return Finding(check="twin", detail="Its twin repeats that of an earlier task.")
        twin.passed.append("duplicate")
        return twin

    def came_from(self, original: Task, task: Task) -> bool:
        return task.twin_of == original.id

    def note(self, original: Task, task: Task) -> None:
        """Nothing about a twin needs saying."""

    def finish(self, store: Store, missed: list[str]) -> str | None:
        tasks = self._origin.tasks
        if len(missed) == tasks:
            ((why, _),) = Counter(each.partition(": ")[2] for each in missed).most_common(1)
            return f"No task has a twin. {why}"
        if missed:
            notices.warning(
                "%s of %s tasks have no twin. %s says why.", len(missed), tasks, store.path / REJECTED
            )
        return None


def vary_run(
    run: Store, path: Path, seed: int | None, twins: bool, terms: TermChoice, domain: PathLike | None,
    overwrite: bool, publish: Publish, progress: Progress | None,
) -> FinishedStep:  # fmt: skip
    made = run.manifest.settings
    _check_asked(run, path, seed, twins, terms)
    seed = made.seed + 1 if seed is None else seed  # so that a later fill repeats none of the run's ids
    origin = Origin.read(run)
    if not origin.has_cases:
        raise InputError(f"{run.path} has no proved task to vary. Generate from a pack with requests.")
    pack = _pack_for(run, domain, terms, seed)
    settings = Settings(
        domain=made.domain, seed=seed, k=run.manifest.k, difficulty=made.difficulty,
        terms=dict(pack.changed_terms),
    )  # fmt: skip
    goal = Goal(kind="vary", n=origin.tasks, k=settings.k, twins=twins)
    kind = _Twins(origin, pack) if twins else _Variations(origin, pack, seed)
    with locked(path), closing(_open_or_create(path, run, pack, settings, goal, overwrite)) as store:
        shortfall = _vary_all(origin, store, kind, progress)
        return FinishedStep(store, publish(store), shortfall)


def _check_asked(run: Store, path: Path, seed: int | None, twins: bool, terms: TermChoice) -> None:
    if holds_run(path) and path.samefile(run.path):
        raise InputError(f"--out {path} is the run to vary. Give a new folder.")
    if twins and terms.given:
        raise InputError("A twin keeps its source's terms. Vary the terms first, then that run with --twins.")
    if twins or terms.given:
        return
    if seed is None:
        raise InputError("Say what to vary: --seed N, --twins, --term NAME=VALUE or --random-terms.")
    if seed == run.manifest.settings.seed:
        raise InputError(f"{run.path} was made with seed {seed}. Give another --seed.")


def _pack_for(run: Store, domain: PathLike | None, terms: TermChoice, seed: int) -> Pack:
    pack = pack_of(run, domain)
    require_examples_to_hold(pack)
    check_policy_fits(run, pack, domain)
    return replace(terms.applied(pack, seed), name=pack.name)


def _open_or_create(
    path: Path, run: Store, pack: Pack, settings: Settings, goal: Goal, overwrite: bool
) -> Store:
    """Under other terms the policy is the pack's, since only that is known to state them."""
    kept = keeps_its_policy(run, pack) and settings.terms == run.manifest.settings.terms
    resumed = holds_run(path) and not overwrite
    store = Store(path) if resumed else Store.create(path, pack, settings, kept_policy=kept)
    manifest = store.manifest
    manifest.steps = manifest.steps or [goal]
    if (manifest.settings, manifest.pack.digest, manifest.steps[0]) != (settings, pack.digest, goal):
        raise _other_run(run, store)
    if not store.has_sources:
        source = replace(pack, clauses=run.clauses) if kept else pack
        same_clauses = [each.id for each in source.clauses] == [each.id for each in run.clauses]
        store.save_sources(source, run.graph if same_clauses else to_json(build_graph(source.clauses)))
    return store


def _vary_all(origin: Origin, store: Store, kind: _Kind, progress: Progress | None) -> str | None:
    counts, k = {clause.id: 0 for clause in store.clauses}, store.manifest.k
    missed: list[str] = []
    for original, record in _candidates(origin, store, kind):
        if isinstance(record, Rejection):
            missed.append(record.findings[0].detail)
            continue
        kind.note(original, record)
        for clause in counts.keys() & record.violations:
            counts[clause] += 1
        if progress:
            progress(record.index + 1, sum(count >= k for count in counts.values()) / len(counts))
    return kind.finish(store, missed)


def _candidates(origin: Origin, store: Store, kind: _Kind) -> Iterator[tuple[Task, Candidate]]:
    """Those stored, then new ones. Candidate i comes of the origin's i-th task, so any stop can resume."""
    originals, done = islice(origin.store.tasks(), origin.tasks), 0
    # Past the origin's tasks come those of `gen fill`, which are read only to see damage.
    for record in store.candidates():
        if original := next(originals, None):
            if not _resumable(kind, original, record):
                raise _other_run(origin.store, store)
            yield original, record
        done += 1
    store.mend()
    store.save_manifest()
    stored = {clause.id for clause in store.clauses}
    for index, original in enumerate(originals, done):
        made = kind.make(original, f"{original.id.rpartition('-')[0]}-{kind.tag}-{index:04d}", index)
        if isinstance(made, Task) and not stored.issuperset(made.violations):
            made = Finding(check="policy", detail="It would violate a clause that the run's policy lacks.")
        record = made if isinstance(made, Task) else _missed(original, index, made)
        store.append(record)
        yield original, record


def _missed(original: Task, index: int, why: Finding) -> Rejection:
    finding = Finding(check=why.check, detail=f"{original.id}: {why.detail}")
    return Rejection(index=index, targets=original.targets, findings=[finding])


def _resumable(kind: _Kind, original: Task, record: Candidate) -> bool:
    if isinstance(record, Rejection):
        return record.findings[0].detail.startswith(f"{original.id}: ")
    kind.seen.admit(record)
    return kind.came_from(original, record)


def _other_run(run: Store, store: Store) -> InputError:
    return InputError(
        f"{store.path} holds a run that is not this variation of {run.path} as it now stands. "
        "Use another --out, or --overwrite."
    )
