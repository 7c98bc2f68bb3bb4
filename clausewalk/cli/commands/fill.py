from pathlib import Path
from typing import Annotated

import typer

from clausewalk.cli.options import ApiBase, CostLimit, Json, MaxConcurrency, NoCache, OtherPack, RunFolder


def command(
    run: RunFolder,
    k: Annotated[
        int | None, typer.Option(help="Violations wanted of each clause. Default: the run's.")
    ] = None,
    clause: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Only this clause. May repeat.")
    ] = None,
    results: Annotated[
        list[Path] | None,
        typer.Option("--from", metavar="RESULTS", help="Aim at what agents failed. Needs --n. May repeat."),
    ] = None,
    n: Annotated[int | None, typer.Option(help="Add this many tasks, whatever the coverage.")] = None,
    domain: OtherPack = None,
    policy: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The edited policy. Default: the run's document.")
    ] = None,
    api_base: ApiBase = None,
    max_concurrency: MaxConcurrency = 8,
    cost_limit: CostLimit = None,
    no_cache: NoCache = False,
    as_json: Json = False,
) -> None:
    """Append tasks for clauses that are short. Earlier tasks stay as they are.

    After an edit to the policy or the pack, it first sets aside the tasks that no longer hold.

    \b
    Examples:
      gen fill RUN
      gen fill RUN --k 10 --clause ID
      gen fill RUN --from results.json --n 50
    """
    from clausewalk.api.generation import fill
    from clausewalk.cli.progress import task_bar
    from clausewalk.cli.terminal import deliver

    with task_bar(more=n) as progress:
        filled = fill(
            run, k=k, clauses=clause or (), results=results or (), n=n, domain=domain, policy=policy,
            api_base=api_base, max_concurrency=max_concurrency, cost_limit=cost_limit, cache=not no_cache,
            progress=progress,
        )  # fmt: skip
    deliver(filled, as_json)
