"""The gate's offline checks on one task. It takes none of the author's word."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.pack import Pack
from clausewalk.quality.checks import grading, grounding, idle, policy, replay, rows, teeth, unique
from clausewalk.quality.checks.subject import Subject
from clausewalk.quality.finding import Finding
from clausewalk.task.record import Task
from clausewalk.task.reward import Reward

# A check returns None where it does not apply. Later checks assume nothing of earlier ones.
CHECKS: dict[str, Callable[[Subject], Iterable[Finding] | None]] = {
    "rows": rows.check,
    "replay": replay.check,
    "policy": policy.check,
    "grounding": grounding.check,
    "unique": unique.check,
    "idle": idle.check,
    "teeth": teeth.check,
    "grading": grading.check,
}


@dataclass(frozen=True, slots=True)
class Inspection:
    """A check that neither `passed` nor has a finding did not apply.

    `violations` are those that the rules confirm, or None for a task without a case. `rows` are
    the task's or, of a shared database, those in play.
    """

    findings: list[Finding]
    passed: list[str]
    violations: list[ClauseId] | None
    rows: Database


def inspect(pack: Pack, task: Task, reward: Reward | None = None) -> Inspection:
    """`reward` is what the task's file tells the harness to score, if it came from one."""
    subject = Subject(pack, task, reward)
    findings: list[Finding] = []
    passed = []
    for name, check in CHECKS.items():
        result = check(subject)
        if result is None:
            continue
        found = list(result)
        findings += found
        if not found:
            passed.append(name)
        elif name == "rows" and subject.malformed:
            break  # a pack's rules and views are written for well-formed rows
    climbed = None if subject.malformed else subject.climbed
    return Inspection(findings, passed, climbed.violations if climbed else None, subject.in_play)
