import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from clausewalk.cli.options import Json, RunFolder
from clausewalk.plumbing.errors import InputError

if TYPE_CHECKING:
    from clausewalk.generator.review import Review


def command(
    run: RunFolder,
    tasks: Annotated[
        list[str] | None, typer.Argument(metavar="[TASK]...", help="Only these: ids, or their numbers.")
    ] = None,
    to_sheet: Annotated[
        Path | None, typer.Option("--to", metavar="FILE.csv", help="Write a sheet to fill in.")
    ] = None,
    from_sheet: Annotated[
        Path | None, typer.Option("--from", metavar="FILE.csv", help="Record the verdicts of a sheet.")
    ] = None,
    again: Annotated[bool, typer.Option("--all", help="Step through reviewed tasks too.")] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Let --to replace a file.")] = False,
    as_json: Json = False,
) -> None:
    """Confirm, reject or score tasks, in the terminal or in a spreadsheet.

    Rejected tasks leave the exports and the coverage, and gen fill replaces them.

    \b
    Examples:
      gen review RUN                      the tasks that await a verdict, one by one
      gen review RUN 7 12                 just these
      gen review RUN --to review.csv      fill in its verdict, score and note columns, then:
      gen review RUN --from review.csv
    """
    from clausewalk.api.review import open_review, review_sheet
    from clausewalk.cli.stepping import step_through
    from clausewalk.cli.terminal import print_json
    from clausewalk.generator.review_sheet import record_review_sheet

    if from_sheet and (to_sheet or tasks or again):
        raise InputError("--from records a whole sheet. Give it without --to, --all or tasks.")
    if to_sheet:
        sheet = review_sheet(run, out=to_sheet, tasks=tasks or (), overwrite=overwrite)
        if as_json:
            print_json({"sheet": str(sheet)})
        else:
            print(f"Wrote {sheet}. Fill in verdict (confirmed or rejected), score (1 to 10) or note.")
            print(f"Then: {shlex.join(['gen', 'review', str(run), '--from', str(sheet)])}")
        return
    with open_review(run) as review:
        if from_sheet:
            record_review_sheet(review, from_sheet)
        else:
            due = (task for task in review.tasks() if again or review.awaits(task.id))
            step_through(review, review.named(tasks or ()) or due, on_stderr=as_json)
    _report(review, as_json)


def _report(review: "Review", as_json: bool) -> None:
    from clausewalk.cli.terminal import figure, print_json

    summary, folder = review.summary, str(review.store.path)
    counts = review.counts(summary.tasks)
    if as_json:
        print_json(summary.model_dump() | {"run": folder, "review": counts})
        return
    print(
        "Verdicts recorded: {recorded}. In all: {confirmed} confirmed, {rejected} rejected, {scored} scored, "
        "{waiting} waiting.".format(**counts)
    )
    print(f"{summary.tasks} tasks in {folder}, coverage {figure(summary.coverage)} at K={summary.k}.")
    if review.rejected_now:
        print(f"To replace the rejected tasks: gen fill {shlex.quote(folder)}")
