"""A run's tasks, as a harness needs them."""

from collections.abc import Iterator
from pathlib import Path

from clausewalk.generator.run_pack import fitting_pack
from clausewalk.generator.store import Store
from clausewalk.plumbing.errors import InputError, suggestion
from clausewalk.plumbing.paths import PathLike
from clausewalk.quality.episode import Episode
from clausewalk.task.identity import split_of
from clausewalk.task.record import Task

SPLITS = ("base", "train", "test", "easy", "medium", "hard")


class RunTasks:
    """`domain` is a pack to use in place of the recorded one."""

    def __init__(self, path: PathLike, domain: PathLike | None = None) -> None:
        self.path = Path(path)
        self._store = Store(self.path)
        self.pack = fitting_pack(self._store, domain)

    def tasks(self, split: str = "base") -> Iterator[Task]:
        """The tasks of one of the exports' splits. It is an error if there is none."""
        if split not in SPLITS:
            raise InputError(
                f'No split is named "{split}". Give one of {", ".join(SPLITS)}.' + suggestion(split, SPLITS)
            )
        found = False
        for task in self._store.tasks():
            if task.actions is None:
                raise InputError(
                    f"{self.path}: its tasks have no gold actions, so only a judge can grade them. Run them "
                    "with its run_tau2.py, or make a pack of the policy with `gen compile`."
                )
            if split in ("base", task.difficulty) or split == split_of(task):
                found = True
                yield task
        if not found:
            raise InputError(f"{self.path} has no task in the split {split}. Give another, or generate more.")

    def episode(self, task_id: str) -> Episode:
        return Episode(self.pack, self._store.task(task_id))
