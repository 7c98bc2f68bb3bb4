"""The measures of a task set, gathered one task at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from pydantic import BaseModel

from clausewalk.policies.core.clause import SHOWS, Clause, ClauseId, Shows
from clausewalk.policies.core.tool import HAND_OVER
from clausewalk.quality.statistics import share
from clausewalk.task.record import Task

METHODS = {
    "rules": "each task's case: derived where a rule finds the breach, declared where only an ask names it",
    "judge": "a model judge, shown the clauses, the description and the rows",
}


class ShowsFigures(BaseModel):
    clauses: int
    violations_per_task: float | None
    derived_per_task: float | None = None
    declared_per_task: float | None = None
    coverage: float | None


class Summary(BaseModel):
    """The figures of a task set. None means not measured; `methods` says how the others were.

    Violations are told apart as derived or declared only if every task has a case.
    """

    tasks: int
    violations_per_task: float | None
    derived_per_task: float | None = None
    declared_per_task: float | None = None
    coverage: float | None
    k: int
    clauses: dict[ClauseId, int] | None
    uncovered: list[ClauseId] | None
    description_alignment: float | None
    policy_alignment: float | None
    rejected: dict[str, int] | None = None
    model_calls: int | None = 0
    by_shows: dict[Shows, ShowsFigures] = {}
    methods: dict[str, str] = {}
    assurance: dict[str, int] = {}
    difficulty: dict[str, int] = {}
    checks_passed: dict[str, int] = {}
    repaired: int = 0
    targets_confirmed: float | None = None
    requests_per_task: float | None = None
    writes_per_task: float | None = None
    tool_combinations: int | None = None
    search_or_sum: float | None = None
    devices: dict[str, int] = {}
    median_words: int | None = None
    terms: dict[str, Any] = {}
    given_up: dict[ClauseId, str] = {}
    uncovered_text: list[str] = []
    usage: dict[str, Any] | None = None

    def count_usage(self, usage: dict[str, dict[str, Any]]) -> None:
        """`usage` has each stage's calls, tokens and cost."""
        self.usage = usage
        self.model_calls = sum(stage.get("calls") or 0 for stage in usage.values())


class Meter:
    """Its memory does not grow with the number of tasks."""

    def __init__(self, clauses: Sequence[Clause], k: int) -> None:
        self._clauses, self._k = clauses, k
        self._violations = dict.fromkeys((clause.id for clause in clauses), 0)
        self._declared: Counter[ClauseId] = Counter()
        self._sums: Counter[str] = Counter()
        self._score_sums = {"description": 0.0, "policy": 0.0}
        self._scored: Counter[str] = Counter()
        self._kinds: dict[str, Counter[Any]] = {
            name: Counter() for name in ("assurance", "difficulty", "passed", "devices", "words", "tools")
        }

    def watch(self, tasks: Iterable[Task]) -> Iterator[Task]:
        """Measure tasks on their way to another reader, which saves parsing them twice."""
        for task in tasks:
            self.add(task)
            yield task

    def add(self, task: Task) -> None:
        sums, kinds = self._sums, self._kinds
        sums["tasks"] += 1
        sums["repaired"] += bool(task.repairs)
        sums["targets"] += len(task.targets)
        sums["confirmed"] += sum(target in task.violations for target in task.targets)
        for clause in task.violations:
            if clause in self._violations:
                self._violations[clause] += 1
        kinds["words"][len(task.scenario.text.split())] += 1
        kinds["passed"].update(task.passed)
        for name, kind in (("assurance", task.assurance), ("difficulty", task.difficulty)):
            if kind:
                kinds[name][kind] += 1
        for name in self._score_sums:
            if (score := getattr(task.alignment, name, None)) is not None:
                self._score_sums[name] += score
                self._scored[name] += 1
        if task.case:
            writes = sorted(call.name for call in task.actions or () if call.name != HAND_OVER)
            self._declared.update(task.case.declared.intersection(task.violations))
            sums["cases"] += 1
            sums["writes"] += len(writes)
            sums["requests"] += len(task.case.ladders)
            sums["search_or_sum"] += task.case.needs_search_or_sum
            kinds["tools"][tuple(writes)] += 1
            kinds["devices"].update(task.case.devices)

    def summary(self) -> Summary:
        sums, kinds = self._sums, self._kinds
        sources = {"rules": sums["cases"], "judge": sums["tasks"] - sums["cases"]}
        used = [METHODS[source] for source, tasks in sources.items() if tasks]
        methods = {"violations": "; or ".join(used)} if used else {}
        if self._scored:
            methods["alignment"] = "the mean of a model judge's scores, from 1 to 10"
        return Summary(
            tasks=sums["tasks"],
            **self._figures(self._clauses).model_dump(exclude={"clauses"}),
            k=self._k,
            clauses=self._violations,
            uncovered=[clause for clause, count in self._violations.items() if count < self._k],
            description_alignment=share(self._score_sums["description"], self._scored["description"]),
            policy_alignment=share(self._score_sums["policy"], self._scored["policy"]),
            by_shows={kind: self._figures([c for c in self._clauses if c.shows == kind]) for kind in SHOWS},
            methods=methods,
            assurance=dict(sorted(kinds["assurance"].items())),
            difficulty=dict(sorted(kinds["difficulty"].items())),
            checks_passed=dict(kinds["passed"]),
            repaired=sums["repaired"],
            targets_confirmed=share(sums["confirmed"], sums["targets"]),
            requests_per_task=share(sums["requests"], sums["cases"]),
            writes_per_task=share(sums["writes"], sums["cases"]),
            tool_combinations=len(kinds["tools"]) or None,
            search_or_sum=share(sums["search_or_sum"], sums["cases"]),
            devices=dict(sorted(kinds["devices"].items())),
            median_words=_median(kinds["words"]),
        )

    def _figures(self, clauses: Sequence[Clause]) -> ShowsFigures:
        counts = [self._violations[clause.id] for clause in clauses]
        tasks = self._sums["tasks"]
        declared = sum(self._declared[clause.id] for clause in clauses)
        told_apart = self._sums["cases"] == tasks
        return ShowsFigures(
            clauses=len(counts),
            violations_per_task=share(sum(counts), tasks),
            derived_per_task=share(sum(counts) - declared, tasks) if told_apart else None,
            declared_per_task=share(declared, tasks) if told_apart else None,
            coverage=share(sum(count >= self._k for count in counts), len(counts)),
        )


def _median(histogram: Mapping[int, int]) -> int | None:
    """The upper median."""
    below = sum(histogram.values()) // 2
    for value in sorted(histogram):
        below -= histogram[value]
        if below < 0:
            return value
    return None
