"""What a column or an argument can hold."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, lru_cache
from typing import Any, Literal

from clausewalk.policies.data.functions import (
    EXACT_PLACES,
    FIRST_YEAR,
    LAST_YEAR,
    as_date,
    as_time,
    day_number,
    hour_number,
    rounded,
)
from clausewalk.policies.data.place import Place
from clausewalk.policies.data.spec import MAX_NUMBER, MAX_TEXT, ArgumentSpec, Kind, Spec, ValueSpec

# The boundary search may step through a whole range.
MAX_OPTIONS = 30_000
NUMBERS = ("int", "number", "money")
ORDERED = (*NUMBERS, "date", "time")
INVENTED = ("name", "email", "phone", "address")
_PYTHON_TYPES: dict[str, Any] = {"bool": bool, "int": int, "number": float, "money": float, "list": list[str]}
_TO_SQL: dict[str, Callable[[str], float]] = {"date": day_number, "time": hour_number}
_KEYS_OF_KIND = {
    "choice": {"values"},
    "date": {"range", "step"},
    "time": {"range", "step"},
    "text": {"like", "values"},
    "ref": {"ref"},
    "list": {"list_of", "count"},
    **{kind: {"range", "step", "values"} for kind in NUMBERS},
}


@dataclass(frozen=True)
class Value:
    """A column, an argument or something that the customer says.

    `table` is what a ref or a list points into. `known` has every text that it can be, if that is fixed.
    A range counts from `origin`, which for a date or a time is the present as SQL has it.
    """

    name: str
    kind: Kind
    spec: ValueSpec
    origin: float = 0
    table: str | None = None
    known: tuple[str, ...] | None = None
    words: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def options(self) -> tuple[Any, ...]:
        """The values to draw from, in order, as rows hold them. Empty for ids and invented text."""
        if self.kind == "bool":
            return (False, True)
        if self.kind == "choice":
            return tuple(self.words)
        if self.spec.values:
            return tuple(sorted({self.from_sql(each) for each in self.spec.values}))
        if self.spec.range is None:
            return ()
        steps = (self.spec.range[0] + index * self.spec.step for index in range(_size(self.spec)))
        return tuple(self.from_sql(self.origin + each) for each in steps)

    @property
    def can_be_drawn(self) -> bool:
        spec = self.spec
        return self.kind in ("bool", "ref", "list", "note") or bool(spec.values or spec.range or spec.like)

    @property
    def is_state(self) -> bool:
        return self.kind in ("choice", "bool")

    @property
    def python_type(self) -> Any:
        return Literal[self.options] if self.kind == "choice" else _PYTHON_TYPES.get(self.kind, str)

    @cached_property
    def to_sql(self) -> Callable[[Any], Any] | None:
        """What turns a value as rows hold it into SQL's form, where the two differ."""
        return _TO_SQL.get(self.kind)

    def from_sql(self, result: Any) -> Any:
        """A result of SQL as rows hold it. Raises `ValueError`, with what it should have been."""
        if self.kind in ("choice", "text", "ref"):
            if not isinstance(result, str) or len(result) > MAX_TEXT or not result.isprintable():
                raise ValueError(f"one line of at most {MAX_TEXT} characters")
            if self.kind == "choice" and result not in self.words:
                raise ValueError(f"one of {', '.join(self.words)}")
            return result
        if not isinstance(result, (int, float)) or not abs(result) <= MAX_NUMBER:
            raise ValueError(f"a number of at most {MAX_NUMBER:,}")
        if self.kind == "bool":
            if result not in (0, 1):
                raise ValueError("true or false")
            return bool(result)
        if self.kind in ("date", "time"):
            return _iso(self.kind, result)
        number = rounded(result, 2 if self.kind == "money" else EXACT_PLACES)
        if self.kind == "int" and number % 1:
            raise ValueError("a whole number")
        return number

    def from_json(self, given: Any) -> Any:
        """An argument or a catalogue's cell as rows hold it. Raises `ValueError` like `from_sql`."""
        if self.kind == "note":
            return given
        if self.kind == "list":
            if not given or len(set(given)) < len(given):
                raise ValueError("a list of one or more different ids")
            return sorted(given)
        if self.kind == "time":
            return self.from_sql(_hours(given))
        if self.kind != "date":
            return self.from_sql(given)
        if isinstance(given, str) and _is_date(given):
            return given
        raise ValueError("a date of the form YYYY-MM-DD")


