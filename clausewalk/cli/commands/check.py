import shlex
from pathlib import Path
from typing import Annotated

import typer

from clausewalk.cli.options import ApiBase, CostLimit, Json, Judges, MaxConcurrency, NoCache


def command(
    pack: Annotated[
        str, typer.Argument(metavar="PACK", help="A built-in pack or a folder.", show_default=False)
    ],
    judge: Judges = None,
    record: Annotated[bool, typer.Option("--record", help="Write the pack's examples anew.")] = False,
    to_sheet: Annotated[
        Path | None, typer.Option("--to", metavar="FILE.csv", help="Only write the examples as a sheet.")
    ] = None,
    from_sheet: Annotated[
        Path | None, typer.Option("--from", metavar="FILE.csv", help="Record a person's verdicts on them.")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Let --to replace a file.")] = False,
    api_base: ApiBase = None,
    max_concurrency: MaxConcurrency = 8,
    cost_limit: CostLimit = None,
    no_cache: NoCache = False,
    as_json: Json = False,
) -> None:
    """Find what is unsound in a pack or, with a judge, untrue to its policy. Only errors fail it.

    \b
    Examples:
      gen check DIR                       after each edit
      gen check DIR --record              once a change to a rule is meant
      gen check DIR --judge MODEL         a model reads the cases blind
      gen check DIR --to examples.csv     fill in its verdict column, then:
      gen check DIR --from examples.csv
    """
    from clausewalk.api.check import check, examples_sheet
    from clausewalk.cli.pack_check import print_check
    from clausewalk.cli.terminal import print_json

    if to_sheet:
        sheet = examples_sheet(pack, out=to_sheet, overwrite=overwrite)
        if as_json:
            print_json({"sheet": str(sheet)})
        else:
            print(f"Wrote {sheet}. Fill in verdict (confirmed or rejected), and note.")
            print(f"Then: {shlex.join(['gen', 'check', pack, '--from', str(sheet)])}")
        return
    result = check(
        pack, judges=judge or (), record=record, sheet=from_sheet, api_base=api_base,
        max_concurrency=max_concurrency, cost_limit=cost_limit, cache=not no_cache,
    )  # fmt: skip
    if as_json:
        print_json(result.model_dump(mode="json"))
    else:
        print_check(result)
    if result.errors:
        raise typer.Exit(1)
