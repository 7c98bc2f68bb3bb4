"""How values are written in instructions, and how the gate finds them there."""

import re
import string
from datetime import date
from functools import lru_cache
from typing import Any

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
# Only ASCII letters join: scripts without spaces set ids right against their words.
_JOINING = frozenset(string.ascii_letters + string.digits)


def day(iso: str) -> str:
    """'2024-05-20' → 'May 20'."""
    when = date.fromisoformat(iso)
    return f"{_MONTHS[when.month - 1]} {when.day}"


def money(amount: float) -> str:
    return f"${amount:,.0f}" if amount == int(amount) else f"${amount:,.2f}"


def count(number: int, noun: str) -> str:
    """'no bags', 'one bag', '12 bags'."""
    spelled = _NUMBERS[number] if number < len(_NUMBERS) else number
    return f"{spelled} {noun}" if number == 1 else f"{spelled} {noun}s"


def listed(items: list[str], last: str = "and") -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} {last} {items[-1]}"


def sentences(*parts: str) -> str:
    """Joins those that are not empty."""
    return " ".join([part for part in parts if part])


def digits(amount: float) -> str:
    """An amount as the harness looks for it: no sign, no commas and no trailing zeros."""
    return f"{abs(amount):.2f}".rstrip("0").rstrip(".")


@lru_cache(maxsize=4096, typed=True)
def spellings(value: Any) -> tuple[str, ...]:
    """The lower-case forms in which a text may state a scalar."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        word = (_NUMBERS[int(value)],) if value in range(len(_NUMBERS)) else ()
        return (digits(value), f"{abs(value):.2f}", money(abs(value))[1:], *word)
    text = str(value).lower()
    if _ISO_DATE.fullmatch(text):
        try:
            return text, day(text).lower()
        except ValueError:
            return (text,)
    return (text, text.replace("_", " "), text.replace("_", "-")) if "_" in text else (text,)


def states(lowered_text: str, value: Any) -> bool:
    """Whether the lower-cased text holds the value as a whole word or phrase."""
    for form in spellings(value):
        if not form:
            return True
        start = lowered_text.find(form)
        while start >= 0:
            end = start + len(form)
            before, after = lowered_text[start - 1 : start], lowered_text[end : end + 1]
            if before not in _JOINING and after not in _JOINING:
                return True
            start = lowered_text.find(form, start + 1)
    return False
