"""A run's cases again, with other names and numbers."""

from pathlib import Path

from clausewalk.api.run import Run, publish
from clausewalk.generator.loop import Progress
from clausewalk.generator.store import Store
from clausewalk.generator.vary import vary_run
from clausewalk.plumbing.paths import PathLike


def vary(
    run: PathLike,
    *,
    seed: int,
    out: PathLike,
    domain: PathLike | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Run:
    """Write a new run with the same cases, violations and tools, and other names, ids, dates and amounts.

    Each task's `varied_from` is the id of its source. The result's `shortfall` names the cases that could
    not be varied. The same call on the same folder resumes.
    """
    return Run(*vary_run(Store(Path(run)), Path(out), seed, domain, overwrite, publish, progress))
