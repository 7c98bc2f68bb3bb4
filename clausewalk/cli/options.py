"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from clausewalk.plumbing.errors import InputError

RunFolder = Annotated[
    Path, typer.Argument(metavar="RUN", help="A folder that gen wrote.", show_default=False)
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object, and nothing else, on stdout.")]
OtherPack = Annotated[
    str | None,
    typer.Option("--domain", metavar="NAME|DIR", help="Use this pack in place of the recorded one."),
]
TermValues = Annotated[
    list[str] | None,
    typer.Option("--term", metavar="NAME=VALUE", help="Set one of the policy's terms. May repeat."),
]
RandomTerms = Annotated[bool, typer.Option("--random-terms", help="Draw the policy's terms from the seed.")]

Judges = Annotated[
    list[str] | None, typer.Option("--judge", metavar="MODEL", help="A LiteLLM model. Repeat it for a panel.")
]
ApiBase = Annotated[
    str | None, typer.Option(metavar="URL", help="The address of an OpenAI-compatible server.")
]
MaxConcurrency = Annotated[int, typer.Option(help="Model calls in flight at once.")]
CostLimit = Annotated[float | None, typer.Option(metavar="USD", help="Stop, resumably, at this cost.")]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither read nor keep model replies on disk.")]


def named_terms(options: list[str] | None) -> dict[str, str]:
    terms: dict[str, str] = {}
    for option in options or ():
        name, equals, value = (part.strip() for part in option.partition("="))
        if not equals:
            raise InputError(f'--term takes NAME=VALUE, not "{option}".')
        if terms.setdefault(name, value) != value:
            raise InputError(f"--term gives {name} two values. Keep one.")
    return terms
