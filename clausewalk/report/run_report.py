"""The report on a run."""

from collections import Counter
from collections.abc import Iterator

from clausewalk.generator.manifest import Rejection
from clausewalk.generator.publish import run_facts
from clausewalk.generator.store import Store
from clausewalk.quality.metrics import Summary
from clausewalk.report.listing import Listing
from clausewalk.report.task_set import write_report
from clausewalk.task.record import Task

_STATUSES = {
    "confirmed": "Confirmed in review",
    "rejected": "Rejected in review, and left out",
    "set-aside": "Set aside after a policy edit",
}


class ReportedRun(Store):
    """A store that lists its tasks while others read them, which saves parsing them again for the report."""

    def __init__(self, store: Store) -> None:
        super().__init__(store.path)
        self.manifest = store.manifest
        self._examples: dict[str, str] = {}

    def tasks(self) -> Iterator[Task]:
        confirmed = {task: status for task, status in self.statuses().items() if status == "confirmed"}
        self._listing = Listing(self.clauses, self.manifest.k, confirmed)
        return self._listing.watch(super().tasks())

    def rejections(self) -> Iterator[Rejection]:
        for rejection in super().rejections():
            self._examples.setdefault(rejection.findings[0].check, rejection.findings[0].detail)
            yield rejection

    def write_report(self, summary: Summary) -> None:
        """Call it once the tasks have been read to the end."""
        write_report(
            self.path / "report.html",
            self._listing,
            title=self.manifest.settings.domain,
            about=self._about(),
            now=self.manifest.pack.now,
            summary=summary,
            policy=self.policy,
            graph=self.graph,
            rejections=self._examples,
            pack_folder=run_facts(self).toolset.folder,
        )

    def _about(self) -> str:
        settings, statuses = self.manifest.settings, Counter(self.statuses().values())
        author = settings.model or "the rules author"
        sentences = [f"Written by {author} with seed {settings.seed}, at {settings.difficulty} difficulty."]
        if any(step.kind == "vary" for step in self.manifest.steps):
            sentences.append("A variation of another run.")
        if settings.judges:
            sentences.append(f"Judged by {', '.join(settings.judges)}.")
        sentences += [f"{words}: {statuses[name]}." for name, words in _STATUSES.items() if statuses[name]]
        return " ".join(sentences)
