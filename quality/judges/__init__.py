"""Models as judges of a task: two alignment scores, and the clauses that it violates."""

from quality.judges.alignment import FAILURES, Alignment, Failure, judge_description, judge_policy
from quality.judges.panel import Panel, PanelScore, PanelViolations
from quality.judges.violations import Violation, judge_violations

__all__ = [
    "FAILURES",
    "Alignment",
    "Failure",
    "Panel",
    "PanelScore",
    "PanelViolations",
    "Violation",
    "judge_description",
    "judge_policy",
    "judge_violations",
]
