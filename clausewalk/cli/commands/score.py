from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from clausewalk.cli.options import Json


def command(
    results: Annotated[
        list[Path],
        typer.Argument(
            metavar="RESULTS...",
            help="Results of τ²-bench or trajectories of τ-bench, one file an agent, or folders of them.",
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
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write scores.html and scores.json here.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Score and compare agents, and name the clauses that they broke.

    \b
    Examples:
      gen score RUN --out RUN
      gen score one.json other.json --run RUN
      gen score trajectories.json --domain NAME --db db.json
    """
    from clausewalk.api.score import score
    from clausewalk.cli.progress import progress_bar
    from clausewalk.cli.scores import print_scores, print_warnings
    from clausewalk.cli.terminal import print_json

    with progress_bar() as show:
        progress = partial(show, "Replaying")
        scores = score(results, run=run or (), domain=domain, db=db, out=out, progress=progress)
    if as_json:
        print_json(scores.model_dump(mode="json"))
    else:
        print_scores(scores)
    print_warnings(scores)
