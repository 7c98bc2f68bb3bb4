import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from clausewalk.cli.commands.score import Baseline, MinPass, ReportFolder
from clausewalk.cli.options import ApiBase, Json, OtherPack, RunFolder
from clausewalk.plumbing.errors import ProviderError


def command(
    run: RunFolder,
    user_llm: Annotated[
        str, typer.Option(metavar="MODEL", help="The model that plays the customer.", show_default=False)
    ],
    agent_llm: Annotated[
        str | None, typer.Option(metavar="MODEL", help="The agent: a model, as Inspect names it.")
    ] = None,
    agent: Annotated[
        str | None, typer.Option(metavar="MODULE:NAME", help="The agent: your own Python function.")
    ] = None,
    trials: Annotated[int, typer.Option(help="Conversations on each task.")] = 1,
    split: Annotated[
        str, typer.Option(metavar="NAME", help="base (all tasks), train, test, easy, medium or hard.")
    ] = "base",
    n: Annotated[int | None, typer.Option("--n", help="Only the first tasks of the split.")] = None,
    api_base: ApiBase = None,
    max_concurrency: Annotated[int, typer.Option(help="Conversations at once.")] = 16,
    log: Annotated[
        Path | None, typer.Option(metavar="FILE.eval", help="Save the log here, and not in RUN/evals.")
    ] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Do not resume an unfinished evaluation.")] = False,
    domain: OtherPack = None,
    out: ReportFolder = None,
    min_pass: MinPass = None,
    baseline: Baseline = None,
    as_json: Json = False,
) -> None:
    """Run an agent against a simulated customer, and score it.

    \b
    Examples:
      gen eval RUN --user-llm openai/MODEL --agent-llm openai/MODEL --trials 4
      gen eval RUN --user-llm openai/MODEL --agent my_agent:reply --min-pass 0.8
    """
    from clausewalk.api.evaluate import evaluate
    from clausewalk.cli.progress import progress_bar
    from clausewalk.cli.scores import report_scores

    # What an agent prints must not mix with the scores.
    with progress_bar("Starting") as show, redirect_stdout(sys.stderr):
        scores = evaluate(
            run,
            user_llm=user_llm,
            agent_llm=agent_llm,
            agent=agent,
            trials=trials,
            split=split,
            n=n,
            api_base=api_base,
            max_concurrency=max_concurrency,
            log=log,
            fresh=fresh,
            domain=domain,
            out=out,
            min_pass=min_pass,
            baseline=baseline,
            progress=lambda done, total: show(f"{done} of {total} conversations", done, total),
        )
    evaluated = scores.agents[-1]
    print(f"Log: {evaluated.source}", file=sys.stderr)
    if evaluated.crashed:
        scores.warnings.append("Run the same command again to retry the conversations that crashed.")
    report_scores(scores, as_json=as_json)
    if evaluated.mostly_crashed:
        raise ProviderError("Too many conversations crashed for these scores to count.")
