from typing import Annotated

import typer

from clausewalk.cli.options import Json, OtherPack, RunFolder


def command(
    run: RunFolder,
    k: Annotated[
        int | None, typer.Option(help="Violations wanted of each clause. Default: the run's.")
    ] = None,
    clause: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Only this clause. May repeat.")
    ] = None,
    domain: OtherPack = None,
    as_json: Json = False,
) -> None:
    """Append tasks for clauses that are short. Earlier tasks stay as they are.

    \b
    Examples:
      gen fill RUN
      gen fill RUN --k 10 --clause ID
    """
    from clausewalk.api.generation import fill
    from clausewalk.cli.terminal import deliver, progress_bar

    with progress_bar(None, 1.0) as progress:
        filled = fill(run, k=k, clauses=clause or (), domain=domain, progress=progress)
    deliver(filled, as_json)
