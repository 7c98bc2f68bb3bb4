"""The tasks that a person has scored."""

from pathlib import Path

from clausewalk.formats.scores_sheet import Scored, read_scores
from clausewalk.inputs.task_set import store_of
from clausewalk.quality.task_set import TaskSet
from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.sheet import shown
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
