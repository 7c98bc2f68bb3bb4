"""The review sheet: a CSV file that goes to a spreadsheet and comes back with verdicts."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from clausewalk.generator.manifest import TaskVerdict
from clausewalk.generator.review import HIGHEST, LOWEST, STATUS_WORDS, Review, Status
from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.sheet import SheetRow, read_sheet, shown, write_sheet
from clausewalk.task.record import Task

HEADER = "task", "verdict", "score", "note", "description", "expected", "gold", "must state", "violations"
# In a column headed "verdict", yes and no are plain too. "x" and FALSE could mean either.
_WORDS: dict[str, Status] = {
    **STATUS_WORDS,
    **dict.fromkeys(("yes", "y", "ok", "accepted", "accept"), "confirmed"),
    **dict.fromkeys(("no", "n"), "rejected"),
}
_PLAIN_WORDS = ("confirmed", "confirm", "rejected", "reject", "accepted", "accept")
_REQUIRED = {"task": ("task id", "id", "task number")}
_OPTIONAL = {"verdict": ("status",), "score": (), "note": ("notes", "comment", "comments"), "description": ()}


@dataclass(frozen=True, slots=True)
class _Answer:
    where: str
    verdict: TaskVerdict
    description: int | None


def write_review_sheet(review: Review, names: Sequence[str], path: Path, overwrite: bool) -> None:
    if path.suffix.lower() != ".csv" or path.is_dir():
        raise InputError(f"{path}: the sheet is a CSV file. Give a file name that ends in .csv.")
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists and may hold verdicts. Give another name, or --overwrite.")
    write_sheet(path, HEADER, (_row(review, task) for task in review.named(names) or review.tasks()))


def _row(review: Review, task: Task) -> list[str | None]:
    standing = review.standing(task.id)
    gold = (f"{call.name} {json.dumps(call.arguments, ensure_ascii=False)}" for call in task.actions or ())
    return [
        task.id,
        standing.status,
        None if standing.score is None else f"{standing.score:g}",
        standing.note,
        task.scenario.text,
        "\n".join(task.expected),
        "\n".join(gold),
        "\n".join(task.statements),
        review.quoted(task),
    ]


def record_review_sheet(review: Review, path: Path) -> None:
    """Record the verdicts in the run's order, or none if any row is wrong. An empty cell says nothing."""
    answers: dict[str, _Answer] = {}
    for answer in _answers(review, path):
        first = answers.setdefault(answer.verdict.task.casefold(), answer)
        if _said(first.verdict) != _said(answer.verdict):
            raise InputError(
                f"{answer.where} disagrees with an earlier row on {shown(answer.verdict.task)}. Keep one."
            )
    verdicts = []
    for task in review.store.all_tasks():
        if found := answers.pop(task.id.casefold(), None):
            if found.description not in (None, _letters(task.scenario.text)):
                raise InputError(
                    f"{found.where}: the description is not that of {task.id} in {review.store.path}. "
                    "If the verdict holds for the run's task all the same, empty that cell."
                )
            if review.standing(task.id).status != "set-aside":  # only the policy's owner can undo that
                verdicts.append(found.verdict.model_copy(update={"task": task.id}))
    for answer in answers.values():
        raise InputError(
            f"{answer.where}: {review.store.path} has no task {shown(answer.verdict.task)}. "
            "Fix the id, or give the run that the sheet came from."
        )
    for verdict in verdicts:
        review.record(verdict)


def _answers(review: Review, path: Path) -> Iterator[_Answer]:
    for row in read_sheet(path, _REQUIRED, _OPTIONAL):
        if row.cells.keys().isdisjoint(("verdict", "score")):
            raise InputError(f'{path}: no column is headed "verdict" or "score". Put those headings back.')
        _check_other_columns(row)
        if row.text("verdict") or row.text("score") or row.text("note"):
            description = _letters(row.text("description")) if row.text("description") else None
            yield _Answer(row.where, _verdict(review, row), description)


def _check_other_columns(row: SheetRow) -> None:
    """A verdict under a heading of the reviewer's own would be dropped without a word."""
    if row.text("verdict"):
        return
    for heading, cell in row.others.items():
        # Beside a verdict column, a "yes" or an "r" may well answer some other question.
        plain = cell.casefold() in (_PLAIN_WORDS if "verdict" in row.cells else _WORDS)
        if plain and heading not in HEADER:
            raise InputError(
                f"{row.where}: the column {shown(heading)} seems to hold verdicts. "
                'Make it the one headed "verdict", or remove it.'
            )


def _verdict(review: Review, row: SheetRow) -> TaskVerdict:
    word = row.text("verdict").casefold()
    if word and word not in _WORDS:
        raise InputError(
            f"{row.where}: the verdict {shown(row.text('verdict'))} is not confirmed, rejected or open. "
            "Fix or empty that cell."
        )
    if not row.text("task"):
        raise InputError(f"{row.where} names no task. Put its id back, or remove the row.")
    score = row.number("score", LOWEST, HIGHEST)
    task = _task_id(review, row.text("task"))
    return TaskVerdict(task=task, status=_WORDS.get(word), score=score, note=row.text("note"))


def _task_id(review: Review, cell: str) -> str:
    """A number, which a spreadsheet may have saved as 7.0, means the task whose id ends in it."""
    number = re.fullmatch(r"#?(\d+)(?:[.,]0+)?", cell)
    try:
        return review.store.task(number[1]).id if number else cell
    except InputError:
        return cell  # it is reported with the unknown ids


def _said(verdict: TaskVerdict) -> object:
    return verdict.status, verdict.score, verdict.note


def _letters(text: str) -> int:
    """A hash of what survives any spreadsheet and code page. Ids repeat when a run is generated anew."""
    return hash(re.sub(r"[^a-zA-Z0-9]+", "", text).lower())
