"""How far a run leans to refusing or to granting the same words, so that the next task can even it out."""

from collections import defaultdict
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
    added: dict[str, int] = defaultdict(int)
    for side in sides:
        lean = 1 if side.refused else -1
        if side.first:
            added[key_of(wording, side.ladder)] += lean
            added[f"{request} when {difficulty}"] += lean
        else:
            added[f"{key_of(wording, side.ladder)} as a fallback"] += lean
    return dict(added)


def key_of(wording: str, ladder: int) -> str:
    return f"{wording}, ladder {ladder}"


def leaning_of(task: Task) -> Balance:
    case = task.case
    added: dict[str, int] = {}
    if case and case.recipe:
        draws = [ladder.draw for ladder in case.ladders]
        for decision in task.decisions or ():
            if decision.on_records:
                draw = draws[decision.ladder]
                side = Side(decision.ladder - draws.index(draw), decision.first, decision.refused)
                add_to(added, leaning(case.wordings[draw], case.recipe.difficulty, (side,)))
    return added


def add_to(balance: dict[str, int], added: Balance) -> None:
    for key, lean in added.items():
        balance[key] = balance.get(key, 0) + lean
