"""A person's verdicts on a run. Nothing here runs code of its pack."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from clausewalk.api.run import Run, publish
from clausewalk.generator.review import Review
from clausewalk.generator.review_sheet import read_review_sheet, write_review_sheet
from clausewalk.generator.store import Store, locked
from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.paths import PathLike
from clausewalk.task.record import Task


@dataclass(slots=True)
class Sitting:
    """A review in progress. `run` has the figures once it is over."""

    review: Review
    run: Run


def review_sheet(run: PathLike, *, out: PathLike, tasks: Sequence[str] = (), overwrite: bool = False) -> Path:
    """Write a CSV file with a row for each task, or each of `tasks`, and the verdicts so far."""
    review, path = Review(Store(Path(run))), Path(out)
    if path.suffix.lower() != ".csv" or path.is_dir():
        raise InputError(f"{path}: the sheet is a CSV file. Give a file name that ends in .csv.")
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists and may hold verdicts. Give another name, or --overwrite.")
    write_review_sheet(review, named(review, tasks) or review.tasks(), path)
    return path


def review(run: PathLike, *, sheet: PathLike) -> Run:
    """Record the verdicts, scores and notes of a CSV file: all of them or, if a row is wrong, none.

    Rejected tasks leave the run's figures and exports, and `fill` replaces them.
    """
    return record_sheet(run, sheet).run


def record_sheet(run: PathLike, sheet: PathLike) -> Sitting:
    with sitting(run) as open_sitting:
        for verdict in read_review_sheet(open_sitting.review, Path(sheet)):
            open_sitting.review.record(verdict)
    return open_sitting


@contextmanager
def sitting(run: PathLike) -> Iterator[Sitting]:
    """Hold the run for a review, and rebuild its exports at the end, however that comes.

    A sitting without a verdict rebuilds them too, since an earlier one may have been killed first.
    """
    path = Store(Path(run)).path
    with locked(path), closing(Store(path)) as store:
        held, finished = Sitting(Review(store), Run(store)), False
        try:
            yield held
            finished = True
        finally:
            if finished or held.review.recorded:
                held.run = Run(store, publish(store))


def named(review: Review, names: Sequence[str]) -> list[Task]:
    """The tasks with these ids or numbers."""
    tasks = [Run(review.store).task(name) for name in names]
    for task in tasks:
        if review.standing(task.id).status == "set-aside":
            raise InputError(f"{task.id} was set aside when its policy was edited. Review another task.")
    return tasks
