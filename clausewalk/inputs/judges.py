"""Opening the judges that a command names."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from clausewalk.llm.models import Models
from clausewalk.llm.options import ModelOptions
from clausewalk.quality.judges import Panel


@contextmanager
def open_judges(names: Sequence[str], options: ModelOptions) -> Iterator[tuple[Models | None, Panel | None]]:
    """The judges as a panel. Without any, no key file is read and no cache is made."""
    if not names:
        yield None, None
        return
    with Models(options) as models:
        yield models, Panel([models.model(name) for name in names])
