"""The cells of the rows that a rule goes by, found by watching it read them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from clausewalk.plumbing.errors import PackError
from clausewalk.policies.core.ask import Fact
from clausewalk.policies.core.crash import crash
from clausewalk.policies.core.database import Database, Row
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.rule import Context, Rule
from clausewalk.policies.core.tool import Arguments, Call, ToolError

# A table, a row's id and a dotted path.
Cell = tuple[str, str, str]
Path = tuple[Any, ...]
# A path starts with a table and a row's id.
_ROW_DEPTH = 2


def value_at(db: Database, table: str, row_id: str, dotted: str) -> Any:
    """Raises `LookupError` where there is no such cell."""
    value = db[table][row_id]
    for step in dotted.split("."):
        if isinstance(value, dict):
            value = value[step]
        elif isinstance(value, list) and step.isdecimal():
            value = value[int(step)]
        else:
            raise KeyError(step)
    return value


def deciding_cells(
    pack: Pack, rules: Iterable[Rule], call: Call, db: Database, context: Context
) -> list[Cell]:
    """What the rules go by when they judge the call on `db`."""
    rules = [rule for rule in rules if call.name in rule.tools]
    if not rules:
        return []
    try:
        arguments = pack.tools[call.name].parse(call.arguments)
    except ToolError:
        return []  # a malformed call breaks no rule
    # Sorted, since a rule may read them in the order of a set.
    return sorted({cell for rule in rules for cell in _cells(rule, arguments, db, context)})


def changed_since(opening: Database, db: Database, cells: Sequence[Cell]) -> list[Fact]:
    """Those of the cells that writes have changed or added, with their values in `db`."""
    cells = [cell for cell in cells if _row(db, cell) is not _row(opening, cell)]  # a write copies its row
    before = cells_of(opening, cells)
    return [fact for fact in cells_of(db, cells) if fact not in before]


def cells_of(db: Database, cells: Iterable[Cell]) -> list[Fact]:
    """Each with its value, if the database has it."""
    facts = []
    for cell in cells:
        try:
            facts.append(Fact(*cell, value_at(db, *cell)))
        except LookupError:
            continue
    return facts


def _row(db: Database, cell: Cell) -> Row | None:
    table, key, _ = cell
    return db[table].get(key) if table in db else None


def _cells(rule: Rule, arguments: Arguments, db: Database, context: Context) -> list[Cell]:
    if rule.facts is None:
        return _traced(rule, arguments, db, context)
    try:
        return [(table, key, dotted) for table, key, dotted in rule.facts(arguments, db, context)]
    except PackError:
        raise
    except Exception as error:
        raise crash("function", rule.facts, error) from error


@dataclass(slots=True)
class _Log:
    """Each path that was read, with its value, and every key that was looked up."""

    read: dict[Path, Any] = field(default_factory=dict)
    keys: set[Any] = field(default_factory=set)

    def watched(self, value: Any, path: Path) -> Any:
        self.read[path] = value
        if isinstance(value, dict):
            return _WatchedDict(value, path, self)
        if isinstance(value, list):
            return _WatchedList(value, path, self)
        return value


def _traced(rule: Rule, arguments: Arguments, db: Database, context: Context) -> list[Cell]:
    """The innermost cells read. One that only led to another record counts if nothing else was read."""
    log = _Log()
    watched = Context(context.claims, _WatchedDict(context.opening, (), log), context.done)
    # A call may rest on an earlier call of its ask, which is not made here.
    with suppress(LookupError, ToolError):
        rule.function(arguments, _WatchedDict(db, (), log), watched)
    opened = {path[:-1] for path in log.read}
    ends = [path for path in log.read if len(path) > _ROW_DEPTH and path not in opened]
    telling = [path for path in ends if not (isinstance(log.read[path], str) and log.read[path] in log.keys)]
    return [(path[0], path[1], ".".join(map(str, path[_ROW_DEPTH:]))) for path in telling or ends]


class _WatchedDict(dict[str, Any]):
    __slots__ = "_log", "_path"

    def __init__(self, value: dict[str, Any], path: Path, log: _Log) -> None:
        dict.__init__(self, value)
        self._path, self._log = path, log

    def __getitem__(self, key: str) -> Any:
        self._log.keys.add(key)
        return self._log.watched(dict.__getitem__(self, key), (*self._path, key))

    def __contains__(self, key: Any) -> bool:
        if found := super().__contains__(key):
            self._log.read[(*self._path, key)] = super().__getitem__(key)
        return found

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def values(self) -> Iterable[Any]:  # type: ignore[override]
        return [self[key] for key in self]

    def items(self) -> Iterable[tuple[str, Any]]:  # type: ignore[override]
        return [(key, self[key]) for key in self]


class _WatchedList(list[Any]):
    __slots__ = "_log", "_path"

    def __init__(self, value: list[Any], path: Path, log: _Log) -> None:
        super().__init__(value)
        self._path, self._log = path, log

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        return self._log.watched(super().__getitem__(index), (*self._path, index % len(self)))

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))
