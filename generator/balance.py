"""How far a run leans to refusing or to granting the same words, so that the next task can even it out."""

from collections import Counter
from collections.abc import Mapping
from functools import cache

from clausewalk.policies.core.scene import Difficulty
from clausewalk.task.record import Task

# Refusals less grants, among the decisions on the records that a key stands for.
Balance = Mapping[str, int]


@cache
def leaning(wording: str, difficulty: Difficulty, decisions: tuple[tuple[bool, bool], ...]) -> Balance:
    """What one draw adds to the balance. A decision is (first ask, refused).

    Devices show in the words, and harder tasks have more, so each request is evened out by difficulty too.
    """
    request = wording.rpartition("/")[0]
    added: Counter[str] = Counter()
    for first, refused in decisions:
        for key in (wording, f"{request} when {difficulty}") if first else (f"{wording} as a fallback",):
            added[key] += 1 if refused else -1
    return added


def leaning_of(task: Task) -> Balance:
    case = task.case
    added: Counter[str] = Counter()
    if case and case.recipe:
        for decision in (each for each in task.decisions or () if each.on_records):
            wording = case.wordings[case.ladders[decision.ladder].draw]
            added.update(leaning(wording, case.recipe.difficulty, ((decision.first, decision.refused),)))
    return added
