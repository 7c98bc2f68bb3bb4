"""Databases as the harnesses keep them: in JSON or TOML, in one file or a file for each table."""

import json
import tomllib
from pathlib import Path
from typing import Any

from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.files import read_text
from clausewalk.plumbing.json_files import parse_json, read_json
from clausewalk.plumbing.sheet import shown
from clausewalk.policies.core.database import Database, Row

DATABASES = ("db.json", "db.toml")
_UNREAD = {".yaml": "YAML", ".yml": "YAML", ".sqlite": "SQLite", ".sqlite3": "SQLite", ".db": "SQLite"}
_UNREAD |= {".parquet": "Parquet", ".xlsx": "a workbook", ".xls": "a workbook", ".sql": "SQL"}


def database_in(folder: Path) -> Path | None:
    return next((folder / name for name in DATABASES if (folder / name).is_file()), None)


def refuse_unread_form(path: Path) -> None:
    if (form := _UNREAD.get(path.suffix.lower())) and path.is_file():
        raise InputError(f"{path}: this is {form}, which is not read. Save it as JSON.")


def read_tables(path: Path) -> Any:
    """A JSON or TOML file. TOML's dates and times become text, as JSON has them."""
    refuse_unread_form(path)
    if path.suffix.lower() != ".toml":
        return read_json(path)
    try:
        text = json.dumps(tomllib.loads(read_text(path)), default=lambda when: when.isoformat())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML ({error}). Fix that line.") from None
    return parse_json(text, path)


def read_database(path: Path) -> Database:
    """A file, or a folder with a JSON file for each table, as the first τ-bench has."""
    if path.is_dir():
        path = database_in(path) or path
    if path.is_dir():
        db = {file.stem: read_json(file) for file in sorted(path.glob("[!.]*.json"))}
    else:
        db = read_tables(path)
    if not isinstance(db, dict):
        raise InputError(f"{path}: not a database, which maps each table to its rows by id. Check --db.")
    for table, rows in db.items():
        if not is_table(rows):
            raise InputError(f"{path}: not a database, since {shown(table)} holds no rows. Check --db.")
    return as_tables(db)


def is_table(rows: Any) -> bool:
    return isinstance(rows, dict) or (isinstance(rows, list) and all(isinstance(row, dict) for row in rows))


def as_tables(data: dict[str, Any]) -> Database:
    """Listed rows get their ids. A value that is no table, such as today's date, becomes one of one entry."""
    tables: dict[str, Any] = {}
    for name, value in data.items():
        if isinstance(value, dict):
            tables[name] = value
        elif is_table(value):
            tables[name] = by_id(name, value)
        elif value is not None:
            tables[name] = {name: value}
    return tables


def by_id(table: str, rows: list[Row]) -> dict[str, Row]:
    """By `id`, `<table>_id` or the first field, whichever tells them all apart, or else by their numbers."""
    first = rows[0] if rows else {}
    ids = ("id", f"{table.lower().removesuffix('s')}_id")
    for field in (*(name for name in first if name.lower() in ids), *list(first)[:1]):
        keyed = {str(row[field]): row for row in rows if isinstance(row.get(field), str | int)}
        if len(keyed) == len(rows):
            return keyed
    return {str(number): row for number, row in enumerate(rows, 1)}


def merged(base: Any, own: Any) -> Any:
    """`own` laid over `base` as the harness does: objects merge by key. What is untouched is shared."""
    if not (isinstance(base, dict) and isinstance(own, dict)):
        return own
    if not own:
        return base
    return base | {key: merged(base.get(key), value) for key, value in own.items()}
