"""A variation: the cases of a proved run, built again on a new surface and gated again."""

from collections import Counter
from collections.abc import Container, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from clausewalk.generator.authors.rules import compose
from clausewalk.generator.candidate import gate
from clausewalk.generator.coordinator import Brief
from clausewalk.generator.loop import Progress
from clausewalk.generator.manifest import Rejection
from clausewalk.generator.store import Store
from clausewalk.generator.streams import stream
from clausewalk.plumbing.errors import InputError
from clausewalk.policies.core.pack import Pack
from clausewalk.quality.checks.duplicate import Seen
from clausewalk.quality.finding import Finding
from clausewalk.task.identity import reached
from clausewalk.task.record import Task

# Chance spoils some drafts. A stored case cannot be swapped for another, as a new task's plan can, so it
# gets many more tries than a repair does.
MAX_DRAFTS = 60
CHECK = "vary"


@dataclass(slots=True)
class Source:
    """What a first pass over a run finds: how many tasks, how many of them with a case, and every id."""

    store: Store
    tasks: int = 0
    cases: int = 0
    ids: set[str] = field(default_factory=set)

    @classmethod
    def read(cls, store: Store) -> "Source":
        source = cls(store)
        for task in store.tasks():
            source.tasks += 1
            source.cases += task.case is not None
            source.ids |= record_ids(task)
        return source


@dataclass(slots=True)
class Outcome:
    """`unvaried` has a sentence for each case that is missing, and `fixed` the ids that the pack kept."""

    unvaried: list[str] = field(default_factory=list)
    fixed: set[str] = field(default_factory=set)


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


def vary_run(source: Source, store: Store, pack: Pack, progress: Progress | None = None) -> Outcome:
    """Candidate i is the source's i-th task. The logs are the only state, so any stop can resume."""
    originals, seen, outcome = islice(source.store.tasks(), source.tasks), Seen(), Outcome()
    seed, k = store.manifest.settings.seed, store.manifest.k
    counts = dict.fromkeys(pack.clause, 0)

    def records() -> Iterator[Task | Rejection]:
        done = 0
        # Past the source's tasks come those of `gen fill`, which are read only to see damage.
        for record in store.candidates():
            if original := next(originals, None):
                _check_resumable(source, store, original, record, seen)
                yield record
            done += 1
        store.mend()
        store.save_manifest()
        for index, original in enumerate(originals, done):
            record = vary_task(pack, original, index, seed, source.ids, seen)
            store.append(record)
            yield record

    with closing(store):
        for record in records():
            if isinstance(record, Rejection):
                outcome.unvaried.append(record.findings[0].detail)
                continue
            outcome.fixed |= record_ids(record) & source.ids
            for clause in counts.keys() & record.violations:
                counts[clause] += 1
            if progress:
                progress(record.index + 1, sum(count >= k for count in counts.values()) / len(counts))
    return outcome


def vary_task(
    pack: Pack, original: Task, index: int, seed: int, avoid: Container[str], seen: Seen
) -> Task | Rejection:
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


def _check_resumable(
    source: Source, store: Store, original: Task, record: Task | Rejection, seen: Seen
) -> None:
    if isinstance(record, Rejection):
        same = record.findings[0].detail.startswith(f"{original.id}: ")
    else:
        same = record.varied_from == original.id and not _change(original, record)
        seen.admit(record)
    if not same:
        raise other_run(source, store)


def other_run(source: Source, store: Store) -> InputError:
    return InputError(
        f"{store.path} holds a run that is not this variation of {source.store.path} as it now stands. "
        "Use another --out, or --overwrite."
    )
