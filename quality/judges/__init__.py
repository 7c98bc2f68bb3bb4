"""Models as judges of a task: two alignment scores, and the clauses that it violates."""

from clausewalk.quality.judges.alignment import judge_description, judge_policy
from clausewalk.quality.judges.panel import Panel
from clausewalk.quality.judges.violations import judge_violations

__all__ = ["Panel", "judge_description", "judge_policy", "judge_violations"]
