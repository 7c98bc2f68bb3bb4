"""One candidate, from brief to task or rejection: author, gate, and at most two repairs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from clausewalk.generator.coordinator import Brief
from clausewalk.generator.manifest import Candidate, Rejection
from clausewalk.plumbing.errors import PackError
from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.pack import Pack
from clausewalk.quality.finding import Finding
from clausewalk.quality.gate import guarded, inspect
from clausewalk.task.record import Task

MAX_REPAIRS = 2


@dataclass(frozen=True, slots=True)
class FailedAttempt:
    """The draft, if one was written, and what is wrong with it."""

    draft: Task | None
    findings: list[Finding]


class Author(Protocol):
    @property
    def unreachable(self) -> Mapping[ClauseId, str]:
        """The clauses that this author knows it cannot violate, each with the reason."""

    def write(self, brief: Brief, failures: Sequence[FailedAttempt]) -> Task | Finding:
        """A draft that mends the last failure, if any, or why none could be written. Must be thread-safe."""


# A further member of the gate, run only on drafts that pass the offline checks. It may fill in the draft.
JudgeCheck = Callable[[Task], list[Finding]]


def make_candidate(brief: Brief, pack: Pack, author: Author, judges: Sequence[JudgeCheck] = ()) -> Candidate:
    failures: list[FailedAttempt] = []
    while len(failures) <= MAX_REPAIRS:
        draft = author.write(brief, failures)
        if isinstance(draft, Finding):
            failures.append(FailedAttempt(None, [draft]))
        elif findings := gate(pack, draft, judges):
            failures.append(FailedAttempt(draft, findings))
        else:
            draft.repairs = len(failures)
            return draft
    return Rejection(
        index=brief.index, targets=brief.targets, findings=failures[-1].findings, repairs=MAX_REPAIRS
    )


def gate(pack: Pack, draft: Task, judges: Sequence[JudgeCheck] = ()) -> list[Finding]:
    """The findings on a draft. Its violations become those that the gate confirms, whatever it claimed."""
    inspection = guarded(pack, partial(inspect, pack, draft))
    error = inspection.error
    if isinstance(error, PackError):
        if draft.case:
            raise error  # a slip in a rule must stop the run, not reject or set aside every task
        # A pack's code is written for its own rows, and a model's may be anything.
        cause = error.__cause__ or error
        detail = f"The domain's code fails on these rows or actions ({type(cause).__name__}: {cause})."
        return [Finding(check="replay", detail=f"{detail} Follow the sample rows.")]
    if inspection.findings:
        return inspection.findings
    draft.violations, draft.passed = inspection.violations or [], inspection.passed
    for judge in judges:
        if findings := judge(draft):
            return findings
    return []
