"""Progress: a bar on a terminal, and nothing in a pipe."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from clausewalk.cli.terminal import console


@contextmanager
def progress_bar(words: str = "Reading") -> Iterator[Callable[..., None]]:
    """Yields `show(words, done, total)`. Until it is given a total, the bar pulses and has no estimate."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeRemainingColumn()
    with Progress(*columns, console=console(stderr=True), transient=True) as bar:
        job = bar.add_task(words, total=None)
        yield lambda now, done=None, total=None: bar.update(job, description=now, completed=done, total=total)


@contextmanager
def task_bar(
    *, n: int | None = None, more: int | None = None, coverage: float = 1.0
) -> Iterator[Callable[[int, float], None]]:
    """Counts up to `n` tasks, or to `more` than the run held, or else to the coverage."""
    held: int | None = None

    def advance(tasks: int, covered: float) -> None:
        nonlocal held
        if held is None:
            held = tasks - 1
        words = f"{tasks} tasks, coverage {covered:.2f}"
        if n:
            show(words, tasks, n)
        elif more:
            show(words, tasks - held, more)
        else:
            show(words, covered, coverage)

    with progress_bar("Preparing") as show:
        yield advance
