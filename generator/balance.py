"""How far a run leans to refusing or to granting the same words, so that the next task can even it out."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from clausewalk.policies.core.scene import Difficulty
from clausewalk.task.record import Task

# Refusals less grants, among the decisions on the records that a key stands for.
Balance = Mapping[str, int]


class Side(NamedTuple):
    """How a decision on the records comes out. `ladder` counts from the first of its draw."""

    ladder: int
    first: bool
    refused: bool


@cache
def leaning(wording: str, difficulty: Difficulty, sides: tuple[Side, ...]) -> Balance:
    """What one draw adds to the balance.

    Devices show in the words, and harder tasks have more, so each request is evened out by difficulty too.
    """
    request = wording.rpartition("/")[0]
    added: Counter[str] = Counter()
    for side in sides:
        lean = 1 if side.refused else -1
        if side.first:
            added[key_of(wording, side.ladder)] += lean
            added[f"{request} when {difficulty}"] += lean
        else:
            added[f"{key_of(wording, side.ladder)} as a fallback"] += lean
    return added


def key_of(wording: str, ladder: int) -> str:
    return f"{wording}, ladder {ladder}"


def leaning_of(task: Task) -> Balance:
    case = task.case
    added: Counter[str] = Counter()
    if case and case.recipe:
        draws = [ladder.draw for ladder in case.ladders]
        for decision in (each for each in task.decisions or () if each.on_records):
            draw = draws[decision.ladder]
            side = Side(decision.ladder - draws.index(draw), decision.first, decision.refused)
            added.update(leaning(case.wordings[draw], case.recipe.difficulty, (side,)))
    return added
