"""Progress for work whose length is not known in advance."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.text import Text

from clausewalk.cli.terminal import console


@contextmanager
def status_line() -> Iterator[Callable[[str], None] | None]:
    """A spinner with the latest words on a terminal, and nothing in a pipe."""
    if not sys.stderr.isatty():
        yield None
        return
    with console(stderr=True).status("Reading") as status:
        yield lambda words: status.update(Text(words))
