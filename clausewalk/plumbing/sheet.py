"""CSV files as spreadsheets save them, and as they can safely open them."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.files import MAX_BYTES, read_bytes, read_text, replacing
from clausewalk.plumbing.text import printable

SEPARATORS = ",;\t|"
# People put a title and a few notes above the header, never pages of them.
MAX_TITLE_ROWS = 50
# Enough of a cell to find it by.
MAX_SHOWN = 60
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
_LINE = re.compile(r".*\n|.+")
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# A spreadsheet that expects another separator also starts a cell after each of ; tab and line break.
_CELL_START, _FORMULA = r"(^|[;\t\n])", r"""(?=(?:['"]|[^\S\t\n])*[=+\-@＝＋－＠])"""
_UNGUARDED, _GUARDED = re.compile(_CELL_START + _FORMULA), re.compile(f"{_CELL_START}'{_FORMULA}")

# A heading may carry a hint, as in "Verdict (c/r)", "Score 1-10" or "Verdict: yes or no".
_HINT = re.compile(r"(?:[(\[（:].*|\s\d+\s*(?:[-–/]|to)\s*\d+)$", re.DOTALL)
# The module's own limit is 128 KB, and a cell may hold a task's rows.
csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))

# Each column's name, alone or with the other headings that it may go by.
Columns = Sequence[str] | Mapping[str, Sequence[str]]


@dataclass(frozen=True, slots=True)
class SheetRow:
    """`where` is the file and the row's number in a spreadsheet, to begin an error message with.

    `cells` has the stripped text of each column that was asked for and that the sheet has, and `others`
    that of the rest, under their headings as written.
    """

    where: str
    cells: dict[str, str]
    others: dict[str, str] = field(default_factory=dict)

    def text(self, column: str) -> str:
        return self.cells.get(column, "")

    def number(self, column: str, low: float, high: float) -> float | None:
        """None for an empty cell. A comma is a decimal mark, so this is not for numbers in the thousands."""
        text = unicodedata.normalize("NFKC", self.text(column))  # full-width digits
        if not text:
            return None
        if not _NUMBER.fullmatch(text) or not low <= (value := float(text.replace(",", "."))) <= high:
            raise InputError(
                f"{self.where}: the {column} {shown(text)} is not a number from {low:g} to {high:g}. "
                "Fix or empty that cell."
            )
        return value


def shown(cell: str) -> str:
    """A cell as a one-line message can quote it."""
    ellipsis = "…" if len(cell) > MAX_SHOWN else ""
    return f'"{printable(cell[:MAX_SHOWN])}{ellipsis}"'


def read_sheet(path: Path, required: Columns, optional: Columns = ()) -> Iterator[SheetRow]:
    """The rows under the header, without blank ones. Other columns are ignored.

    The header is the first row that has every required column, in any letter case; the separator is the
    one that makes such a row.
    """
    if read_bytes(path).startswith(_WORKBOOKS):
        raise InputError(f"{path}: this is a workbook, not a CSV file. Save it as CSV.")
    text, separators = read_text(path), SEPARATORS
    if declared := _SEPARATOR_LINE.match(text):
        text, separators = text[declared.end() :], declared[1].strip('"') + SEPARATORS
    needed = _headings(required)
    wanted = needed | _headings(optional)
    for separator in separators:
        rows = _rows(path, text, separator)
        try:
            heads = (row for _, row in islice(rows, MAX_TITLE_ROWS + 1))
            header = next((row for row in heads if _places(row, needed).keys() == needed.keys()), None)
        except InputError:
            continue  # quotes that make no sense with this separator
        if header is not None:
            return _under(header, rows, wanted, path)
    names = " and ".join(f'"{name}"' for name in needed)
    raise InputError(f"{path}: no header row with {names}. Put the column names above the first row.")


def _headings(columns: Columns) -> dict[str, list[str]]:
    others = columns if isinstance(columns, Mapping) else {}
    return {name: [_plain(each) for each in (name, *others.get(name, ()))] for name in columns}


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold()) or heading.strip()


def _places(header: list[str], headings: dict[str, list[str]]) -> dict[str, list[int]]:
    """Where each column stands, going by the first of its headings that the row has."""
    exact = [_plain(cell) for cell in header]
    taken = {each for names in headings.values() for each in names}
    # A cell that is one column's heading as it stands is not another's with a hint.
    loose = [_plain(cell if _plain(cell) in taken else _HINT.sub("", cell.strip())) for cell in header]
    places = {}
    for name, names in headings.items():
        matches = (
            [i for i, cell in enumerate(row) if cell == each] for row in (exact, loose) for each in names
        )
        if found := next(filter(None, matches), None):
            places[name] = found
    return places


def _rows(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    # Strict, since a quote left open would otherwise swallow the rows below it without a word.
    lines = (line[0] for line in _LINE.finditer(text))  # StringIO would copy it, at four bytes a letter
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=True)
    number = 0
    try:
        for number, row in enumerate(reader, 1):
            if any(cell.strip() for cell in row):
                yield number, row
    except csv.Error as error:
        raise InputError(
            f"{path}: row {number + 1} is not valid CSV ({shown(str(error))}). Check its quotation marks."
        ) from None


def _under(
    header: list[str], rows: Iterator[tuple[int, list[str]]], headings: dict[str, list[str]], path: Path
) -> Iterator[SheetRow]:
    places = _places(header, headings)
    for name, found in places.items():
        if len(found) > 1:
            raise InputError(f'{path}: two columns are headed "{name}". Rename or remove one.')
    asked_for = {found[0] for found in places.values()}
    rest = {name.strip(): place for place, name in enumerate(header) if place not in asked_for}
    for number, row in rows:
        if any(cell.strip() for cell in row[len(header) :]):
            raise InputError(
                f"{path}: row {number} has more cells than the header. "
                "Put quotation marks round a cell that holds the separator, such as a decimal comma."
            )
        padded = row + [""] * (len(header) - len(row))
        cells = {name: _GUARDED.sub(r"\1", padded[place].strip()) for name, (place,) in places.items()}
        if row != header and any(cells.values()):
            others = {name: padded[place].strip() for name, place in rest.items()}
            yield SheetRow(f"{path}: row {number}", cells, others)


def write_sheet(path: Path, header: Sequence[str], rows: Iterable[Sequence[str | float | None]]) -> None:
    """An apostrophe goes before whatever could start a formula; `read_sheet` takes it off again."""
    with replacing(path) as file:
        file.write("\ufeff")  # without it Excel reads UTF-8 as a legacy code page
        writer = csv.writer(file)
        writer.writerow(map(_cell, header))
        writer.writerows(map(_cell, row) for row in rows)


def _cell(value: str | float | None) -> str:
    text = "" if value is None else str(value).replace("\r\n", "\n").replace("\r", "\n").strip()
    return _UNGUARDED.sub(r"\1'", text)
