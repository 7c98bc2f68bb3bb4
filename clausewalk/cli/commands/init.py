import shlex
from pathlib import Path
from typing import Annotated

import typer

from clausewalk.cli.options import Json


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.", show_default=False)],
    policy: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Start from this policy (Markdown, text, HTML, DOCX or PDF)."),
    ] = None,
    source: Annotated[
        str | None,
        typer.Option("--from", metavar="NAME", help="Copy this built-in pack instead of the starter."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Write a domain pack to start from: a small example, a built-in pack, or your policy and its clauses.

    \b
    Examples:
      gen init shop                      then: gen --domain ./shop --n 20
      gen init mine --from NAME          then: gen --domain ./mine --n 20
      gen init ours --policy terms.md    then: gen --domain ./ours --model MODEL --n 20
    """
    from clausewalk.api.init import init
    from clausewalk.cli.terminal import print_json

    path = init(folder, policy=policy, source=source)
    # A bare name could mean a built-in pack.
    reference = shlex.quote(str(path) if path.is_absolute() else f"./{path}")
    if as_json:
        print_json({"path": str(path)})
    elif policy is None:
        if source is None:
            print(f"Wrote a working pack to {path}. Its guide begins in {path / 'pack.py'}.")
        else:
            print(f"Copied the {source} pack to {path}. Your edits there change only the copy.")
        print(f"Try it: gen --domain {reference} --n 20")
    else:
        print(f"Wrote the policy and its clauses to {path}. Read and edit {path / 'clauses.toml'}.")
        print(f"A model can write tasks from it: gen --domain {reference} --model MODEL --n 20")
        print("To work without a model, add tools, rules and requests. `gen init example` shows how.")
