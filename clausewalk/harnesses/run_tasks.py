"""A run's tasks, as a harness needs them."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from clausewalk.generator.run_pack import check_fit, pack_of
from clausewalk.generator.store import Store
from clausewalk.plumbing.errors import InputError, suggestion
from clausewalk.plumbing.paths import PathLike
from clausewalk.quality.episode import Episode
from clausewalk.task.identity import split_of
from clausewalk.task.record import Task

SPLITS = ("base", "train", "test", "easy", "medium", "hard")
# Training starts one task many times over, and reading it costs more than playing it. These fill 30 MB.
KEPT_TASKS = 256


class RunTasks:
    """`domain` is a pack to use in place of the recorded one."""

    def __init__(self, path: PathLike, domain: PathLike | None = None) -> None:
        self.path = Path(path)
        self._store = Store(self.path)
        self._domain = domain
        self.pack = pack_of(self._store, domain)
        self._task = lru_cache(KEPT_TASKS)(self._read)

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
                check_fit(self._store, self.pack, [task], self._domain)
                found = True
                yield task
        if not found:
            raise InputError(f"{self.path} has no task in the split {split}. Give another, or generate more.")

    def episode(self, task_id: str) -> Episode:
        return Episode(self.pack, self._task(task_id))

    def _read(self, task_id: str) -> Task:
        task = self._store.task(task_id)
        check_fit(self._store, self.pack, [task], self._domain)
        return task
