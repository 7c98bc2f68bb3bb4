"""A variation: the cases of a proved run, built again on a new surface and gated again."""

from collections import Counter
from collections.abc import Container, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from clausewalk.generator.authors.rules import compose
from clausewalk.generator.candidate import gate
from clausewalk.generator.coordinator import Brief
from clausewalk.generator.loop import Progress
from clausewalk.generator.manifest import Candidate, Goal, Rejection, Settings
from clausewalk.generator.publish import Publish
from clausewalk.generator.run_pack import recorded_pack
from clausewalk.generator.steps import FinishedStep
from clausewalk.generator.store import REJECTED, Store, holds_run, locked
from clausewalk.generator.streams import stream
from clausewalk.plumbing.errors import InputError, notices
from clausewalk.plumbing.paths import PathLike
from clausewalk.policies.core.pack import Pack
from clausewalk.quality.checks.duplicate import Seen
from clausewalk.quality.finding import Finding
from clausewalk.task.identity import reached
from clausewalk.task.record import Task

# Chance spoils some drafts. A stored case cannot be swapped for another, as a new task's plan can, so it
# gets many more tries than a repair does.
MAX_DRAFTS = 60
CHECK = "vary"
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


def record_ids(task: Task) -> set[str]:
    """The keys of the task's rows, and the text of every field named `id` or `…_id` at any depth."""
    found = {key for rows in task.rows.values() for key in rows}
    unread: list[tuple[str, Any]] = [("", task.rows)]
    while unread:
        name, value = unread.pop()
        if isinstance(value, dict):
            unread += value.items()
        elif isinstance(value, list):
            unread += ((name, each) for each in value)
        elif isinstance(value, str) and value and (name == "id" or name.endswith("_id")):
            found.add(value)
    return found


def vary_run(
    run: Store, path: Path, seed: int, domain: PathLike | None, overwrite: bool,
    publish: Publish, progress: Progress | None,
) -> FinishedStep:  # fmt: skip
    made = run.manifest.settings
    if holds_run(path) and path.samefile(run.path):
        raise InputError(f"--out {path} is the run to vary. Give a new folder.")
    if seed == made.seed:
        raise InputError(f"{run.path} was made with seed {seed}. Give another --seed.")
    origin = Origin.read(run)
    if not origin.has_cases:
        raise InputError(f"{run.path} has no proved task to vary. Generate from a pack with requests.")
    pack = recorded_pack(run, domain)
    if pack.clauses != run.clauses or pack.policy != run.policy:
        raise InputError(f"{run.path}: the pack's policy or clauses have changed. Generate a new run.")
    settings = Settings(
        domain=made.domain, seed=seed, k=run.manifest.k, difficulty=made.difficulty, terms=made.terms
    )
    with locked(path), closing(_open_or_create(path, origin, pack, settings, overwrite)) as store:
        shortfall = _vary_all(origin, store, pack, progress)
        return FinishedStep(store, publish(store), shortfall)


def _open_or_create(path: Path, origin: Origin, pack: Pack, settings: Settings, overwrite: bool) -> Store:
    store = Store(path) if holds_run(path) and not overwrite else Store.create(path, pack, settings)
    manifest, goal = store.manifest, Goal(kind="vary", n=origin.tasks, k=settings.k)
    manifest.steps = manifest.steps or [goal]
    if (manifest.settings, manifest.pack.digest, manifest.steps[0]) != (settings, pack.digest, goal):
        raise _other_run(origin, store)
    if not store.has_sources:
        store.save_sources(pack, origin.store.graph)
    return store


def _vary_all(origin: Origin, store: Store, pack: Pack, progress: Progress | None) -> str | None:
    """Returns the shortfall, which names the cases that could not be varied."""
    counts, k = dict.fromkeys(pack.clause, 0), store.manifest.k
    unvaried: list[str] = []
    fixed: set[str] = set()
    for record in _candidates(origin, store, pack):
        if isinstance(record, Rejection):
            unvaried.append(record.findings[0].detail)
            continue
        fixed |= record_ids(record) & origin.ids
        for clause in counts.keys() & record.violations:
            counts[clause] += 1
        if progress:
            progress(record.index + 1, sum(count >= k for count in counts.values()) / len(counts))
    if fixed:
        message = "The pack fixes %s of the ids, such as %s, so both runs have them."
        notices.warning(message, len(fixed), min(fixed))
    if not unvaried:
        return None
    lines = [f"{len(unvaried)} of {origin.tasks} cases could not be varied:", *unvaried[:MAX_NAMED]]
    if len(unvaried) > MAX_NAMED:
        lines.append(f"{store.path / REJECTED} names the others.")
    return "\n  ".join(lines)


