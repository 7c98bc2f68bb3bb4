"""The gate's offline checks on one task. It takes none of the author's word."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from policies.core.clause import ClauseId
from policies.core.pack import Pack
from quality.checks import grounding, idle, policy, replay, rows, teeth, unique
from quality.checks.subject import Subject
from quality.finding import Finding
from quality.task import Task

# A check returns None where it does not apply. Later checks assume nothing of earlier ones.
CHECKS: dict[str, Callable[[Subject], Iterable[Finding] | None]] = {
    "rows": rows.check,
    "replay": replay.check,
    "policy": policy.check,
    "grounding": grounding.check,
    "unique": unique.check,
    "idle": idle.check,
    "teeth": teeth.check,
}


@dataclass(frozen=True, slots=True)
class Inspection:
    """A check that neither `passed` nor has a finding did not apply.

    `violations` are those that the rules confirm, or None for a task without a case.
    """

    findings: list[Finding]
    passed: list[str]
    violations: list[ClauseId] | None


def inspect(pack: Pack, task: Task) -> Inspection:
    subject = Subject(pack, task)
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
    sound = not subject.malformed and subject.climbed
    return Inspection(findings, passed, subject.climbed.violations if sound and subject.climbed else None)
