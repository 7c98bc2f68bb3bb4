"""The JSON Lines export: one self-contained task a line, with a dataset card that gives the columns' types.

Arrow needs one type for each column. What has no fixed shape (rows, calls, the case) is therefore JSON text.
"""

from collections.abc import Iterable
from pathlib import Path
from string import Template
from typing import Any

from pydantic_core import to_json

from clausewalk.formats.exports.splits import Splits, train_or_test
from clausewalk.formats.exports.tau2 import FILES, Benchmark, reward_basis
from clausewalk.plumbing.files import replacing, write_text
from clausewalk.task.record import Task


def export_jsonl(benchmark: Benchmark, tasks: Iterable[Task], out: Path, *, grade_talk: bool = False) -> None:
    splits = Splits()
    with replacing(out / "tasks.jsonl") as file:
        for task in tasks:
            file.write(_text(as_line(task, benchmark, grade_talk)) + "\n")
            splits.add(task)
    splits.write(out)
    card = Template((FILES / "dataset_card.md").read_text("utf-8"))
    facts = {"domain": benchmark.domain, "tasks": splits.tasks, "canary": benchmark.canary}
    write_text(out / "README.md", card.substitute(facts))


def as_line(task: Task, benchmark: Benchmark, grade_talk: bool) -> dict[str, Any]:
    return {
        "id": task.id,
        "domain": benchmark.domain,
        "difficulty": task.difficulty or "",
        "assurance": task.assurance or "",
        "split": train_or_test(task),
        "policy": benchmark.policy,
        "scenario": task.scenario,
        "expected": task.expected,
        "actions": _text(task.actions),
        "statements": task.statements,
        "reward_basis": reward_basis(task, grade_talk),
        "targets": task.targets,
        "violations": task.violations,
        "rows": _text(task.rows),
        "case": _text(task.case),
        "original": _text(task.original),
        "canary": benchmark.canary,
    }


def _text(value: Any) -> str:
    return to_json(value).decode()
