import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from clausewalk.cli.options import Json, OtherPack, RunFolder

# The rest are in export.json.
LEFT_OUT_SHOWN = 20


def command(
    run: RunFolder,
    out: Annotated[
        Path,
        typer.Option(metavar="DIR", help="A new or empty folder, or an earlier export.", show_default=False),
    ],
    format: Annotated[
        str, typer.Option(metavar="tau2|tau1|jsonl", help="τ²-bench, the first τ-bench, or a data set.")
    ] = "tau2",
    grade_talk: Annotated[
        bool, typer.Option("--grade-talk", help="Put the assertions into the reward. A model judges them.")
    ] = False,
    confirmed: Annotated[
        bool, typer.Option("--confirmed", help="Only the tasks that `gen review` confirmed.")
    ] = False,
    domain: OtherPack = None,
    as_json: Json = False,
) -> None:
    """Write a run's tasks for a harness, with a launcher, or as a Hugging Face data set.

    \b
    Examples:
      gen export RUN --format tau2 --out strict --grade-talk
      gen export RUN --format tau1 --out first
      gen export RUN --format jsonl --out dataset --confirmed
    """
    from clausewalk.api.export import export
    from clausewalk.cli.progress import progress_bar
    from clausewalk.cli.terminal import print_json

    kind: Any = format
    with progress_bar() as say:
        done = export(
            run, out=out, format=kind, grade_talk=grade_talk, confirmed=confirmed, domain=domain,
            progress=lambda read: say(f"{read} tasks"),
        )  # fmt: skip
    if as_json:
        print_json(asdict(done) | {"path": str(done.path)})
        return
    print(f"{done.tasks} tasks in {out}")
    if done.left_out:
        print(f"Left out: {len(done.left_out)}, all listed in {out / 'export.json'}")
        for name, reason in list(done.left_out.items())[:LEFT_OUT_SHOWN]:
            print(f"  {name}: {reason}")
    if done.without_gold:
        print(
            f"{done.without_gold} have no gold actions: running them takes a model to judge their assertions."
        )
    print(_next_step(out, format, judged=grade_talk or bool(done.without_gold)))


def _next_step(out: Path, format: str, *, judged: bool) -> str:
    if format == "jsonl":
        return f'Load it: datasets.load_dataset({str(out)!r}, split="base")'
    launcher = f"Run it: python {shlex.quote(str(out / f'run_{format}.py'))}"
    if format == "tau1":
        return f"{launcher} --model MODEL --model-provider NAME --user-model MODEL --user-model-provider NAME"
    judge = " --assertion-llm MODEL" if judged else ""
    return f"{launcher} --agent-llm MODEL --user-llm MODEL{judge}"
