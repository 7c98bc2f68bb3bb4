"""The functions that a pack's SQL has beside SQLite's own. There, a date counts days and a time hours."""

import calendar
import math
from collections.abc import Callable
from datetime import date, datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import Any

# A number outside these years is no date but a slip, such as a count of days.
FIRST_YEAR, LAST_YEAR = 1800, 2400
# Enough to wipe out the error of binary fractions, so that 0.1 + 0.2 is 0.3.
EXACT_PLACES = 8
HOURS_A_DAY = 24
_FIRST_DAY, _LAST_DAY = date(FIRST_YEAR, 1, 1).toordinal(), date(LAST_YEAR, 12, 31).toordinal()
_WIDE = Context(prec=60, rounding=ROUND_HALF_UP)


@lru_cache(maxsize=4096)
def day_number(iso: str) -> int:
    return date.fromisoformat(iso).toordinal()


def as_date(number: float) -> date:
    """Raises `ValueError` for a number that is no date."""
    if not _FIRST_DAY <= number <= _LAST_DAY or number % 1:
        raise ValueError(f"{number} is not a date")
    return date.fromordinal(int(number))


def hour_number(iso: str) -> float:
    when = datetime.fromisoformat(iso)
    return when.toordinal() * HOURS_A_DAY + when.hour + when.minute / 60


def as_time(number: float) -> datetime:
    """To the nearest minute. Raises `ValueError` for a number that is no time."""
    day, minutes = divmod(round(number * 60), HOURS_A_DAY * 60)
    return datetime.fromordinal(as_date(day).toordinal()) + timedelta(minutes=minutes)


@lru_cache(maxsize=4096, typed=True)
def rounded(number: float, places: int = 0) -> int | float:
    """Halves go away from zero, as on a bill. A whole result is an int, so that rows compare as JSON."""
    if number % 1:
        exact = Decimal(repr(round(number, EXACT_PLACES)))
        number = float(exact.quantize(Decimal(1).scaleb(-places), context=_WIDE))
    return number if number % 1 else int(number)


def add_months(day: int, months: int) -> int:
    """The same day of a later month, or its last day if it is too short."""
    start = as_date(day)
    if months % 1:
        raise ValueError(f"{months} is not a whole number of months")
    year, month = divmod(start.year * 12 + start.month - 1 + int(months), 12)
    year = min(max(year, date.min.year), date.max.year)
    return date(year, month + 1, min(start.day, calendar.monthrange(year, month + 1)[1])).toordinal()


def months_between(earlier: int, later: int) -> int:
    """Whole calendar months, rounded down."""
    start, end = as_date(earlier), as_date(later)
    months = (end.year - start.year) * 12 + end.month - start.month
    return months if add_months(earlier, months) <= later else months - 1


class OnlyValue:
    """An aggregate for a subquery that stands for one value. Of several, SQLite would take the first."""

    NAME = "only_value"

    def __init__(self) -> None:
        self._values: set[Any] = set()

    def step(self, value: Any) -> None:
        self._values.add(value)
        if len(self._values) > 1:
            raise ValueError

    def finalize(self) -> Any:
        return next(iter(self._values), None)


def _null_in_null_out(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *arguments: None if None in arguments else function(*arguments)


_BY_NAME_AND_ARITY: dict[tuple[str, int], Callable[..., Any]] = {
    # SQLite's own rounding differs between its versions, and floor and ceil are not in every build.
    ("round", 1): rounded,
    ("round", 2): rounded,
    ("floor", 1): lambda number: math.floor(round(number, EXACT_PLACES)),
    ("ceil", 1): lambda number: math.ceil(round(number, EXACT_PLACES)),
    ("add_months", 2): add_months,
    ("months_between", 2): months_between,
    ("month_start", 1): lambda day: as_date(day).replace(day=1).toordinal(),
    ("year", 1): lambda day: as_date(day).year,
    ("month", 1): lambda day: as_date(day).month,
    ("day", 1): lambda day: as_date(day).day,
    ("weekday", 1): lambda day: as_date(day).isoweekday(),
    ("date_of", 1): lambda time: as_time(time).toordinal(),
    ("hour_of", 1): lambda time: as_time(time).hour + as_time(time).minute / 60,
    ("time_at", 2): lambda day, hour: as_date(day).toordinal() * HOURS_A_DAY + hour,
}
ADDED = {key: _null_in_null_out(function) for key, function in _BY_NAME_AND_ARITY.items()}
ON_TEXT = ("length", "lower", "upper", "substr", "instr", "like")
AGGREGATES = ("count", "sum", "total", "avg", "min", "max")
_BUILT_IN = (*AGGREGATES, "abs", "iif", "coalesce", "ifnull", *ON_TEXT)
ALLOWED = tuple(dict.fromkeys([*_BUILT_IN, *(name for name, _ in ADDED)]))
