"""`gen` without a subcommand."""

from pathlib import Path
from typing import Annotated, cast

import typer

from clausewalk.cli.options import (
    ApiBase,
    CostLimit,
    Json,
    Judges,
    MaxConcurrency,
    NoCache,
    RandomTerms,
    TermValues,
    named_terms,
)
from clausewalk.plumbing.errors import InputError


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"clausewalk {version('clausewalk')}")
        raise typer.Exit


def command(
    context: typer.Context,
    domain: Annotated[
        str | None, typer.Option(metavar="NAME|DIR", help="A built-in pack or a folder.")
    ] = None,
    policy: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A policy document, in place of a pack. Needs --model."),
    ] = None,
    n: Annotated[
        int | None, typer.Option(help="How many tasks. Without it: until the coverage target.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same tasks.")] = 0,
    k: Annotated[int, typer.Option(help="A clause is covered once this many tasks violate it.")] = 3,
    coverage: Annotated[float, typer.Option(help="The share of clauses to cover.")] = 1.0,
    difficulty: Annotated[
        str, typer.Option(metavar="easy|mixed|hard", help="How much work a task is.")
    ] = "mixed",
    term: TermValues = None,
    random_terms: RandomTerms = False,
    like: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="RESULTS", help="Follow the mix of requests in these conversations. May repeat."
        ),
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Default: outputs/<domain>.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the run in that folder.")] = False,
    model: Annotated[
        str | None,
        typer.Option(
            "--model", metavar="MODEL", help="A LiteLLM model that writes the tasks, or rewords proved ones."
        ),
    ] = None,
    judge: Judges = None,
    min_score: Annotated[float, typer.Option(help="The lowest score, of 10, that the judges may give.")] = 8,
    db: Annotated[
        Path | None, typer.Option(metavar="FILE|DIR", help="Sample rows for the model: JSON, or CSV tables.")
    ] = None,
    api_base: ApiBase = None,
    max_concurrency: MaxConcurrency = 8,
    cost_limit: CostLimit = None,
    no_cache: NoCache = False,
    as_json: Json = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Turn a customer-service policy into a checked benchmark for conversational agents.

    \b
    Examples:
      gen --domain NAME --n 100       100 tasks from a built-in pack, offline
      gen show outputs/NAME 7         read one of them
      gen fill outputs/NAME --k 5     test every clause five times
      gen --policy refunds.md --model openai/gpt-4.1 --n 100
    """
    if context.invoked_subcommand:
        sources = map(context.get_parameter_source, context.params)
        if any(source and source.name == "COMMANDLINE" for source in sources):
            raise InputError(f"Options go after the command: gen {context.invoked_subcommand} … .")
        return
    from clausewalk.api.generation import generate
    from clausewalk.cli.progress import task_bar
    from clausewalk.cli.terminal import deliver
    from clausewalk.generator.manifest import Mix

    mix = cast(Mix, difficulty)  # `generate` checks it
    with task_bar(n=n, coverage=coverage) as progress:
        run = generate(
            domain, policy=policy, n=n, seed=seed, k=k, coverage=coverage, difficulty=mix, like=like or (),
            out=out, overwrite=overwrite, model=model, judges=judge or (), min_score=min_score, db=db,
            api_base=api_base, max_concurrency=max_concurrency, cost_limit=cost_limit, cache=not no_cache,
            terms=named_terms(term), random_terms=random_terms, progress=progress,
        )  # fmt: skip
    deliver(run, as_json, coverage)
