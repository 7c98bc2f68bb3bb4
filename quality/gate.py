"""The gate's offline checks on one task. It takes none of the author's word."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from clausewalk.plumbing.errors import PackError
from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.pack import Pack
from clausewalk.quality.checks import grading, grounding, idle, policy, replay, rows, teeth, unique
from clausewalk.quality.checks.subject import Subject
from clausewalk.quality.finding import Finding
from clausewalk.task.record import Task
from clausewalk.task.reward import Reward

T = TypeVar("T")
# A check returns None where it does not apply. Later checks assume nothing of earlier ones.
Check = Callable[[Subject], Iterable[Finding] | None]

CHECKS: dict[str, Check] = {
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

    `violations` are those of the case, climbed afresh, or None for a task without one. `rows` are
    the task's or, of a shared database, those in play. `error` is what `guarded` caught.
    """

    findings: list[Finding]
    passed: list[str]
    violations: list[ClauseId] | None
    rows: Database
    error: Exception | None = None


def inspect(pack: Pack, task: Task, reward: Reward | None = None) -> Inspection:
    """`reward` is what the task's file tells the harness to score, if it came from one."""
    return run_checks(Subject(pack, task, reward), CHECKS)


def run_checks(subject: Subject, checks: Mapping[str, Check]) -> Inspection:
    findings: list[Finding] = []
    passed = []
    for name, check in checks.items():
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


def guarded(pack: Pack, work: Callable[[], T]) -> T | Inspection:
    """The result of work on one task or, where a damaged task makes it raise, an inspection that says so.

    A pack's code trusts its rows, and a stored case may name views or arguments that the pack never had.
    A caller that knows the task to be sound raises a caught `PackError` again: the fault is the pack's.
    """
    try:
        return work()
    except (PackError, LookupError, TypeError, ValueError, AttributeError) as error:
        cause = str(error) if isinstance(error, PackError) else f"{type(error).__name__}: {error}"
        finding = Finding(check="replay", detail=f"The {pack.name} pack cannot check this task. {cause}")
        return Inspection([finding], [], None, {}, error)
