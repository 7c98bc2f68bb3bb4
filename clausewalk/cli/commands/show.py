from typing import Annotated

import typer

from clausewalk.cli.options import Json, RunFolder


def command(
    run: RunFolder,
    task: Annotated[
        str | None, typer.Argument(metavar="[TASK]", help="An id, or the number that ends it.")
    ] = None,
    listing: Annotated[bool, typer.Option("--list", help="One line a task.")] = False,
    as_json: Json = False,
) -> None:
    """Print a run's summary, or one of its tasks.

    \b
    Examples:
      gen show RUN
      gen show RUN 7 --json
    """
    from clausewalk.api.run import open_run
    from clausewalk.cli.terminal import print_json, print_summary, print_task
    from clausewalk.generator.review import Review
    from clausewalk.generator.store import Store
    from clausewalk.plumbing.errors import notices

    opened = open_run(run)
    if task is not None:
        found = opened.task(task)
        if why := Review(Store(run)).withdrawal(found.id):
            notices.warning("%s", why)
        if as_json:
            print_json(found.model_dump(mode="json"))
        else:
            print_task(found)
    elif as_json:
        ids = {"ids": [each.id for each in opened.tasks()]} if listing else {}
        print_json(opened.summary.model_dump() | ids)
    elif listing:
        for each in opened.tasks():
            print(each.id, each.difficulty, *each.violations)
    else:
        print_summary(opened.summary, str(run))
