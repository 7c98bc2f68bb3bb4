from pathlib import Path
from typing import Annotated

import typer

from clausewalk.cli.options import Json, OtherPack, RunFolder


def command(
    run: RunFolder,
    seed: Annotated[int, typer.Option(help="Any but the run's own. The same seed gives the same tasks.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder of the new run.")],
    domain: OtherPack = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the run in that folder.")] = False,
    as_json: Json = False,
) -> None:
    """Write a run's cases again, with other names, ids, dates and amounts.

    An agent that does worse on the variation may have memorised the run: give both results to gen score.

    \b
    Examples:
      gen vary RUN --seed 1 --out DIR
    """
    from clausewalk.api.vary import vary
    from clausewalk.cli.progress import task_bar
    from clausewalk.cli.terminal import deliver
    from clausewalk.generator.store import Store

    with task_bar(n=Store(run).estimated_size()) as progress:
        varied = vary(run, seed=seed, out=out, domain=domain, overwrite=overwrite, progress=progress)
    deliver(varied, as_json)
