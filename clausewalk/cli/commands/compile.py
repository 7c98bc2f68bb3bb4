import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from clausewalk.cli.options import ApiBase, CostLimit, Json, Judges, MaxConcurrency, NoCache


def command(
    policy: Annotated[
        Path, typer.Argument(metavar="POLICY", help="Markdown, text, HTML, DOCX or PDF.", show_default=False)
    ],
    model: Annotated[
        str,
        typer.Option(
            "--model", metavar="MODEL", help="The LiteLLM model that writes the pack.", show_default=False
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.", show_default=False)],
    judge: Judges = None,
    tools: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your agent's tools: OpenAI function schemas or an MCP list."),
    ] = None,
    db: Annotated[
        Path | None, typer.Option(metavar="FILE|DIR", help="Sample rows: JSON, TOML, or CSV tables.")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the pack in that folder.")] = False,
    api_base: ApiBase = None,
    max_concurrency: MaxConcurrency = 8,
    cost_limit: CostLimit = None,
    no_cache: NoCache = False,
    as_json: Json = False,
) -> None:
    """Have a model turn a policy document into a checked data pack, whose tasks then cost nothing.

    \b
    Examples:
      gen compile refunds.md --model openai/gpt-4.1 --judge openai/o3 --out refunds
      gen compile refunds.pdf --model MODEL --tools tools.json --db db.json --out refunds
      gen --domain ./refunds --n 100
    """
    from clausewalk.api.compile import compile
    from clausewalk.cli.pack_check import print_check, print_list
    from clausewalk.cli.progress import progress_bar
    from clausewalk.cli.terminal import print_json
    from clausewalk.generator.compiler.folder import DRAFT, NOTES

    with progress_bar() as progress:
        result = compile(
            policy, model=model, out=out, judges=judge or (), tools=tools, db=db, overwrite=overwrite,
            api_base=api_base, max_concurrency=max_concurrency, cost_limit=cost_limit, cache=not no_cache,
            progress=progress,
        )  # fmt: skip
    if as_json:
        print_json(result.model_dump(mode="json"))
    else:
        print_list("Tools left out or altered", map(": ".join, result.unmodelled_tools.items()))
        print_check(result)
    if not result.passed:
        draft = (
            f" The last draft is {out / DRAFT}: mend it, rename it pack.toml and run gen check."
            if (out / DRAFT).exists()
            else ""
        )
        print(f"No pack passed.{draft}", file=sys.stderr)
        raise typer.Exit(1)
    if not as_json:
        print(
            f"Read {out / NOTES}, which lists the {len(result.without_rule)} sentences that became no rule."
        )
        print(f"Then: gen --domain {shlex.quote(str(out) if len(out.parts) > 1 else f'./{out}')} --n 100")
