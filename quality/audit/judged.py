"""The four measures by a panel of judges, for finished tasks."""

from collections.abc import Sequence
from dataclasses import dataclass

from clausewalk.policies.core.clause import Clause
from clausewalk.quality.audit.offline import Audited
from clausewalk.quality.finding import Finding
from clausewalk.quality.judges.alignment import SOUND
from clausewalk.quality.judges.panel import Panel, PanelScore, PanelViolations
from clausewalk.quality.judges.shown import description_text
from clausewalk.task.record import Alignment, Task


@dataclass(frozen=True)
class TaskJudges:
    """Judges, with the policy that they go by. A task from elsewhere is judged as hand-written."""

    panel: Panel
    policy: str
    clauses: Sequence[Clause]

    def description(self, task: Task) -> PanelScore | None:
        return self.panel.description(
            description_text(task.scenario),
            task.expected,
            rows=task.rows,
            hand_written=task.assurance is None,
        )

    def compliance(self, task: Task) -> PanelScore | None:
        return self.panel.policy(
            self.policy,
            description_text(task.scenario),
            task.expected,
            rows=task.rows,
            hand_written=task.assurance is None,
            outcomes_only=task.case is not None,
        )

    def violations(self, task: Task) -> PanelViolations:
        rows = None if task.assurance is None else task.rows
        return self.panel.violations(
            self.clauses, description_text(task.scenario), rows=rows, policy=self.policy
        )

    def judge(self, audited: Audited) -> Audited:
        """Add scores and findings. Violations that a case settles are not asked of a judge."""
        task = audited.task
        description, compliance = self.description(task), self.compliance(task)
        task.alignment = Alignment(
            description=description.score if description else None,
            policy=compliance.score if compliance else None,
            reasons=[reason for each in (description, compliance) if each for reason in each.reasons],
        )
        for name, result in (("description", description), ("policy", compliance)):
            if result is None:
                continue
            if result.score is None:
                audited.findings.append(_unusable(f"{name} alignment", result))
            elif result.score < SOUND:
                audited.findings.append(
                    Finding(check=f"judge-{name}", detail=result.complaint, severity="warning")
                )
                audited.failure = result.failure or audited.failure
        if not (task.case and audited.counted):
            found = self.violations(task)
            audited.counted = not found.unusable
            confirmed = found.violations if audited.counted else ()
            task.violations = [each.clause for each in confirmed]
            task.alignment.evidence = {each.clause: each.evidence for each in confirmed}
            if found.unusable:
                audited.findings.append(_unusable("violations", found))
        return audited


def _unusable(measure: str, result: PanelScore | PanelViolations) -> Finding:
    causes = "; ".join(f"{name}: {cause}" for name, cause in result.unusable.items())
    return Finding(check="judge", detail=f"Not measured: its {measure}. {causes}", severity="warning")
