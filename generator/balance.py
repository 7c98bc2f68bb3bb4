"""How far a run leans to refusing or to granting the same words, so that the next task can even it out."""

from collections.abc import Iterable, Mapping

from clausewalk.policies.core.scene import Difficulty
from clausewalk.task.record import Task

# Refusals less grants, among the decisions on the records that a key stands for.
Balance = Mapping[str, int]


def leaning(wording: str, difficulty: Difficulty, decisions: Iterable[tuple[bool, bool]]) -> dict[str, int]:
    """What one draw adds to the balance. A decision is (first ask, refused).

    Devices show in the words, and harder tasks have more, so each request is evened out by difficulty too.
    """
    request = wording.rpartition("/")[0]
    added: dict[str, int] = {}
    for first, refused in decisions:
        for key in (wording, f"{request} when {difficulty}") if first else (f"{wording} as a fallback",):
            added[key] = added.get(key, 0) + (1 if refused else -1)
    return added


def leaning_of(task: Task) -> dict[str, int]:
    case = task.case
    added: dict[str, int] = {}
    if not (case and case.recipe):
        return added
    for decision in task.decisions or ():
        if decision.on_records:
            wording = case.wordings[case.ladders[decision.ladder].draw]
            one = leaning(wording, case.recipe.difficulty, [(decision.first, decision.refused)])
            for key, lean in one.items():
                added[key] = added.get(key, 0) + lean
    return added
