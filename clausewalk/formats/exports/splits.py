"""The named splits that every export has."""

from collections import defaultdict
from pathlib import Path

from clausewalk.plumbing.files import write_json
from clausewalk.task.identity import case_key
from clausewalk.task.record import Task

TEST_SHARE = 5  # one case in five


def train_or_test(task: Task) -> str:
    """The case alone decides, so no case is in both, even across runs. A twin goes with its source."""
    if task.split:
        return task.split
    return "train" if case_key(task) % TEST_SHARE else "test"


class Splits:
    def __init__(self) -> None:
        self._ids: dict[str, list[str]] = defaultdict(list, base=[], train=[], test=[])

    @property
    def tasks(self) -> int:
        return len(self._ids["base"])

    def add(self, task: Task) -> None:
        for split in ("base", train_or_test(task), task.difficulty):
            if split:
                self._ids[split].append(task.id)

    def write(self, folder: Path) -> None:
        write_json(folder / "split_tasks.json", self._ids)
