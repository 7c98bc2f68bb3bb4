"""A run's cases again: with other names and numbers, under other terms, or as twins."""

from pathlib import Path

from clausewalk.api.run import Run, publish
from clausewalk.generator.loop import Progress
from clausewalk.generator.sources import TermChoice
from clausewalk.generator.store import Store
from clausewalk.generator.vary import vary_run
from clausewalk.plumbing.paths import PathLike
from clausewalk.policies.core.terms import Terms


def vary(
    run: PathLike,
    *,
    out: PathLike,
    seed: int | None = None,
    twins: bool = False,
    terms: Terms | None = None,
    random_terms: bool = False,
    domain: PathLike | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Run:
    """Write a new run with the same cases, violations and tools, and other names, ids, dates and amounts.

    Each task's `varied_from` is the id of its source. The result's `shortfall` names the cases that could
    not be varied. The same call on the same folder resumes.

    With `terms` or `random_terms`, the gold is derived again under those. With `twins`, each task that has
    a twin gives that instead, and `twin_of` names its source. For these, `seed` is optional.
    """
    choice = TermChoice(terms or {}, random_terms)
    return Run(
        *vary_run(Store(Path(run)), Path(out), seed, twins, choice, domain, overwrite, publish, progress)
    )
