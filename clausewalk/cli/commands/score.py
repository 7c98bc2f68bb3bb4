from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from clausewalk.cli.options import Json

ReportFolder = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Write scores.html and scores.json here.")
]
MinPass = Annotated[
    float | None, typer.Option(metavar="SHARE", help="Exit with status 1 if pass^1 is below this.")
]
Baseline = Annotated[
    Path | None,
    typer.Option(metavar="RESULTS", help="Exit with status 1 if really worse than these results."),
]


def command(
    results: Annotated[
        list[Path],
        typer.Argument(
            metavar="RESULTS...",
            help="Results of gen eval, Inspect or τ-bench, or message logs: one file an agent, or folders.",
            show_default=False,
        ),
    ],
    run: Annotated[
        list[Path] | None,
        typer.Option(
            "--run", metavar="RUN", help="The run that they are of, unless they lie in it. May repeat."
        ),
    ] = None,
    domain: Annotated[
        str | None, typer.Option(metavar="NAME|DIR", help="The pack whose rules the calls are judged by.")
    ] = None,
    db: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The database, for tasks that carry no rows.")
    ] = None,
    out: ReportFolder = None,
    min_pass: MinPass = None,
    baseline: Baseline = None,
    as_json: Json = False,
) -> None:
    """Score and compare agents, and name the clauses that they broke.

    \b
    Examples:
      gen score RUN --out RUN
      gen score one.json other.json --run RUN
      gen score new.json --run RUN --min-pass 0.8 --baseline old.json
      gen score trajectories.json --domain NAME --db db.json
    """
    from clausewalk.api.score import score
    from clausewalk.cli.progress import progress_bar
    from clausewalk.cli.scores import report_scores

    with progress_bar() as show:
        scores = score(
            results,
            run=run or (),
            domain=domain,
            db=db,
            out=out,
            min_pass=min_pass,
            baseline=baseline,
            progress=partial(show, "Replaying"),
        )
    report_scores(scores, as_json=as_json)
