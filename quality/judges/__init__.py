"""Models as judges of a task: two alignment scores, and the clauses that it violates."""

from clausewalk.quality.judges.alignment import FAILURES, Failure, Vote, judge_description, judge_policy
from clausewalk.quality.judges.panel import Panel, PanelScore, PanelViolations
from clausewalk.quality.judges.violations import Violation, judge_violations

__all__ = [
    "FAILURES",
    "Failure",
    "Panel",
    "PanelScore",
    "PanelViolations",
    "Violation",
    "Vote",
    "judge_description",
    "judge_policy",
    "judge_violations",
]
