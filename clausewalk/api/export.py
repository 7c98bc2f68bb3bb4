"""Exporting a run for a harness, or as a data set."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Literal, get_args

from clausewalk.formats.exports.folder import Record, staged
from clausewalk.formats.exports.jsonl import export_jsonl
from clausewalk.formats.exports.pack_copy import Toolset, recorded_toolset
from clausewalk.formats.exports.tau1 import export_tau1
from clausewalk.formats.exports.tau2 import export_tau2
from clausewalk.generator.publish import benchmark_of
from clausewalk.generator.run_pack import recorded_pack
from clausewalk.generator.store import Store
from clausewalk.plumbing.errors import InputError, suggestion
from clausewalk.plumbing.paths import PathLike
from clausewalk.policies.core.loader import CODE, built_in_names
from clausewalk.quality.tau1_fit import why_left_out
from clausewalk.task.record import Task

Format = Literal["tau2", "tau1", "jsonl"]


@dataclass(frozen=True)
class Export:
    """`left_out` has the reason for each task that the format cannot hold, by id.

    `without_gold` counts the exported tasks that have no gold actions, which only a model can grade.
    """

    path: Path
    format: Format
    tasks: int
    left_out: dict[str, str]
    without_gold: int


def export(
    run: PathLike,
    *,
    out: PathLike,
    format: Format = "tau2",
    grade_talk: bool = False,
    confirmed: bool = False,
    domain: PathLike | None = None,
    progress: Callable[[int], None] | None = None,
) -> Export:
    """Write the run's tasks into a new or empty folder, or over an earlier export in the same format.

    `grade_talk` puts the assertions into the reward, and `confirmed` keeps only the tasks that a review
    confirmed. `progress` is called with the number of tasks read.
    """
    if format not in get_args(Format):
        hint = suggestion(format, get_args(Format))
        raise InputError(f'--format is tau2, tau1 or jsonl, not "{format}".{hint}')
    if grade_talk and format == "tau1":
        raise InputError("The first τ-bench grades no assertions. Drop --grade-talk, or use --format tau2.")
    store, path = Store(Path(run)), Path(out)
    tasks = _Selection(store, confirmed, progress)
    benchmark, record = benchmark_of(store), Record(tool="clausewalk", format=format)
    with staged(path, record) as folder:
        if format == "tau1":
            record.left_out = _to_tau1(store, domain, tasks, folder)
        elif format == "jsonl":
            export_jsonl(benchmark, tasks, folder, grade_talk=grade_talk)
        else:
            toolset = _toolset(store, domain)
            export_tau2(replace(benchmark, toolset=toolset), tasks, folder, grade_talk=grade_talk)
            if toolset == Toolset() and tasks.without_gold < tasks.read:
                raise InputError(f"{store.path}: the tools of its pack cannot be found. Give --domain DIR.")
        record.tasks = tasks.read - len(record.left_out)
    return Export(path, format, record.tasks, record.left_out, 0 if format == "tau1" else tasks.without_gold)


class _Selection:
    """The tasks to export, read one at a time and counted. There is at least one."""

    def __init__(self, store: Store, confirmed: bool, progress: Callable[[int], None] | None) -> None:
        statuses = store.statuses()
        self._rest = (task for task in store.tasks() if not confirmed or statuses.get(task.id) == "confirmed")
        first = next(self._rest, None)
        if first is None:
            fix = "Confirm some with `gen review`" if confirmed else "Add some with `gen fill`"
            raise InputError(f"{store.path} has no {'confirmed ' * confirmed}tasks. {fix}.")
        self.first, self._progress = first, progress
        self.read = self.without_gold = 0

    def __iter__(self) -> Iterator[Task]:
        for task in chain([self.first], self._rest):
            self.read += 1
            self.without_gold += task.actions is None
            if self._progress:
                self._progress(self.read)
            yield task


def _toolset(store: Store, domain: PathLike | None) -> Toolset:
    if domain is None:
        return recorded_toolset(store.path, store.manifest.settings.domain)
    pack = recorded_pack(store, domain)
    if pack.domain.stock and pack.reference in built_in_names():
        return Toolset(stock=True)
    return Toolset(folder=pack.folder if pack.folder and (pack.folder / CODE).is_file() else None)


def _to_tau1(store: Store, domain: PathLike | None, tasks: _Selection, folder: Path) -> dict[str, str]:
    if tasks.first.actions is None and all(task.actions is None for task in store.tasks()):
        raise InputError(
            f"{store.path}: its tasks have no gold actions, and the first τ-bench grades nothing else. "
            "Use --format tau2, where a model judges the assertions."
        )
    pack = recorded_pack(store, domain)
    if not pack.tools:
        raise InputError(f"The {pack.name} pack has no tools to check the gold with. Give --domain DIR.")
    left_out = export_tau1(benchmark_of(store), pack, tasks, folder, why_left_out)
    if len(left_out) == tasks.read:
        name, reason = next(iter(left_out.items()))
        raise InputError(f"No task suits the first τ-bench. Use --format tau2. For {name}: {reason}")
    return left_out
