"""The sheet on which a person confirms a pack's examples."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.sheet import read_sheet, shown, write_sheet
from clausewalk.policies.core.examples import NOBODY, PERSON, Example, Examples, read_examples, write_examples
from clausewalk.policies.core.pack import Pack

HEADER = "example", "verdict", "note", "the customer", "their records", "the pack's answer", "the policy"
_CONFIRMED, _REJECTED = (
    ("confirmed", "confirm", "c", "yes", "y", "ok"),
    ("rejected", "reject", "r", "no", "n"),
)


def write_examples_sheet(pack: Pack, path: Path, *, overwrite: bool = False) -> None:
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists and may hold verdicts. Give another name, or --overwrite.")
    if path.suffix.lower() != ".csv":
        raise InputError(f"{path}: the sheet is a CSV file. Give a file name that ends in .csv.")
    write_sheet(path, HEADER, (_row(pack, each) for each in _examples(pack).examples))


def record_examples_sheet(pack: Pack, path: Path) -> None:
    """All of its verdicts or, if a row is wrong, none. An empty cell says nothing."""
    examples = _examples(pack)
    by_name = {_name(each): each for each in examples.examples}
    for row in read_sheet(path, ("example", "verdict"), ("note",)):
        verdict, example = row.text("verdict").casefold(), by_name.get(row.text("example").casefold())
        if not verdict:
            continue
        if example is None:
            raise InputError(
                f"{row.where}: the pack has no example {shown(row.text('example'))}. "
                "Write the sheet again with --to."
            )
        if verdict in _CONFIRMED:
            example.confirmed_by, example.disputed = PERSON, None
        elif verdict in _REJECTED:
            example.confirmed_by, example.disputed = NOBODY, row.text("note")
        else:
            raise InputError(
                f"{row.where}: the verdict {shown(verdict)} is not confirmed or rejected. "
                "Fix or empty that cell."
            )
    assert pack.folder
    write_examples(pack.folder, examples)


def records_in_words(example: Example) -> Iterator[str]:
    for table, rows in example.rows.items():
        for id_, row in rows.items():
            cells = (f"{name.replace('_', ' ')} {value}" for name, value in row.items() if value != id_)
            yield f"{table} {id_}: {', '.join(cells)}"
    yield from (f"after {call.name}" for call in example.earlier)


def _examples(pack: Pack) -> Examples:
    if (examples := read_examples(pack.folder)) is None:
        raise InputError(f"{pack.folder} has no examples yet. Write them with gen check --record.")
    return examples


def _name(example: Example) -> str:
    """It changes with the ruling, so an old sheet cannot confirm a new answer."""
    return "ex-" + hashlib.sha256(f"{example.question}{example.ruling}".encode()).hexdigest()[:8]


def _row(pack: Pack, example: Example) -> list[str]:
    verdict = (
        "confirmed" if example.confirmed_by == PERSON else "" if example.disputed is None else "rejected"
    )
    clauses = example.ruling.breaks or [example.about or ""]
    today = f"Today is {pack.domain.now}.\n" if pack.domain.now else ""
    return [
        _name(example),
        verdict,
        example.disputed or "",
        example.words,
        today + "\n".join(records_in_words(example)),
        str(example.ruling),
        "\n".join(pack.clause[each].text for each in clauses if each in pack.clause),
    ]
