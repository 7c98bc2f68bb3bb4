"""Does the gate notice damage, and can a judge be trusted?"""

from collections.abc import Callable, Sequence
from pathlib import Path

from clausewalk.inputs.calibration import open_tiers, other_pack, person_scores
from clausewalk.inputs.judges import open_judges
from clausewalk.inputs.task_set import open_task_set
from clausewalk.llm.options import ModelOptions
from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.paths import PathLike
from clausewalk.quality.calibration.damage import Workers
from clausewalk.quality.calibration.results import Calibration
from clausewalk.quality.calibration.stage import References, calibrate_tasks


def calibrate(
    run: PathLike,
    *,
    domain: PathLike | None = None,
    judges: Sequence[str] = (),
    other_policy: PathLike | None = None,
    tiers: Sequence[Sequence[PathLike]] = (),
    scores: PathLike | None = None,
    sample: int | None = None,
    seed: int = 0,
    api_base: str | None = None,
    max_concurrency: int = 8,
    cost_limit: float | None = None,
    cache: bool = True,
    progress: Callable[[str], None] | None = None,
) -> Calibration:
    """Damage a sample of the tasks in memory, and see who notices. Nothing is written.

    `tiers` are runs, grouped from the best to the worst. `scores` is a person's CSV file; without one, the
    scores of the run's review are used. `other_policy` is a pack or a file, for the policy swap.
    """
    if sample is not None and sample < 1:
        raise InputError(f"--sample must be at least 1, not {sample}.")
    if other_policy is not None and not judges:
        raise InputError("The policy swap tests a judge. Add --judge MODEL, or leave out --other-policy.")
    options = ModelOptions(
        api_base=api_base, max_concurrency=max_concurrency, cost_limit=cost_limit, cache=cache
    )
    # Every input is opened before anything is paid for.
    found = open_task_set(run, domain=domain)
    ranked = open_tiers(tiers, domain)
    scored, given = person_scores(found, None if scores is None else Path(scores))
    other = other_pack(found, other_policy) if judges else None
    workers = Workers(max_concurrency if judges else 1, progress)
    with open_judges(judges, options) as (models, panel):
        result = calibrate_tasks(
            found, References(other, ranked, scored, given), panel, sample, seed, workers
        )
        result.model_calls = models.total().calls if models else 0
    return result
