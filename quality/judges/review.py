"""The judges as members of the gate. Each review returns its findings, and notes on the task what passed."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

from clausewalk.policies.core.pack import Pack
from clausewalk.quality.checks import coverage
from clausewalk.quality.finding import Finding
from clausewalk.quality.judges.panel import Panel, PanelScore
from clausewalk.quality.judges.rewording import changed_facts
from clausewalk.quality.judges.shown import description_text, tools_text
from clausewalk.task.record import Alignment, Task

REWORDING = "rewording"
# The check of a finding that is no fault of the task: a judge gave no usable reply.
UNJUDGED = "judge"


@dataclass(frozen=True)
class Judges:
    panel: Panel
    pack: Pack
    min_score: float

    def rewording(self, task: Task) -> list[Finding]:
        """Facts are compared letter for letter first, which costs nothing."""
        if task.original is None:
            return []
        changes = list(changed_facts(task, task.original))
        if not changes:
            changes, unusable = self.panel.rewording(task.original.text, task.scenario.text)
            if unusable:
                return _unjudged(unusable)
        if not changes:
            task.passed.append(REWORDING)
        return [Finding(check=REWORDING, detail=change) for change in changes]

    def violations(self, task: Task) -> list[Finding]:
        """Where no rules say what a task violates, the judges do. They are not told its targets."""
        if task.case:
            return []
        pack = self.pack
        found = self.panel.violations(
            pack.clauses, description_text(task.scenario), rows=task.rows, policy=pack.policy
        )
        if found.unusable:
            return _unjudged(found.unusable)
        task.violations = [each.clause for each in found.violations]
        task.alignment = Alignment(evidence={each.clause: each.evidence for each in found.violations})
        return [finding] if (finding := coverage.check(task.violations, ())) else []

    def alignment(self, task: Task) -> list[Finding]:
        """Both scores are asked for even if the first is low, so that one repair can mend both."""
        description = self.panel.description(description_text(task.scenario), _graded(task), rows=task.rows)
        compliance = self._compliance(task)
        findings = self._findings("description", description) + self._findings("policy", compliance)
        if description and compliance and not findings:
            task.alignment = Alignment(
                description=description.score,
                policy=compliance.score,
                reasons=[*description.reasons, *compliance.reasons],
                evidence=task.alignment.evidence if task.alignment else {},
            )
            task.passed += ["judge-description", "judge-policy"]
        return findings

    def policy(self, task: Task) -> list[Finding]:
        """Policy–expected alignment alone, for a task that was written under an earlier policy."""
        return self._findings("policy", self._compliance(task))

    def _compliance(self, task: Task) -> PanelScore | None:
        text, proved = description_text(task.scenario), task.case is not None
        tools = None if proved else tools_text(self.pack)
        return self.panel.policy(
            self.pack.policy, text, _graded(task), rows=task.rows, outcomes_only=proved, tools=tools
        )

    def _findings(self, measure: str, result: PanelScore | None) -> list[Finding]:
        if result is None:
            detail = "No behaviour is expected. Say what the agent should do."
        elif result.unusable:
            return _unjudged(result.unusable)
        elif result.passes(self.min_score):
            return []
        else:
            detail = result.complaint
        return [Finding(check=f"judge-{measure}", detail=detail)]


def _graded(task: Task) -> list[str]:
    """All that an agent is held to. A model's gold may say otherwise than its prose, so judges see both."""
    calls = () if task.case else task.actions or ()
    gold = (f"The agent calls {call.name} {json.dumps(call.arguments, ensure_ascii=False)}" for call in calls)
    return [*task.expected, *gold]


def _unjudged(unusable: Mapping[str, str]) -> list[Finding]:
    return [Finding(check=UNJUDGED, detail=cause) for cause in unusable.values()]
