from pathlib import Path
from typing import Annotated

import typer

from clausewalk.cli.options import ApiBase, CostLimit, Json, Judges, MaxConcurrency, NoCache, OtherPack


def command(
    run: Annotated[
        Path,
        typer.Argument(metavar="RUN", help="A run, or a tasks file beside its db.json.", show_default=False),
    ],
    judge: Judges = None,
    other_policy: Annotated[
        str | None,
        typer.Option(metavar="NAME|DIR|FILE", help="For the policy swap. Default: another built-in pack."),
    ] = None,
    tier: Annotated[
        list[str] | None,
        typer.Option(metavar="RUN,RUN…", help="Runs of equal quality. Repeat it, from best to worst."),
    ] = None,
    scores: Annotated[
        Path | None, typer.Option(metavar="CSV", help="A person's scores. Default: those of gen review.")
    ] = None,
    sample: Annotated[
        int | None, typer.Option(help="Tasks to use. Default: 100, or 50 with a judge.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Picks the sample and the damage.")] = 0,
    domain: OtherPack = None,
    api_base: ApiBase = None,
    max_concurrency: MaxConcurrency = 8,
    cost_limit: CostLimit = None,
    no_cache: NoCache = False,
    as_json: Json = False,
) -> None:
    """Damage tasks on purpose, and measure what the checks and each judge notice.

    \b
    Examples:
      gen calibrate RUN
      gen calibrate RUN --judge MODEL --scores mine.csv
      gen calibrate RUN --tier BEST,ALSO_BEST --tier WORSE
    """
    from clausewalk.api.calibrate import calibrate
    from clausewalk.cli.calibration import deliver_calibration
    from clausewalk.cli.progress import progress_bar

    with progress_bar() as progress:
        result = calibrate(
            run, domain=domain, judges=judge or (), other_policy=other_policy, scores=scores, sample=sample,
            tiers=[_runs(each) for each in tier or ()], seed=seed, api_base=api_base, cache=not no_cache,
            max_concurrency=max_concurrency, cost_limit=cost_limit, progress=progress,
        )  # fmt: skip
    deliver_calibration(result, str(run), as_json)


def _runs(tier: str) -> list[str]:
    """A folder's own name may hold a comma."""
    if tier and Path(tier).exists():
        return [tier]
    return [each.strip() for each in tier.split(",") if each.strip()]
