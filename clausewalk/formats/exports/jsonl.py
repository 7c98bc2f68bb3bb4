"""The JSON Lines export: one self-contained task a line, with a dataset card that gives the columns' types.

Arrow needs one type for each column. What has no fixed shape (rows, calls, the case) is therefore JSON text.
"""

from collections.abc import Iterable
from pathlib import Path
from string import Template
from typing import Any

from pydantic_core import to_json

from clausewalk.formats.exports.splits import Splits
from clausewalk.formats.exports.tau2 import FILES, RunFacts
from clausewalk.plumbing.files import replacing, write_text
from clausewalk.task.identity import split_of
from clausewalk.task.record import Task
from clausewalk.task.reward import reward_basis


def export_jsonl(run: RunFacts, tasks: Iterable[Task], out: Path, *, grade_talk: bool = False) -> None:
    splits = Splits()
    with replacing(out / "tasks.jsonl") as file:
        for task in tasks:
            file.write(_text(as_line(task, run, grade_talk)) + "\n")
            splits.add(task)
    splits.write(out)
    card = Template((FILES / "dataset_card.md").read_text("utf-8"))
    facts = {"domain": run.domain, "tasks": splits.tasks, "canary": run.canary}
    write_text(out / "README.md", card.substitute(facts))


def as_line(task: Task, run: RunFacts, grade_talk: bool) -> dict[str, Any]:
    return {
        "id": task.id,
        "domain": run.domain,
        "difficulty": task.difficulty or "",
        "assurance": task.assurance or "",
        "split": split_of(task),
        "policy": run.policy,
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
        "decisions": _text(task.decisions),
        "twin_of": task.twin_of or "",
        "terms": _text(run.terms),
        "canary": run.canary,
    }


def _text(value: Any) -> str:
    return to_json(value).decode()
