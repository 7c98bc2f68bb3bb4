"""What the report keeps of the tasks as they stream past. Its memory does not grow with their number."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from markupsafe import Markup

from clausewalk.plumbing.files import MIB
from clausewalk.policies.core.ask import Ladder
from clausewalk.policies.core.clause import Clause
from clausewalk.quality.finding import Finding
from clausewalk.report.page import embedded
from clausewalk.task.record import Task

# Rows are most of a task's size, and a browser should open the page at once.
MAX_TASKS_WITH_ROWS, MAX_ROW_BYTES = 1000, 32 * MIB
# More rows than this are a shared database, which nobody reads task by task.
MAX_ROWS_OF_A_TASK = 300
# About 6 MB of descriptions. `gen show` reads any other task.
MAX_LISTED = 2000
_ERROR, _WARNING, _CLEAN = range(3)
_ANSWER = "expected", "actions", "statements", "hands_over"
_ASK = "words", "act", "point", "calls", "claims", "withdrawn"
_STANDING = (
    "assurance",
    "violations",
    "alignment",
    "passed",
    "varied_from",
    "index",
    "decisions",
    "twin_of",
    "contrast",
)


class Listing:
    """Past `MAX_LISTED` tasks it keeps those with errors first, then those with warnings, then the earliest.

    `reviews` maps a task's id to a person's word on it. `reached` holds, for 1 and for `k`, the number of
    tasks at which each clause had been violated that often.
    """

    def __init__(self, clauses: Sequence[Clause], k: int, reviews: Mapping[str, str] | None = None) -> None:
        self.clauses, self.k = clauses, k
        self.total = 0
        self.reached: dict[int, list[int]] = {1: [], k: []}
        self.flagged: Counter[tuple[str, str]] = Counter()  # tasks, by check and severity
        self.worst: Counter[str] = Counter()  # tasks, by their gravest finding
        self.facets: dict[str, set[str]] = {name: set() for name in ("clause", "difficulty", "tool", "mark")}
        self.kept: Counter[str] = Counter()  # tasks, by the clauses that they stay just within
        self.has_decisions = False
        self.rows_dropped = False
        self._tool_sets: Counter[frozenset[str]] = Counter()
        self._reviews = reviews or {}
        self._counts = dict.fromkeys((clause.id for clause in clauses), 0)
        self._listed: tuple[list[tuple[int, Markup]], ...] = [], [], []
        self._rows: dict[int, Markup] = {}
        self._row_bytes = 0

    @property
    def listed(self) -> int:
        return min(self.total, MAX_LISTED)

    def watch(self, tasks: Iterable[Task]) -> Iterator[Task]:
        for task in tasks:
            self.add(task)
            yield task

    def add(self, task: Task, findings: Sequence[Finding] = ()) -> None:
        self.total += 1
        for clause in self._counts.keys() & task.violations:
            self._counts[clause] += 1
            if self._counts[clause] in self.reached:
                self.reached[self._counts[clause]].append(self.total)
        self.kept.update({c for each in task.decisions or () if not each.refused for c in each.at_stake})
        self.has_decisions |= task.decisions is not None
        self._tool_sets[frozenset(call.name for call in task.actions or ())] += 1
        flags = {(finding.check, finding.severity) for finding in findings}
        self.flagged.update(flags)
        rank = min((_ERROR if severity == "error" else _WARNING for _, severity in flags), default=_CLEAN)
        if flags:
            self.worst["error" if rank == _ERROR else "warning"] += 1
        self._keep_rows(task)
        if self.total > MAX_LISTED:
            lesser = next((kept for kept in reversed(self._listed[rank + 1 :]) if kept), None)
            if lesser is None:
                return
            lesser.pop()
        self._listed[rank].append((self.total, embedded(self._entry(task, findings))))

    def entries(self) -> list[Markup]:
        """Each listed task as JSON, in the order in which they came."""
        return [entry for _, entry in sorted(pair for kept in self._listed for pair in kept)]

    def tasks_calling(self, tools: set[str]) -> int:
        return sum(count for called, count in self._tool_sets.items() if not called.isdisjoint(tools))

    def rows(self) -> Iterable[tuple[int, Markup]]:
        """Each task's `number`, with its rows as JSON."""
        return self._rows.items()

    def _keep_rows(self, task: Task) -> None:
        if self.total > MAX_TASKS_WITH_ROWS or self._row_bytes > MAX_ROW_BYTES:
            self.rows_dropped = self.rows_dropped or bool(self._rows or task.rows)
            self._rows.clear()
        elif 0 < sum(map(len, task.rows.values())) <= MAX_ROWS_OF_A_TASK:
            self._rows[self.total] = embedded(task.rows)
            self._row_bytes += len(self._rows[self.total])

    def _entry(self, task: Task, findings: Sequence[Finding]) -> dict[str, Any]:
        marks = {mark for each in findings for mark in (each.severity, f"{each.severity}: {each.check}")}
        review = self._reviews.get(task.id)
        facets: dict[str, list[str]] = {
            "clause": sorted({*task.violations, *(each.clause for each in findings if each.clause)}),
            "difficulty": [task.difficulty] if task.difficulty else [],
            "tool": sorted({call.name for call in task.actions or ()}),
            "mark": sorted(marks) + ([review] if review else []),
        }
        for name, values in facets.items():
            self.facets[name].update(values)
        return {
            "number": self.total,
            "id": task.id,
            "facets": facets,
            "review": review,
            "gist": _gist(task),
            "text": task.scenario.text,
            "tables": {table: len(rows) for table, rows in task.rows.items()},
            "findings": findings,
            "case": task.case
            and {"ladders": list(map(_asks, task.case.ladders)), "verdicts": task.case.verdicts},
        } | {name: getattr(task, name) for name in (*_ANSWER, *_STANDING)}


def _asks(ladder: Ladder) -> dict[str, Any]:
    asks = [{name: getattr(ask, name) for name in _ASK} for ask in ladder.asks]
    return {"asks": asks, "aside": ladder.aside, "each": ladder.each}


def _gist(task: Task) -> str:
    """A case's reason for calling names only its first request, so all of them are listed."""
    if task.case and (topics := [ladder.topic for ladder in task.case.ladders if not ladder.aside]):
        text = "; ".join(dict.fromkeys(topics))
        return text[:1].upper() + text[1:]
    return (task.scenario.reason_for_call or task.scenario.task_instructions)[:300]
