"""A person's verdicts on a run. Nothing here runs code of its pack."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from clausewalk.api.run import Run, publish
from clausewalk.generator.review import Review, reviewing
from clausewalk.generator.review_sheet import record_review_sheet, write_review_sheet
from clausewalk.generator.store import Store
from clausewalk.plumbing.paths import PathLike


def review_sheet(run: PathLike, *, out: PathLike, tasks: Sequence[str] = (), overwrite: bool = False) -> Path:
    """Write a CSV file with a row for each task, or each of `tasks`, and the verdicts so far."""
    write_review_sheet(Review(Store(Path(run))), tasks, Path(out), overwrite)
    return Path(out)


def review(run: PathLike, *, sheet: PathLike) -> Run:
    """Record the verdicts, scores and notes of a CSV file: all of them or, if a row is wrong, none.

    Rejected tasks leave the run's figures and exports, and `fill` replaces them.
    """
    with open_review(run) as opened:
        record_review_sheet(opened, Path(sheet))
    return Run(opened.store, opened.summary)


def open_review(run: PathLike) -> AbstractContextManager[Review]:
    return reviewing(Path(run), publish)
