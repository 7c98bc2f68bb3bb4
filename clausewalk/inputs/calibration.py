"""Opening what a calibration compares a judge with: a person's scores, another policy, and runs in tiers."""

from collections.abc import Sequence
from pathlib import Path

from clausewalk.formats.documents import read_policy
from clausewalk.formats.scores_sheet import Scored, read_scores
from clausewalk.generator.split import split_by_structure
from clausewalk.inputs.task_set import open_task_set, store_of
from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.paths import PathLike
from clausewalk.plumbing.sheet import shown
from clausewalk.policies.core.loader import built_in_names, load_pack, load_recorded_pack
from clausewalk.policies.core.pack import Pack
from clausewalk.quality.task_set import TaskSet
from clausewalk.task.record import Task


def person_scores(found: TaskSet, file: Path | None) -> tuple[list[Task], list[dict[str, float]]]:
    """The tasks and, for each, the person's numbers by column: from the file, or else from the run's review.

    Tasks that the review rejected count too, since they hold the low scores.
    """
    store = store_of(found)
    if file is not None:
        scores = read_scores(file)
    else:
        verdicts = store.verdicts() if store else ()
        scores = {
            each.task.lower(): Scored("", {"score": each.score})
            for each in verdicts
            if each.score is not None
        }
    if not scores:
        return [], []
    tasks, given = [], []
    for task in store.all_tasks() if store else (entry.task for entry in found.entries()):
        # As in `gen show`, the number at the end of its id names a run's task too.
        names = [task.id.lower(), str(task.index)] if store else [task.id.lower()]
        rows = [scores.pop(name) for name in names if name in scores]
        if rows and rows[0].numbers != rows[-1].numbers:
            raise InputError(f"{rows[-1].where}: task {task.id} has other scores elsewhere. Keep one row.")
        if rows:
            tasks.append(task)
            given.append(rows[0].numbers)
    if scores and file is not None:
        name, row = next(iter(scores.items()))
        raise InputError(
            f"{row.where}: {found.path} has no task {shown(name)}. Fix the id, or remove the row."
        )
    return tasks, given


def other_pack(found: TaskSet, given: PathLike | None) -> Pack:
    if given is None:
        others = (load_recorded_pack(name) for name in built_in_names() if name != found.pack.name)
        return next(pack for pack in others if pack.domain.stock)
    if Path(given).is_file():
        text = read_policy(Path(given))
        other = Pack(Path(given).name, text, split_by_structure(text))
    else:
        other = load_pack(given)
    if other.policy == found.policy:
        raise InputError(f"{given} is the tasks' own policy. Give --other-policy that of another domain.")
    return other


def open_tiers(tiers: Sequence[Sequence[PathLike]], domain: PathLike | None) -> list[list[TaskSet]]:
    if len(tiers) == 1 or not all(tiers):
        raise InputError("The ordering score needs two or more tiers, the best first: --tier A,B --tier C.")
    opened = [[open_task_set(each, domain=domain) for each in tier] for tier in tiers]
    paths = [each.path.resolve() for tier in opened for each in tier]
    if twice := next((path for path in paths if paths.count(path) > 1), None):
        raise InputError(f"{twice} is given twice. Put each run in one tier, once.")
    return opened
