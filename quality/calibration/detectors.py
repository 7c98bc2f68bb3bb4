"""The members of the gate, each asked alone what it makes of a task."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Protocol

from clausewalk.formats.task_files import TaskEntry
from clausewalk.quality.audit.judged import Bench
from clausewalk.quality.audit.offline import check_all
from clausewalk.quality.calibration.specimen import Specimen
from clausewalk.quality.judges import PanelScore
from clausewalk.quality.judges.alignment import SOUND, rows_text
from clausewalk.task.record import Task
from clausewalk.task.reward import exported_reward

CHECKS, CHECKS_WITHOUT_CASES = "checks", "checks without cases"


class Detector(Protocol):
    def passes(self, specimen: Specimen) -> bool: ...

    def catches(self, sound: Specimen, damaged: Specimen) -> bool:
        """Whether it objects to the damage: what it said of the sound task as well counts for nothing."""


@dataclass(frozen=True)
class Checks:
    """`blind` hides the case, which leaves the checks that an audit has for a task from elsewhere."""

    blind: bool = False
    _of_sound: dict[str, Counter[tuple[str, str]]] = field(default_factory=dict)

    def passes(self, specimen: Specimen) -> bool:
        return not self._findings(specimen)

    def catches(self, sound: Specimen, damaged: Specimen) -> bool:
        if sound.task.id not in self._of_sound:
            self._of_sound[sound.task.id] = self._findings(sound)
        return bool(self._findings(damaged) - self._of_sound[sound.task.id])

    def _findings(self, specimen: Specimen) -> Counter[tuple[str, str]]:
        tasks = [specimen.earlier, specimen.task] if specimen.earlier else [specimen.task]
        *_, audited = check_all(specimen.pack, (self._entry(task, specimen) for task in tasks))
        # A label that no longer fits the damaged task is no catch.
        return Counter((each.check, each.severity) for each in audited.findings if each.check != "coverage")

    def _entry(self, task: Task, specimen: Specimen) -> TaskEntry:
        if not self.blind:
            return TaskEntry(task, specimen.reward)
        bare = task.model_copy(update={"case": None, "assurance": None, "original": None})
        return TaskEntry(bare, specimen.reward or exported_reward(task))


@dataclass(frozen=True)
class Judge:
    """A bench of one. It never sees the gold, and is asked once about tasks that look the same to it."""

    bench: Bench
    _scores: dict[tuple[str, str], float | None] = field(default_factory=dict)

    def description(self, task: Task) -> float | None:
        """None if there is no expected behaviour, or no usable reply."""
        if (key := ("description", _shown(task))) not in self._scores:
            self._scores[key] = _score(self.bench.description(task))
        return self._scores[key]

    def compliance(self, task: Task) -> float | None:
        if (key := ("policy", _shown(task))) not in self._scores:
            self._scores[key] = _score(self.bench.compliance(task))
        return self._scores[key]

    def violations(self, task: Task) -> set[str] | None:
        found = self.bench.violations(task)
        return None if found.unusable else {each.clause for each in found.violations}

    def passes(self, specimen: Specimen) -> bool:
        return all((score(specimen.task) or 0) >= SOUND for score in (self.description, self.compliance))

    def catches(self, sound: Specimen, damaged: Specimen) -> bool:
        """An unusable reply passes nothing, but neither has it noticed anything."""
        scores = (score(damaged.task) for score in (self.description, self.compliance))
        return self.passes(sound) and any(score is not None and score < SOUND for score in scores)


def _shown(task: Task) -> str:
    return f"{task.scenario.text}{task.expected}{rows_text(task.rows) if task.assurance else ''}"


def _score(result: PanelScore | None) -> float | None:
    return result.score if result else None
