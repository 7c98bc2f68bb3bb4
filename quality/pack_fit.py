"""Whether a stored task's answer is still the one that a changed pack gives."""

from clausewalk.policies.core.pack import Pack
from clausewalk.quality import gold
from clausewalk.quality.checks.subject import Subject
from clausewalk.quality.gate import CHECKS, Inspection, guarded
from clausewalk.task.record import Task


def why_gold_differs(pack: Pack, task: Task) -> str | None:
    """Only the answer counts. A task that a stricter gate would now turn away is still graded rightly."""
    subject = Subject(pack, task.model_copy(update={"decisions": None}))
    reason = guarded(pack, lambda: _difference(subject))
    return reason.findings[0].detail if isinstance(reason, Inspection) else reason


def _difference(subject: Subject) -> str | None:
    for check in ("replay", "policy"):
        for finding in CHECKS[check](subject) or ():
            if finding.severity == "error":
                return finding.detail
    if subject.climbed and (due := gold.statements(subject.climbed)) != subject.task.statements:
        return f"The agent must state {subject.task.statements}, but the figures are now {due}."
    return None
