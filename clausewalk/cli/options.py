"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

RunFolder = Annotated[
    Path, typer.Argument(metavar="RUN", help="A folder that gen wrote.", show_default=False)
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object, and nothing else, on stdout.")]
OtherPack = Annotated[
    str | None,
    typer.Option("--domain", metavar="NAME|DIR", help="Use this pack in place of the recorded one."),
]
