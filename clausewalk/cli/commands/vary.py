from pathlib import Path
from typing import Annotated

import typer

from clausewalk.cli.options import Json, OtherPack, RandomTerms, RunFolder, TermValues, named_terms


def command(
    run: RunFolder,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder of the new run.")],
    seed: Annotated[
        int | None, typer.Option(help="Any but the run's own. Optional with twins or terms.")
    ] = None,
    twins: Annotated[
        bool, typer.Option("--twins", help="The same scenarios, on rows that turn a decision.")
    ] = False,
    term: TermValues = None,
    random_terms: RandomTerms = False,
    domain: OtherPack = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the run in that folder.")] = False,
    as_json: Json = False,
) -> None:
    """Write a run's cases again, with other names and numbers, under other terms, or as twins.

    An agent that does worse on the variation may have memorised the run, be reciting another policy, or be
    guessing from the customer's words: give both results to gen score.

    \b
    Examples:
      gen vary RUN --seed 1 --out DIR
      gen vary RUN --twins --out DIR
      gen vary RUN --random-terms --out DIR
    """
    from clausewalk.api.vary import vary
    from clausewalk.cli.progress import task_bar
    from clausewalk.cli.terminal import deliver
    from clausewalk.generator.store import Store

    with task_bar(n=Store(run).estimated_size()) as progress:
        varied = vary(
            run, out=out, seed=seed, twins=twins, terms=named_terms(term), random_terms=random_terms,
            domain=domain, overwrite=overwrite, progress=progress,
        )  # fmt: skip
    deliver(varied, as_json, target=0 if twins else 1)  # `gen fill` would add tasks that are no twins
