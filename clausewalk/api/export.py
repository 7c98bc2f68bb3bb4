"""Exporting a run for a harness, or as a data set."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from clausewalk.formats.exports.export import Format, Selection, check_format, write_export
from clausewalk.formats.exports.pack_copy import toolset_of
from clausewalk.generator.publish import run_facts
from clausewalk.generator.run_pack import fitting_pack
from clausewalk.generator.store import Store
from clausewalk.plumbing.paths import PathLike
from clausewalk.quality.tau1_fit import why_left_out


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
    check_format(format, grade_talk=grade_talk)
    store = Store(Path(run))
    facts = run_facts(store)
    if format == "tau2" and domain is not None:
        facts = replace(facts, toolset=toolset_of(fitting_pack(store, domain)))
    tasks = Selection(store.path, store.tasks, store.statuses(), confirmed, progress)
    record = write_export(
        facts,
        tasks,
        Path(out),
        format=format,
        grade_talk=grade_talk,
        open_pack=partial(fitting_pack, store, domain),
        why_left_out=why_left_out,
    )
    without_gold = 0 if format == "tau1" else tasks.without_gold
    return Export(Path(out), format, record.tasks, record.left_out, without_gold)
