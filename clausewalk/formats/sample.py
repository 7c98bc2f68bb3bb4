"""A sample database as a few rows of each table, which the model author takes as its pattern."""

import ast
import csv
import io
import json
import re
import warnings
from itertools import islice
from pathlib import Path
from typing import Any

from clausewalk.formats.databases import by_id, database_in, read_tables
from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.files import read_text
from clausewalk.plumbing.json_files import read_json, too_deep
from clausewalk.plumbing.sheet import MAX_TITLE_ROWS, SEPARATORS, SheetRow, read_sheet, shown
from clausewalk.policies.core.database import MAX_ROW_DEPTH, Database, Row

# The sample goes into every prompt: this many rows a table, entries a list, and characters in all.
ROWS, ENTRIES, MAX_CHARACTERS = 3, 4, 60_000
# A column's type is read off this many rows.
TYPED_ROWS = 200
_SHEETS = (".csv", ".tsv")
# A leading zero makes a code of it. "1,300" could be either of two numbers, so it stays text.
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+([eE][+-]?[0-9]{1,2})?|,[0-9]{1,2})?")
_THOUSANDS = re.compile(r"(?<=\d)[., \xa0\u202f](?=\d{3}([., \xa0\u202f]\d{3})*[.,]\d\d$)")
_NO_NUMBER = ("", "-", "n/a", "na", "nan", "none", "null")
# A column's name may hold digits and commas, or be a year. It is no other figure, and no date or address.
_NOT_A_NAME = re.compile(r"(?!(19|20)\d\d(-\d\d)?$)\W*\d[\d\W]*|\S+@\S+|[\[{].*[\]}]|.{200,}", re.DOTALL)
_ID_COLUMN = re.compile(r"(^|[\W_])(id|zip|code|phone)$", re.IGNORECASE)


def read_sample(path: Path) -> Database:
    """From a JSON or TOML file of tables, a CSV file, or a folder with a CSV or JSON file for each table."""
    if not path.is_dir():
        tables = {path.stem: _sheet(path)} if path.suffix.lower() in _SHEETS else read_tables(path)
    elif sheets := _files(path, _SHEETS):
        tables = {file.stem: _sheet(file) for file in sheets}
    elif database := database_in(path):
        return read_sample(database)
    else:
        tables = {file.stem: read_json(file) for file in _files(path, (".json",))}
    if not isinstance(tables, dict):
        raise InputError(f'{path}: not a database. Give each table its name: {{"orders": [...]}}.')
    sample = {table: _first_rows(path, table, rows) for table, rows in tables.items()}
    if not any(sample.values()):
        raise InputError(f"{path}: no rows were found. Give a JSON database or a folder of CSV tables.")
    try:
        size = len(json.dumps(sample, ensure_ascii=False, allow_nan=False).encode().decode())
    except ValueError:
        raise InputError(f"{path}: it holds NaN, Infinity or broken text. Write null in its place.") from None
    if size > MAX_CHARACTERS:
        raise InputError(
            f"{path}: its first rows come to over {MAX_CHARACTERS:,} characters. Leave out tables or fields."
        )
    return sample


