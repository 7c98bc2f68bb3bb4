import shlex
from pathlib import Path
from typing import Annotated

import typer

from clausewalk.cli.options import ApiBase, CostLimit, Json, MaxConcurrency, NoCache


def command(
    policy: Annotated[
        Path, typer.Argument(metavar="POLICY", help="Markdown, text, HTML, DOCX or PDF.", show_default=False)
    ],
    model: Annotated[
        str | None,
        typer.Option("--model", metavar="MODEL", help="A LiteLLM model. Default: split by structure."),
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write a pack here, to edit.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the split in that folder.")] = False,
    api_base: ApiBase = None,
    max_concurrency: MaxConcurrency = 8,
    cost_limit: CostLimit = None,
    no_cache: NoCache = False,
    as_json: Json = False,
) -> None:
    """Split a policy into flows and clauses, to read and edit.

    \b
    Examples:
      gen split refunds.md
      gen split refunds.pdf --model openai/gpt-4.1 --out refunds
      gen --domain ./refunds --model openai/gpt-4.1 --n 100
    """
    from clausewalk.api.splitting import split
    from clausewalk.cli.progress import progress_bar
    from clausewalk.cli.terminal import console, print_json, print_usage
    from clausewalk.plumbing.text import printable

    with progress_bar():
        found = split(
            policy, model=model, out=out, overwrite=overwrite, api_base=api_base,
            max_concurrency=max_concurrency, cost_limit=cost_limit, cache=not no_cache,
        )  # fmt: skip
    if as_json:
        clauses = [clause.model_dump() | {"text": clause.text} for clause in found.clauses]
        print_json(vars(found) | {"clauses": clauses})
        return
    flows: dict[str, list[str]] = {}
    for clause in found.clauses:
        challenge = f" ({clause.kind}, challenge {clause.challenge})" if clause.kind else ""
        flows.setdefault(clause.flow, []).append(f"{clause.id}{challenge}: {clause.text}")
    sections = [
        *flows.items(),
        ("Text in no clause", found.uncovered_text),
        ("Dropped: the model's quotes that the policy lacks", found.dropped),
        ("Cut by structure, since the model's reply was unusable", found.by_structure),
    ]
    terminal = console()
    for title, lines in sections:
        if lines:
            terminal.print(title, style="bold")
            print("".join(f"  {printable(' '.join(line.split()))}\n" for line in lines))
    left_out = len(found.uncovered_text)
    print(f"Clauses: {len(found.clauses)}. Flows: {len(flows)}. Sentences in no clause: {left_out}.")
    print_usage(found.usage)
    if out is None:
        print("To edit them and generate from the result, add --out DIR.")
    else:
        # A bare name could be that of a built-in pack.
        folder = shlex.quote(str(out) if len(out.parts) > 1 else f"./{out}")
        then = f"gen --domain {folder} --model {shlex.quote(model or 'MODEL')}"
        print(f"Edit {out / 'clauses.toml'}, then: {then}")
