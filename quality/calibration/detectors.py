"""The members of the gate, each asked alone what it makes of a task."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from clausewalk.formats.task_files import TaskEntry
from clausewalk.quality.audit.judged import TaskJudges
from clausewalk.quality.audit.offline import check_all
from clausewalk.quality.calibration.sampled_task import SampledTask
from clausewalk.quality.judges.alignment import SOUND, rows_text
from clausewalk.quality.judges.panel import PanelScore
from clausewalk.task.record import Task
from clausewalk.task.reward import exported_reward

CHECKS, CHECKS_WITHOUT_CASES = "checks", "checks without cases"


@dataclass(frozen=True)
class Checks:
    """`blind` hides the case, which leaves the checks that an audit has for a task from elsewhere."""

    blind: bool = False
    _of_sound: dict[str, Counter[tuple[str, str]]] = field(default_factory=dict)

    def passes(self, sampled: SampledTask) -> bool:
        return not self._findings(sampled)

    def catches(self, sound: SampledTask, damaged: SampledTask) -> bool:
        """What they said of the sound task as well counts for nothing."""
        if sound.task.id not in self._of_sound:
            self._of_sound[sound.task.id] = self._findings(sound)
        return bool(self._findings(damaged) - self._of_sound[sound.task.id])

    def _findings(self, sampled: SampledTask) -> Counter[tuple[str, str]]:
        tasks = [sampled.earlier, sampled.task] if sampled.earlier else [sampled.task]
        *_, audited = check_all(sampled.pack, (self._entry(task, sampled) for task in tasks))
        # A label that no longer fits the damaged task is no catch.
        return Counter((each.check, each.severity) for each in audited.findings if each.check != "coverage")

    def _entry(self, task: Task, sampled: SampledTask) -> TaskEntry:
        if not self.blind:
            return TaskEntry(task, sampled.reward)
        bare = task.model_copy(update={"case": None, "assurance": None, "original": None})
        return TaskEntry(bare, sampled.reward or exported_reward(task))


@dataclass(frozen=True)
class Judge:
    """A panel of one. It never sees the gold, and is asked once about tasks that look the same to it."""

    judges: TaskJudges
    _scores: dict[tuple[str, str], float | None] = field(default_factory=dict)

    def description(self, task: Task) -> float | None:
        """None if there is no expected behaviour, or no usable reply."""
        return self._score(self.judges.description, task)

    def compliance(self, task: Task) -> float | None:
        return self._score(self.judges.compliance, task)

    def _score(self, measure: Callable[[Task], PanelScore | None], task: Task) -> float | None:
        rows = rows_text(task.rows) if task.assurance else ""
        key = measure.__name__, f"{task.scenario.text}{task.expected}{rows}"
        if key not in self._scores:
            result = measure(task)
            self._scores[key] = result.score if result else None
        return self._scores[key]

    def violations(self, task: Task) -> set[str] | None:
        found = self.judges.violations(task)
        return None if found.unusable else {each.clause for each in found.violations}

    def passes(self, sampled: SampledTask) -> bool:
        return all((score(sampled.task) or 0) >= SOUND for score in (self.description, self.compliance))

    def catches(self, sound: SampledTask, damaged: SampledTask) -> bool:
        """An unusable reply passes nothing, but neither has it noticed anything."""
        scores = (score(damaged.task) for score in (self.description, self.compliance))
        return self.passes(sound) and any(score is not None and score < SOUND for score in scores)


Detector = Checks | Judge