def _files(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    """Without the hidden and lock files that file managers and spreadsheets leave."""
    files = sorted(folder.iterdir())
    return [each for each in files if each.suffix.lower() in suffixes and each.name[0] not in ".~"]


def _first_rows(path: Path, table: str, rows: Any) -> dict[str, Row]:
    listed = list(rows.values()) if isinstance(rows, dict) else rows
    if not isinstance(listed, list) or not all(isinstance(row, dict) and row for row in listed[:ROWS]):
        raise InputError(f"{path}: {shown(table)} is not a table. Give its rows as objects, listed or by id.")
    if too_deep(listed[:ROWS], MAX_ROW_DEPTH + 1):
        raise InputError(f"{path}: a row of {shown(table)} is over {MAX_ROW_DEPTH} levels deep. Flatten it.")
    keys = rows if isinstance(rows, dict) else by_id(table, listed[:ROWS])
    return {
        key: {name: _shortened(value) for name, value in row.items()}
        for key, row in zip(keys, listed[:ROWS], strict=False)
    }


def _shortened(value: Any) -> Any:
    """Long lists, and long runs of like records by id or date, teach nothing that their start does not."""
    if isinstance(value, list):
        return [_shortened(each) for each in value[:ENTRIES]]
    if not isinstance(value, dict):
        return value
    are_records = all(isinstance(each, dict) and re.search(r"\d", key) for key, each in value.items())
    entries = list(value.items())
    if are_records and len(entries) > ENTRIES:
        entries = entries[: ENTRIES // 2] + entries[-ENTRIES // 2 :]  # past and future dates differ
    return {key: _shortened(each) for key, each in entries}


def _sheet(path: Path) -> list[Row]:
    header = _header(path)
    rows = list(islice(read_sheet(path, header), TYPED_ROWS))
    # A row of units or totals has nothing in the first column.
    rows = [row for row in rows if row.text(header[0])] or rows
    columns = {name: _column(name, rows) for name in header}
    return [{name: values[place] for name, values in columns.items()} for place in range(len(rows))]


def _header(path: Path) -> list[str]:
    """By the separator that makes the widest table. With a wrong one, most lines are one cell.

    The comma comes last, since names and figures may hold one.
    """
    text = read_text(path)
    tables = [_top_rows(text, separator) for separator in reversed(SEPARATORS)]
    width = max(map(_width, tables))
    for rows in tables:
        if _width(rows) == width and _are_names(header := _first_full_row(rows)):
            return header
    raise InputError(f"{path}: no header row was found. Put the column names above the first row.")


def _top_rows(text: str, separator: str) -> list[list[str]]:
    """Their filled cells, and a blank first one, as above an index column."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        rows = [[cell.strip() for cell in row] for row in islice(reader, MAX_TITLE_ROWS + 1)]
    except csv.Error:
        return []  # quotes that make no sense with this separator
    return [[row[0], *filter(None, row[1:])] for row in rows if any(row) and not row[0].startswith("sep=")]


def _width(rows: list[list[str]]) -> int:
    """That which the header and a row of data both reach. JSON in a cell may hold any separator."""
    widest_names = max((len(row) for row in rows if _are_names(row)), default=0)
    return min([widest_names, *sorted(map(len, rows))[-2:]])


def _first_full_row(rows: list[list[str]]) -> list[str]:
    """A title is narrower than the table, or at least than the names below it."""
    width = _width(rows)
    for row, following in zip(rows, [*rows[1:], []], strict=False):
        if len(row) >= width and not (len(following) > len(row) and _are_names(following)):
            return list(filter(None, row))
    return []


def _are_names(row: list[str]) -> bool:
    return any(map(str.isalpha, "".join(row))) and not any(map(_NOT_A_NAME.fullmatch, row))


def _column(name: str, rows: list[SheetRow]) -> list[Any]:
    """Numbers or truth values if every filled cell is one. Cells may also hold JSON or Python literals."""
    cells = [row.text(name) for row in rows]
    filled = [cell for cell in cells if cell]
    if all(cell.lower() in ("true", "false") for cell in filled):
        return [cell.lower() == "true" if cell else None for cell in cells]
    plain = ["" if cell.lower() in _NO_NUMBER else _THOUSANDS.sub("", cell) for cell in cells]
    if not _ID_COLUMN.search(name) and any(plain) and all(_NUMBER.fullmatch(each) for each in plain if each):
        return [json.loads(each.replace(",", ".") or "null") for each in plain]
    return [_nested(row, name) for row in rows]


def _nested(row: SheetRow, name: str) -> Any:
    cell = row.text(name)
    if not re.match(r"""[\[{]\s*["'\[{\]}]|\[[-\d.,\s]+\]$""", cell):
        return cell or None
    for parse in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):
                return json.loads(json.dumps(parse(cell)))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    raise InputError(f"{row.where}: the {name} {shown(cell)} is not a whole list or object. Fix that cell.")