def _candidates(origin: Origin, store: Store, pack: Pack) -> Iterator[Candidate]:
    """Those stored, then new ones. Candidate i is the origin's i-th task, so any stop can resume."""
    originals, seen, done = islice(origin.store.tasks(), origin.tasks), Seen(), 0
    # Past the origin's tasks come those of `gen fill`, which are read only to see damage.
    for record in store.candidates():
        if original := next(originals, None):
            _check_resumable(origin, store, original, record, seen)
            yield record
        done += 1
    store.mend()
    store.save_manifest()
    for index, original in enumerate(originals, done):
        record = vary_task(pack, original, index, store.manifest.settings.seed, origin.ids, seen)
        store.append(record)
        yield record


def vary_task(
    pack: Pack, original: Task, index: int, seed: int, avoid: Container[str], seen: Seen
) -> Candidate:
    """An id that comes up in two drafts is one that the pack fixes, and only such an id may be kept."""
    if (case := original.case) is None:
        return _unvaried(original, index, "It has no stored case, since a model wrote it.")
    if gone := [draw.request for draw in case.draws if draw.request not in pack.requests]:
        return _unvaried(original, index, f"The pack no longer has the request {gone[0]}.")
    name = f"{original.id.rpartition('-')[0]}-v{seed}-{index:04d}"
    brief = Brief(index, name, original.difficulty or "medium", original.targets)
    recurring: set[str] = set()
    problems: Counter[str] = Counter()
    for attempt in range(MAX_DRAFTS):
        key = CHECK, original.id, seed, attempt
        structure, surface = stream(*key, "structure"), stream(*key, "surface")
        draft = compose(pack, brief, case.draws, structure, surface, case.traits, avoid)
        if isinstance(draft, Finding):
            problems[draft.detail] += 1
        elif kept := {each for each in record_ids(draft) if each in avoid} - recurring:
            recurring |= kept
            problems[f"It keeps the id {min(kept)}. Have the pack draw ids with scene.new_id."] += 1
        elif findings := gate(pack, draft):
            problems[findings[0].detail] += 1
        elif change := _change(original, draft):
            problems[change] += 1
        elif repeat := seen.admit(draft):
            problems[repeat.detail] += 1
        else:
            draft.varied_from, draft.repairs = original.id, attempt
            draft.passed.append("duplicate")
            return draft
    return _unvaried(original, index, problems.most_common(1)[0][0])


def _unvaried(original: Task, index: int, why: str) -> Rejection:
    finding = Finding(check=CHECK, detail=f"{original.id}: {why}")
    return Rejection(index=index, targets=original.targets, findings=[finding])


def _change(original: Task, draft: Task) -> str | None:
    """How the draft is more than another surface, if it is."""
    if draft.violations != original.violations:
        return f"Built again, it violates {', '.join(draft.violations) or 'nothing'}."
    tools = [call.name for call in draft.actions or ()]
    if tools != [call.name for call in original.actions or ()]:
        return f"Built again, its gold calls {', '.join(tools) or 'nothing'}."
    if _structure(draft) != _structure(original):
        return "Built again, it has other details or devices, or reaches other rungs."
    return None


def _structure(task: Task) -> object:
    if (case := task.case) is None:
        return None
    return case.traits, case.draws, case.devices, list(map(reached, case.ladders, case.verdicts))


def _check_resumable(origin: Origin, store: Store, original: Task, record: Candidate, seen: Seen) -> None:
    if isinstance(record, Rejection):
        same = record.findings[0].detail.startswith(f"{original.id}: ")
    else:
        same = record.varied_from == original.id and not _change(original, record)
        seen.admit(record)
    if not same:
        raise _other_run(origin, store)


def _other_run(origin: Origin, store: Store) -> InputError:
    return InputError(
        f"{store.path} holds a run that is not this variation of {origin.store.path} as it now stands. "
        "Use another --out, or --overwrite."
    )
