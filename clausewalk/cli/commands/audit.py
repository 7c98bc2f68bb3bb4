from pathlib import Path
from typing import Annotated

import typer

from clausewalk.cli.options import ApiBase, CostLimit, Json, Judges, MaxConcurrency, NoCache


def command(
    tasks: Annotated[
        Path,
        typer.Argument(metavar="RUN|TASKS", help="A run, an export or a tasks file.", show_default=False),
    ],
    domain: Annotated[
        str | None, typer.Option(metavar="NAME|DIR", help="The pack. Default: the one that the tasks name.")
    ] = None,
    policy: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="What judges go by. Default: policy.md beside the tasks."),
    ] = None,
    db: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The shared database. Default: db.json beside the tasks."),
    ] = None,
    judge: Judges = None,
    k: Annotated[
        int | None, typer.Option(help="Violations that cover a clause. Default: the run's, or 3.")
    ] = None,
    min_coverage: Annotated[float | None, typer.Option(metavar="X", help="Fail below this coverage.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="For the reports. Default: outputs/audits/<name>.")
    ] = None,
    api_base: ApiBase = None,
    max_concurrency: MaxConcurrency = 8,
    cost_limit: CostLimit = None,
    no_cache: NoCache = False,
    as_json: Json = False,
) -> None:
    """Find the wrong and the weak tasks in any τ-bench task set. Only errors fail it.

    \b
    Examples:
      gen audit RUN --min-coverage 1
      gen audit tasks.json --domain NAME --db db.json
      gen audit tasks.json --policy policy.md --judge MODEL
    """
    from clausewalk.api.audit import audit
    from clausewalk.cli.findings import deliver_audit
    from clausewalk.cli.progress import progress_bar

    with progress_bar() as progress:
        result = audit(
            tasks, domain=domain, policy=policy, db=db, judges=judge or (), k=k, min_coverage=min_coverage,
            out=out, api_base=api_base, max_concurrency=max_concurrency, cost_limit=cost_limit,
            cache=not no_cache, progress=progress,
        )  # fmt: skip
    deliver_audit(result, str(tasks), as_json)
