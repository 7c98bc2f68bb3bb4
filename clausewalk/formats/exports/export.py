"""Writing a run's tasks into a folder of their own, in any format."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from clausewalk.formats.exports.folder import ExportRecord, staged
from clausewalk.formats.exports.jsonl import export_jsonl
from clausewalk.formats.exports.pack_copy import Toolset
from clausewalk.formats.exports.tau1 import WhyLeftOut, export_tau1
from clausewalk.formats.exports.tau2 import RunFacts, export_tau2
from clausewalk.plumbing.errors import InputError, suggestion
from clausewalk.policies.core.pack import Pack
from clausewalk.task.record import Task

Format = Literal["tau2", "tau1", "jsonl"]


@dataclass
class Selection:
    """The tasks to export, read one at a time and counted. `statuses` are those of reviews, by task id."""

    run_path: Path
    read_tasks: Callable[[], Iterable[Task]]
    statuses: Mapping[str, str]
    only_confirmed: bool
    progress: Callable[[int], None] | None
    count: int = 0
    without_gold: int = 0

    def uncounted(self) -> Iterator[Task]:
        for task in self.read_tasks():
            if not self.only_confirmed or self.statuses.get(task.id) == "confirmed":
                yield task

    def __iter__(self) -> Iterator[Task]:
        for task in self.uncounted():
            self.count += 1
            if task.actions is None:
                self.without_gold += 1
            if self.progress:
                self.progress(self.count)
            yield task


def check_format(format: str, *, grade_talk: bool) -> None:
    if format not in get_args(Format):
        hint = suggestion(format, get_args(Format))
        raise InputError(f'--format is tau2, tau1 or jsonl, not "{format}".{hint}')
    if grade_talk and format == "tau1":
        raise InputError("The first τ-bench grades no assertions. Drop --grade-talk, or use --format tau2.")


def write_export(
    run: RunFacts,
    tasks: Selection,
    out: Path,
    *,
    format: Format,
    grade_talk: bool,
    open_pack: Callable[[], Pack],
    why_left_out: WhyLeftOut,
) -> ExportRecord:
    """Only the first τ-bench's format opens the pack, which runs its code."""
    if not any(tasks.uncounted()):
        if tasks.only_confirmed:
            raise InputError(f"{tasks.run_path} has no confirmed tasks. Confirm some with `gen review`.")
        raise InputError(f"{tasks.run_path} has no tasks. Add some with `gen fill`.")
    record = ExportRecord(tool="clausewalk", format=format)
    with staged(out, record) as folder:
        if format == "jsonl":
            export_jsonl(run, tasks, folder, grade_talk=grade_talk)
        elif format == "tau2":
            export_tau2(run, tasks, folder, grade_talk=grade_talk)
            if run.toolset == Toolset() and tasks.without_gold < tasks.count:
                raise InputError(
                    f"{tasks.run_path}: the tools of its pack cannot be found. Give --domain DIR."
                )
        elif all(task.actions is None for task in tasks.uncounted()):
            raise InputError(
                f"{tasks.run_path}: its tasks have no gold actions, and the first τ-bench grades "
                "nothing else. Use --format tau2, where a model judges the assertions."
            )
        else:
            record.left_out = export_tau1(run, open_pack(), tasks, folder, why_left_out)
        record.tasks = tasks.count - len(record.left_out)
    return record
