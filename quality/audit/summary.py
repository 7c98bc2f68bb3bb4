"""An audit of a task set: its figures and findings, gathered one task at a time."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from clausewalk.plumbing.threads import map_in_threads
from clausewalk.policies.core.clause import Clause, uncovered_text
from clausewalk.policies.core.pack import Pack
from clausewalk.quality.audit.judged import TaskJudges
from clausewalk.quality.audit.offline import Audited, check_all
from clausewalk.quality.finding import Finding
from clausewalk.quality.gate import CHECKS
from clausewalk.quality.guessing import Guessing, GuessMeter
from clausewalk.quality.judges import Panel
from clausewalk.quality.judges.alignment import FAILURES, Failure
from clausewalk.quality.metrics import METHODS, Meter, Summary
from clausewalk.quality.task_set import TaskSet
from clausewalk.task.record import Task


class TaskFinding(Finding):
    task: str


class AuditSummary(Summary):
    """`checks` says for each check in how many tasks it `passed`, `failed` or did `not_apply`.

    `replayed` counts the tasks whose gold was run, and is None without a pack that has tools;
    `replayed_calls` counts the calls in those golds.
    `failures` lists the tasks with a low policy score under their kind of failure; None without a judge.
    `guessing` is None for tasks that store no decisions.
    """

    findings: list[TaskFinding]
    replayed: int | None
    replayed_calls: int
    errors: int
    warnings: int
    checks: dict[str, dict[str, int]]
    failures: dict[Failure, list[str]] | None
    guessing: Guessing | None

    def shortfall(self, min_coverage: float | None) -> str | None:
        reasons = []
        if wrong := {each.task for each in self.findings if each.severity == "error"}:
            reasons.append(f"errors in {len(wrong)} of {self.tasks} tasks")
        # An empty gold replays under any pack, and shows nothing about the rest.
        if self.replayed is not None and self.replayed < self.tasks and not self.replayed_calls:
            reasons.append(f"no gold call of its {self.tasks} tasks could be replayed")
        if min_coverage and self.coverage is None:
            reasons.append("--min-coverage needs the violations, which for tasks without cases take --judge")
        elif min_coverage and self.coverage is not None and self.coverage < min_coverage:
            reasons.append(f"coverage is {self.coverage:g}, below {min_coverage:g}")
        return f"The audit failed: {'; '.join(reasons)}." if reasons else None


def audit_tasks(
    found: TaskSet,
    panel: Panel | None,
    workers: int,
    on_task: Callable[[Task, list[Finding]], None],
    progress: Callable[[str], None] | None = None,
) -> AuditSummary:
    """Check each task and, with a panel, judge it. `on_task` is given each task with its findings."""
    audited = check_all(found.pack, found.entries())
    if panel:
        audited = map_in_threads(TaskJudges(panel, found.policy, found.clauses).judge, audited, workers)
    meter = AuditMeter(found.clauses, found.k, judged=bool(panel))
    for number, each in enumerate(audited, 1):
        meter.add(each)
        on_task(each.task, each.findings)
        if progress:
            progress(f"{number} tasks checked")
    summary = meter.summary()
    summary.terms = dict(found.pack.terms)
    if not found.pack.tools:
        summary.replayed = None
    summary.methods["checks"] = _depth(found.pack, summary)
    summary.uncovered_text = uncovered_text(found.clause_text, found.clauses)
    return summary


def _depth(pack: Pack, summary: AuditSummary) -> str:
    share = f"{summary.replayed or 0} of {summary.tasks} tasks"
    if not pack.tools:
        return f"The gold was not replayed, for want of a pack with tools: {share} replayed."
    means = "tools and rules" if pack.domain.rules else "tools"
    return f"{share} had their gold replayed with the {pack.name} pack's {means}."


class AuditMeter:
    def __init__(self, clauses: Sequence[Clause], k: int, *, judged: bool) -> None:
        self._all, self._counted = Meter(clauses, k), Meter(clauses, k)
        self._guessing = GuessMeter()
        self._findings: list[TaskFinding] = []
        self._failed: Counter[str] = Counter()
        self._replayed = self._replayed_calls = 0
        self._sources: set[str] = set()
        self._failures: dict[Failure, list[str]] | None = {kind: [] for kind in FAILURES} if judged else None

    def add(self, audited: Audited) -> None:
        task = audited.task
        self._all.add(task)
        if audited.replayed:
            self._replayed += 1
            self._replayed_calls += len(task.actions or ())
        self._guessing.add(task)
        if audited.counted:
            self._counted.add(task)
            self._sources.add(self._source(audited))
        self._findings += [TaskFinding(task=task.id, **dict(each)) for each in audited.findings]
        self._failed.update({each.check for each in audited.findings} - {*task.passed})
        if self._failures is not None and audited.failure:
            self._failures[audited.failure].append(task.id)

    def _source(self, audited: Audited) -> str:
        if audited.task.case:
            return METHODS["rules"]
        if audited.task.assurance is None:
            return "a model judge, shown the clauses and the description"
        return METHODS["judge"] + (", when the task was made" if self._failures is None else "")

    def summary(self) -> AuditSummary:
        """Violations are averaged over the tasks in which they are known, and are None if in none."""
        whole, counted = self._all.summary(), self._counted.summary()
        methods = {name: text for name, text in whole.methods.items() if name != "violations"}
        if counted.tasks:
            part = f" (in {counted.tasks} of {whole.tasks} tasks)" if counted.tasks < whole.tasks else ""
            methods["violations"] = "; or ".join(sorted(self._sources)) + part
        if "alignment" in methods and self._failures is None:
            methods["alignment"] += ", given when the tasks were made"
        per_task = "violations_per_task", "derived_per_task", "declared_per_task"
        names = *per_task, "coverage", "clauses", "uncovered"
        figures: dict[str, Any] = {name: getattr(counted, name) if counted.tasks else None for name in names}
        figures |= {"by_shows": counted.by_shows if counted.tasks else {}, "methods": methods}
        errors = sum(each.severity == "error" for each in self._findings)
        return AuditSummary(
            **dict(whole) | figures,
            findings=self._findings,
            replayed=self._replayed,
            replayed_calls=self._replayed_calls,
            errors=errors,
            warnings=len(self._findings) - errors,
            checks={name: self._outcomes(name, whole) for name in (*CHECKS, "duplicate")},
            failures=self._failures,
            guessing=self._guessing.summary(),
        )

    def _outcomes(self, check: str, whole: Summary) -> dict[str, int]:
        passed, failed = whole.checks_passed.get(check, 0), self._failed[check]
        return {"passed": passed, "failed": failed, "not_apply": whole.tasks - passed - failed}
