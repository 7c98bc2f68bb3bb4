"""A person's verdicts on the tasks of a run. A review runs no code of the pack."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from clausewalk.generator.manifest import TaskVerdict
from clausewalk.generator.publish import Publish
from clausewalk.generator.store import Store, open_locked
from clausewalk.plumbing.errors import InputError
from clausewalk.quality.metrics import Summary
from clausewalk.task.record import Task

Status = Literal["confirmed", "rejected", "open"]
# The judges' scale, so that `gen calibrate` can set the two side by side.
LOWEST, HIGHEST = 1, 10
STATUS_WORDS: dict[str, Status] = {
    **dict.fromkeys(("confirmed", "confirm", "c"), "confirmed"),
    **dict.fromkeys(("rejected", "reject", "r"), "rejected"),
    **dict.fromkeys(("open", "o"), "open"),
}


class Review:
    """The verdicts on a run as they stand. `recorded` counts those that this review added."""

    summary: Summary  # the run's figures, set when `reviewing` ends

    def __init__(self, store: Store) -> None:
        self.store = store
        self.recorded = 0
        self.rejected_now = False
        self._quotes = {clause.id: clause.text for clause in store.clauses}
        self._standing: dict[str, TaskVerdict] = {}
        for verdict in store.verdicts():
            self._standing[verdict.task] = self._after(verdict)

    def standing(self, task: str) -> TaskVerdict:
        """The task's latest status, score and note, each from the last verdict that gave one."""
        return self._standing.get(task) or TaskVerdict(task=task)

    def awaits(self, task: str) -> bool:
        standing = self.standing(task)
        return standing.status == "open" or (standing.status is None and standing.score is None)

    def tasks(self) -> Iterator[Task]:
        """Rejected tasks too, so that a person can think again; not those that a policy edit set aside."""
        return (task for task in self.store.all_tasks() if self.standing(task.id).status != "set-aside")

    def named(self, names: Sequence[str]) -> list[Task]:
        """The tasks with these ids or numbers."""
        tasks = [self.store.task(name) for name in names]
        for task in tasks:
            if self.standing(task.id).status == "set-aside":
                raise InputError(f"{task.id} was set aside when its policy was edited. Review another task.")
        return tasks

    def withdrawal(self, task: str) -> str | None:
        """A sentence on why this task has left the benchmark, if it has."""
        standing = self.standing(task)
        how = {"rejected": "rejected in review", "set-aside": "set aside after a policy edit"}
        if standing.status not in how:
            return None
        return f"{task} was {how[standing.status]}, and is in no export. {standing.note}".strip()

    def quoted(self, task: Task) -> str:
        """The clauses that the task violates, in the policy's words, one a line."""
        return "\n".join(f"{clause}: {self._quotes.get(clause, '')}" for clause in task.violations)

    def record(self, verdict: TaskVerdict) -> None:
        """On disk when this returns. A verdict that changes nothing is not stored."""
        if (after := self._after(verdict)) != self.standing(verdict.task):
            self.store.append(verdict)
            self._standing[verdict.task] = after
            self.recorded += 1
            self.rejected_now |= verdict.status == "rejected"

    def counts(self, held: int) -> dict[str, int]:
        """`held` is the number of tasks in the benchmark, which has no rejected one."""
        statuses = Counter(verdict.status for verdict in self._standing.values())
        kept = [task for task, each in self._standing.items() if each.status not in ("rejected", "set-aside")]
        return {
            "recorded": self.recorded,
            "confirmed": statuses["confirmed"],
            "rejected": statuses["rejected"],
            "scored": sum(verdict.score is not None for verdict in self._standing.values()),
            "waiting": held - sum(not self.awaits(task) for task in kept),
        }

    def _after(self, verdict: TaskVerdict) -> TaskVerdict:
        given = {name: value for name, value in verdict if value not in (None, "")}
        return self.standing(verdict.task).model_copy(update=given)


@contextmanager
def reviewing(path: Path, publish: Publish) -> Iterator[Review]:
    """Hold the run for a review, and rebuild its exports at the end, however that comes.

    A review without a verdict rebuilds them too, since an earlier one may have been killed first.
    """
    with open_locked(path) as store:
        review, finished = Review(store), False
        try:
            yield review
            finished = True
        finally:
            if finished or review.recorded:
                review.summary = publish(store)
