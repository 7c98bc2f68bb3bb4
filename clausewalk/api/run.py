"""A run as programs see it."""

from collections.abc import Iterator
from pathlib import Path

from clausewalk.generator.publish import measure
from clausewalk.generator.store import Store
from clausewalk.plumbing.files import write_json
from clausewalk.plumbing.paths import PathLike
from clausewalk.quality.metrics import Summary
from clausewalk.task.record import Task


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


def open_run(path: PathLike) -> Run:
    """Open a run for reading. This runs no code of its pack."""
    return Run(Store(Path(path)))


def publish(store: Store) -> Summary:
    """Rebuild all that derives from the run's logs. Call it, with the folder locked, after any change."""
    from clausewalk.report.run_report import ReportedRun  # readers of a run need no templates

    reported = ReportedRun(store)
    summary = measure(reported, export=True)
    write_json(store.path / "report.json", summary.model_dump())
    reported.write_report(summary)
    return summary
