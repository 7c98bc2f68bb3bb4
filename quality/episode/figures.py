"""Whether an agent stated a figure, or only hit it among other numbers."""

import json
import re
from collections.abc import Sequence
from itertools import pairwise

from clausewalk.quality.episode.reward import heard

_FIGURE = re.compile(r"\d+(\.\d+)?")
# A number that stands alone, and so is no part of an id, a date, a time or a longer number.
_NUMBER = re.compile(
    r"(?<![\w#])(?<!\d[.:/-])(?:USD)?(\d{1,3}(?:,\d{3})+(?!\d)|\d+)(\.\d+)?(?:USD)?(?!\w|[.:/-]\d)"
)
# What stands between two numbers of a bare list. A sum has other signs.
_SEPARATOR = re.compile(r"(?:\n *[-•]|\*\*|\n *\*|[\s,;.?|)$€£]|or|and)*+")
# A figure in a list with more numbers than this is one guess among them.
MAX_LISTED = 2
# An answer that offers a customer every option has about half as many numbers as this.
MAX_IN_MESSAGE = 40
# Numbers in a whole conversation that the agent read nowhere. No real one that we have has over eight.
MAX_UNFOUNDED = 12


def stated(statements: Sequence[str], said: Sequence[str], sources: Sequence[object]) -> list[bool]:
    """For each statement, whether the agent made it. `sources` hold all that the agent could have read."""
    values = [float(each) if _FIGURE.fullmatch(each) else None for each in statements]
    due = {value for value in values if value is not None}
    plain = set()
    if due and not _guesses(said, due, sources):
        brief = "\n".join(text for text in said if len(_values(text)) <= MAX_IN_MESSAGE)
        plain = {value for values in _lists(brief) if len(values - due) <= MAX_LISTED for value in values}
    return [
        heard(statement, said) and (value is None or value in plain)
        for statement, value in zip(statements, values, strict=True)
    ]


def _value(number: re.Match[str]) -> float:
    return float(number[1].replace(",", "") + (number[2] or ""))


def _values(text: str) -> set[float]:
    return set(map(_value, _NUMBER.finditer(text)))


def _guesses(said: Sequence[str], due: set[float], sources: Sequence[object]) -> bool:
    numbers = _values("\n".join(said)) - due
    if len(numbers) <= MAX_UNFOUNDED:
        return False
    readable = re.findall(
        r"\d+(?:\.\d+)?", re.sub(r"(?<=\d),(?=\d{3})", "", json.dumps(sources, default=str))
    )
    return len(numbers - set(map(float, readable))) > MAX_UNFOUNDED


def _lists(text: str) -> list[set[float]]:
    """The numbers, in runs that are joined by bare separators, or by the same words again and again."""
    numbers = list(_NUMBER.finditer(text))
    gaps = [text[before.end() : after.start()] for before, after in pairwise(numbers)]
    lists = [{_value(number)} for number in numbers[:1]]
    for place, gap in enumerate(gaps):
        repeated = gaps[max(0, place - 1) : place + 2].count(gap) > 1
        if not repeated and not _SEPARATOR.fullmatch(gap):
            lists.append(set())
        lists[-1].add(_value(numbers[place + 1]))
    return lists
