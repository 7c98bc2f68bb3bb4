"""Which of a run's tasks hold under an edited pack: some are set aside, and some come back."""

from dataclasses import dataclass, field
from functools import cache

from clausewalk.generator.authoring import Authoring
from clausewalk.generator.candidate import gate
from clausewalk.generator.manifest import Edition, TaskVerdict
from clausewalk.generator.split.revise import changed_clauses
from clausewalk.generator.store import Store
from clausewalk.plumbing.threads import map_in_threads
from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.pack import Pack
from clausewalk.task.identity import case_key, text_key
from clausewalk.task.record import Task

RELIED = "It relied on"


@dataclass(frozen=True)
class Changes:
    leaving: list[TaskVerdict] = field(default_factory=list)
    returning: list[TaskVerdict] = field(default_factory=list)


def recheck(store: Store, pack: Pack, authoring: Authoring) -> Changes:
    """The verdicts to record. Rejected tasks are checked too, since a review can bring them back."""
    aside = {verdict.task: verdict for verdict in store.verdicts() if verdict.status == "set-aside"}
    judge, repeats = _Judge(store, pack, authoring), _Repeats()
    changes, edition = Changes(), None

    def judged(task: Task) -> tuple[Task, str | None]:
        return task, judge.objection(task, aside.get(task.id))

    rejected = {task for task, status in store.statuses().items() if status == "rejected"}
    for task, why in map_in_threads(judged, store.all_tasks(), authoring.workers):
        if not why and task.id not in rejected:
            why = repeats.objection(task, returning=task.id in aside)
        if why and task.id not in aside:
            edition = edition or store.save_edition(judge.stored)
            changes.leaving.append(
                TaskVerdict(task=task.id, status="set-aside", note=why, held_under=edition)
            )
        elif not why and task.id in aside:
            changes.returning.append(TaskVerdict(task=task.id, status="restored"))
    return changes


class _Judge:
    """Judges a task as if the policy went straight from the edition that it last held under to the pack's."""

    def __init__(self, store: Store, pack: Pack, authoring: Authoring) -> None:
        self._store, self._pack, self._authoring = store, pack, authoring
        self.stored = Edition(policy=store.policy, clauses=store.clauses)
        self._edits_since = cache(self._compare)

    def objection(self, task: Task, set_aside: TaskVerdict | None) -> str | None:
        # Format 1 kept no editions, so there only the rules can clear a task, and only of their own charge.
        if set_aside and not set_aside.held_under and (not task.case or set_aside.note.startswith(RELIED)):
            return set_aside.note or "It was set aside."
        edited, reworded = self._edits_since(set_aside.held_under if set_aside else None)
        # A task relies on the clauses that it violates, but its permitted work may rely on any other.
        if relied := [clause for clause in task.violations if clause in edited]:
            return f"{RELIED} {', '.join(relied)}."
        again = task.model_copy()
        findings = gate(self._pack, again) or (self._authoring.rejudge(self._pack, task) if reworded else [])
        if findings:
            return f"Under the edited policy: {findings[0].detail}"
        if task.case and again.violations != task.violations:
            return "Its violations have changed."
        return None

    def _compare(self, edition: str | None) -> tuple[set[ClauseId], bool]:
        """The clauses that were changed or removed since then, and whether any of the text was."""
        then, now = self._store.edition(edition) if edition else self.stored, self._pack
        changed = changed_clauses(then.policy, then.clauses, now.policy, now.clauses)
        removed = [clause.id for clause in then.clauses if clause.id not in now.clause]
        return {*changed, *removed}, then.policy != now.policy


class _Repeats:
    """While a task was set aside, its case may have been written again. The earlier of the two stays."""

    def __init__(self) -> None:
        self._held: set[int] = set()
        self._returned: set[int] = set()

    def objection(self, task: Task, *, returning: bool) -> str | None:
        keys = {case_key(task), text_key(task)}
        if keys & (self._held if returning else self._returned):
            return "It repeats an earlier task that holds again."
        self._held |= keys
        if returning:
            self._returned |= keys
        return None
