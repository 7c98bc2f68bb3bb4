"""A run as programs see it."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from clausewalk.generator.publish import export_and_measure, measure
from clausewalk.generator.store import Store
from clausewalk.plumbing.files import write_json
from clausewalk.plumbing.paths import PathLike
from clausewalk.quality.metrics import Summary
from clausewalk.task.record import Task

if TYPE_CHECKING:
    from clausewalk.harnesses.run_tasks import RunTasks
    from clausewalk.quality.episode import Episode


class Run:
    """A run folder. `shortfall` says why the step that returned it missed its goal, if it did."""

    def __init__(self, store: Store, summary: Summary | None = None, shortfall: str | None = None) -> None:
        self._store, self._summary = store, summary
        self.path: Path = store.path
        self.shortfall = shortfall

    @property
    def summary(self) -> Summary:
        """The figures that `--json` prints, as attributes."""
        if self._summary is None:
            self._summary = measure(self._store)
        return self._summary

    def tasks(self) -> Iterator[Task]:
        """The tasks in order, read one at a time, without those that a review or a policy edit removed."""
        return self._store.tasks()

    def task(self, name: str) -> Task:
        """The task with this id, or with this number at the end of its id."""
        return self._store.task(name)

    def episode(self, task_id: str) -> "Episode":
        """A fresh conversation on this task, with its tools and its grade. This runs the pack's code."""
        return self._playable.episode(task_id)

    @cached_property
    def _playable(self) -> "RunTasks":
        from clausewalk.harnesses.run_tasks import RunTasks  # generating plays none

        return RunTasks(self.path)


def open_run(path: PathLike) -> Run:
    """Open a run for reading. This runs no code of its pack."""
    store = Store(Path(path))
    store.notice_if_stale()
    return Run(store)


def publish(store: Store, coming: Iterable[Task] = ()) -> Summary:
    """Rebuild all that derives from the run's logs. Call it, with the folder locked, after any change."""
    from clausewalk.report.run_report import listing_for, write_run_report  # readers need no templates

    listing = listing_for(store)
    with store.rebuilding():
        summary = export_and_measure(store, listing.watch(chain(store.tasks(), coming)))
        write_json(store.path / "report.json", summary.model_dump())
        write_run_report(store, listing, summary)
    return summary
