"""A finished set of tasks, opened for an audit or a calibration."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from clausewalk.formats.task_files import TaskEntry
from clausewalk.policies.core.clause import Clause
from clausewalk.policies.core.pack import Pack


@dataclass(frozen=True)
class TaskSet:
    """`path` is a run's folder or a tasks file, and `pack` checks the tasks.

    Judges go by `policy`, and violations are counted by `clauses`, which quote `clause_text`: a
    pack words its own.
    """

    path: Path
    entries: Callable[[], Iterator[TaskEntry]]
    pack: Pack
    policy: str
    clauses: Sequence[Clause]
    clause_text: str
    k: int
