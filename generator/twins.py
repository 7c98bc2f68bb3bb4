"""A task's twin: the same scenario, on rows that turn one of its decisions."""

from collections.abc import Iterator

from clausewalk.generator.authors.rules import build
from clausewalk.generator.authors.sides import MAX_TURNED_ROWS, Option
from clausewalk.generator.authors.survey import option_for
from clausewalk.generator.candidate import gate
from clausewalk.generator.coordinator import Brief
from clausewalk.generator.streams import stream
from clausewalk.policies.core.database import differing_rows
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.scene import Choices, Draw
from clausewalk.quality.finding import Finding
from clausewalk.task.contrast import contrast
from clausewalk.task.identity import split_of
from clausewalk.task.record import Case, Task

CHECK = "twin"


def twin_of(pack: Pack, task: Task, *, id: str, index: int) -> Task | Finding:
    """The twin, through the gate, or why there is none. The same task always gives the same twin."""
    case = task.case
    if case is None:
        return Finding(check=CHECK, detail="It has no stored case, since a model wrote it.")
    if case.recipe is None:
        detail = "An earlier version wrote it. Run `gen vary --seed N` first, and make twins of that run."
        return Finding(check=CHECK, detail=detail)
    brief = Brief(index, id, case.recipe.difficulty, [])
    problem = "No other rows would give its words another answer."
    for draws, traits in _turned_cases(pack, task, case):
        draft = build(pack, brief, draws, traits, case.recipe.seed, case.recipe.avoided, case.declined)
        if isinstance(draft, Finding):
            problem = draft.detail
        elif unlike := _no_twin(task, draft):
            problem = unlike
        elif findings := gate(pack, draft):
            problem = findings[0].detail
        else:
            draft.scenario, draft.original = task.scenario, task.original
            draft.twin_of, draft.split = task.id, split_of(task)
            draft.contrast = contrast(task.expected, task.rows, draft.rows)
            return draft
    return Finding(check=CHECK, detail=problem)


def _turned_cases(pack: Pack, task: Task, case: Case) -> Iterator[tuple[list[Draw], Choices]]:
    """The case with one draw on another side. Chance picks the draw, or it would always be the first."""
    positions = list(range(len(case.draws)))
    stream(CHECK, task.id).shuffle(positions)
    for position in positions:
        if option := option_for(pack, case.draws[position]):
            for side in option.turns:
                yield _turned(case, position, option, side)


def _turned(case: Case, position: int, option: Option, side: Draw) -> tuple[list[Draw], Choices]:
    """A fact that is also the customer's turns wherever it was asked for."""
    traits = case.traits | {name: value for name, value in side.choices.items() if name in case.traits}
    draws = [
        Draw(draw.request, {name: traits.get(name, value) for name, value in draw.choices.items()})
        for draw in case.draws
    ]
    chosen, facts = draws[position].choices, option.draw.choices
    details = {name: value for name, value in chosen.items() if name not in facts}
    devices_off = dict.fromkeys(option.wording.one_sided, False)
    draws[position] = Draw(side.request, devices_off | details | side.choices)
    return draws, traits


def _no_twin(task: Task, draft: Task) -> str | None:
    if draft.scenario != (task.original or task.scenario):
        return "With a decision turned, the pack words it differently."
    if (draft.actions, draft.statements) == (task.actions, task.statements):
        return "With a decision turned, its gold is the same."
    if len(differing_rows(task.rows, draft.rows)) > MAX_TURNED_ROWS:
        return f"Turning a decision changes more than {MAX_TURNED_ROWS} rows."
    return None
