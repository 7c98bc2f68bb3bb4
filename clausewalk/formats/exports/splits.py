"""The named splits that every export has."""

from collections import defaultdict
from pathlib import Path

from clausewalk.plumbing.files import write_json
from clausewalk.task.identity import split_of
from clausewalk.task.record import Task


class Splits:
    def __init__(self) -> None:
        self._ids: dict[str, list[str]] = defaultdict(list, base=[], train=[], test=[])

    @property
    def tasks(self) -> int:
        return len(self._ids["base"])

    def add(self, task: Task) -> None:
        for split in ("base", split_of(task), task.difficulty):
            if split:
                self._ids[split].append(task.id)

    def write(self, folder: Path) -> None:
        write_json(folder / "split_tasks.json", self._ids)