@lru_cache(maxsize=4096)
def _iso(kind: Kind, number: float) -> str:
    try:
        return (as_date(number) if kind == "date" else as_time(number)).isoformat()
    except ValueError:
        raise ValueError(f"a {kind} from {FIRST_YEAR} to {LAST_YEAR}") from None


@lru_cache(maxsize=4096)
def _is_date(text: str) -> bool:
    try:
        return date.fromisoformat(text).isoformat() == text and FIRST_YEAR <= int(text[:4]) <= LAST_YEAR
    except ValueError:
        return False


def _hours(given: Any) -> float:
    """Agents write a time with or without its T and its seconds."""
    if isinstance(given, str) and re.fullmatch(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:00)?", given):
        with suppress(ValueError):
            return hour_number(given)
    raise ValueError("a local time of the form YYYY-MM-DDTHH:MM:00")


def id_of(table: str, known: tuple[str, ...] | None = None) -> Value:
    return Value("id", "ref", ValueSpec(ref=table), table=table, known=known)


def declared(name: str, spec: ValueSpec, pack: Spec, place: Place, otherwise: Kind | None = None) -> Value:
    """The value that `spec` describes. `otherwise` is its kind if the keys imply none."""
    listed = spec.list_of if isinstance(spec, ArgumentSpec) else None
    kind = spec.type or ("list" if listed else _implied_kind(spec)) or otherwise
    if kind is None:
        raise place.error('it has no type. Add one, such as type = "int", or `values` or `ref`.')
    given = spec.model_fields_set & {"values", "range", "step", "ref", "like", "list_of", "count"}
    for key in sorted(given - _KEYS_OF_KIND.get(kind, set())):
        raise place.error(f"`{key.removesuffix('_of')}` does not go with the type {kind}. Remove one.")
    if kind in ("ref", "list") and not (spec.ref or listed):
        raise place.error(f'it names no table. Add {kind} = "TABLE".')
    if spec.like and spec.like not in INVENTED and not re.fullmatch(r".{0,40}#.{0,40}", spec.like):
        raise place.at("like").error(f"give one of {', '.join(INVENTED)}, or a pattern with # for digits.")
    words = _choices(spec, place) if kind == "choice" else {}
    value = Value(
        name, kind, spec, _origin(kind, pack, place), spec.ref or listed, tuple(words) or None, words
    )
    if kind in (*ORDERED, "text"):
        _check_options(value, place)
    return value


def _origin(kind: Kind, pack: Spec, place: Place) -> float:
    if kind != "time":
        return pack.today.toordinal() if kind == "date" else 0
    if pack.now is None:
        raise place.error("a time needs the present one. Add time_of_day = 14:00:00 below `today`.")
    return int(hour_number(pack.now.isoformat()))


def _implied_kind(spec: ValueSpec) -> Kind | None:
    if spec.ref:
        return "ref"
    if spec.like:
        return "text"
    numbers = [*(spec.values or ()), *(spec.range or ())]
    if not numbers:
        return None
    if isinstance(numbers[0], str):
        return "choice"
    return "int" if all(isinstance(each, int) for each in (*numbers, spec.step)) else "number"


def _choices(spec: ValueSpec, place: Place) -> dict[str, str]:
    if not spec.values or not all(isinstance(each, str) for each in spec.values):
        raise place.error('a choice needs texts to choose from. Add values = ["…", "…"].')
    if isinstance(spec.values, dict):
        return dict(spec.values)
    return {str(each): str(each).replace("_", " ") for each in spec.values}


def _size(spec: ValueSpec) -> int:
    assert spec.range
    return int(min(round((spec.range[1] - spec.range[0]) / spec.step, EXACT_PLACES), MAX_OPTIONS)) + 1


def _check_options(value: Value, place: Place) -> None:
    spec = value.spec
    if spec.range and spec.values:
        raise place.error("it has both `range` and `values`. Remove one.")
    samples: list[Any] = list(spec.values or ())
    if spec.range:
        if spec.step <= 0 or spec.range[0] > spec.range[1]:
            raise place.at("range").error("it is empty. Put the lowest value first, with a step above 0.")
        if _size(spec) > MAX_OPTIONS:
            raise place.at("range").error(f"it has over {MAX_OPTIONS:,} values. Give a larger `step`.")
        samples = [value.origin + each for each in (*spec.range, spec.range[0] + spec.step)]
    for sample in samples:
        try:
            value.from_sql(sample)
        except ValueError as wanted:
            raise place.error(f"each value must be {wanted}. Correct the values or the type.") from None
