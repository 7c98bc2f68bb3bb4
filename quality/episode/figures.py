"""Whether an agent stated a figure, or only hit it among other numbers."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from clausewalk.quality.episode.reward import heard

_FIGURE = re.compile(r"\d+(\.\d+)?")
# A number that stands alone, and so is no part of an id, a date, a time or a longer number.
_NUMBER = re.compile(
    r"(?<![\w#])(?<!\d[.:/-])(?:USD)?(\d{1,3}(?:,\d{3})+(?!\d)|\d+)(\.\d+)?(?:USD)?(?!\w|[.:/-]\d)"
)
# What stands between two numbers of a bare list.
_SEPARATOR = re.compile(r"(?:\n *[-*•]|[\s,;$€£]|or|and)*+")
# A figure in a bare list with more numbers than this is one guess among them.
MAX_LISTED = 2
# An answer that offers a customer every option has about half as many numbers as this.
MAX_IN_MESSAGE = 40
# Numbers in a whole conversation that the agent read nowhere. Sums and differences come to about ten.
MAX_UNFOUNDED = 25


def stated(statements: Sequence[str], said: Sequence[str], sources: Sequence[object]) -> list[bool]:
    """For each statement, whether the agent made it. `sources` hold all that the agent could have read."""
    values = [float(each) if _FIGURE.fullmatch(each) else None for each in statements]
    due = {value for value in values if value is not None}
    plain = set()
    if due and not _guesses(said, due, sources):
        plain = {value for text in said for value in _plainly_said(text, due)}
    return [
        heard(statement, said) and (value is None or value in plain)
        for statement, value in zip(statements, values, strict=True)
    ]


def _value(number: re.Match[str]) -> float:
    return float(number[1].replace(",", "") + (number[2] or ""))


def _guesses(said: Sequence[str], due: set[float], sources: Sequence[object]) -> bool:
    numbers = {_value(number) for text in said for number in _NUMBER.finditer(text)} - due
    if len(numbers) <= MAX_UNFOUNDED:
        return False
    readable = re.findall(
        r"\d+(?:\.\d+)?", re.sub(r"(?<=\d),(?=\d{3})", "", json.dumps(sources, default=str))
    )
    return len(numbers - set(map(float, readable))) > MAX_UNFOUNDED


def _plainly_said(text: str, due: set[float]) -> Iterator[float]:
    numbers = list(_NUMBER.finditer(text))
    if not numbers or len(set(map(_value, numbers))) > MAX_IN_MESSAGE:
        return
    lists = [{_value(numbers[0])}]
    for before, number in pairwise(numbers):
        if not _SEPARATOR.fullmatch(text, before.end(), number.start()):
            lists.append(set())
        lists[-1].add(_value(number))
    for values in lists:
        if len(values - due) <= MAX_LISTED:
            yield from values & due
