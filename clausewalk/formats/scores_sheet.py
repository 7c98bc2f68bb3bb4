"""A person's scores, from a CSV file."""

from dataclasses import dataclass
from pathlib import Path

from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.sheet import read_sheet, shown

_TASK = {"task": ("task id", "id")}
_NUMBERS = {
    "score": ("rating", "human score"),
    "description_alignment": ("description score",),
    "policy_alignment": ("policy score",),
    "violations": ("violation count", "violations per task"),
}
# τ_b goes by rank, so any scale will do: 1 to 5, 1 to 10 or per cent.
HIGHEST = 100


@dataclass(frozen=True, slots=True)
class Scored:
    """`where` is the file and row, to begin an error message with."""

    where: str
    numbers: dict[str, float]


def read_scores(path: Path) -> dict[str, Scored]:
    """By task id in lower case. A row with no number is a task that nobody has scored yet."""
    found: dict[str, Scored] = {}
    for row in read_sheet(path, _TASK, _NUMBERS | {"verdict": ()}):
        # In a sheet from `gen review`, the column of violations lists ours and is not the person's count.
        columns = [name for name in _NUMBERS if not (name == "violations" and "verdict" in row.cells)]
        given = {name: row.number(name, 0, HIGHEST) for name in columns}
        if not (numbers := {name: number for name, number in given.items() if number is not None}):
            continue
        if not (task := row.text("task")):
            raise InputError(f"{row.where}: there is a score but no task. Fill in the id, or remove the row.")
        if found.setdefault(task.lower(), Scored(row.where, numbers)).numbers != numbers:
            raise InputError(f"{row.where}: task {shown(task)} has other scores further up. Keep one row.")
    if not found:
        raise InputError(f"{path} holds no scores. Fill in a column headed {' or '.join(_NUMBERS)}.")
    return found
