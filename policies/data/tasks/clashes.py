"""Which cases seldom fit into one task, found by trying, so that the planner keeps them apart."""

import random
from collections.abc import Mapping, Sequence

from clausewalk.policies.core.scene import Unsuitable
from clausewalk.policies.data.tasks.pairs import Pair
from clausewalk.policies.data.tasks.placing import Placing, usable
from clausewalk.policies.data.tasks.rows import random_ids
from clausewalk.policies.data.tasks.search import Search
from clausewalk.policies.data.tasks.stage import Stage

# By action, then by case.
AllCases = Mapping[str, Mapping[str, Sequence[Pair]]]


def clashes(search: Search, cases: AllCases) -> dict[tuple[str, str], list[str]]:
    """For each (action, case), the names that it must take for itself with `Scene.exclusive`."""
    taken: dict[tuple[str, str], list[str]] = {
        (action, case): [] for action in cases for case in cases[action]
    }
    for action, case in taken:
        pairs = cases[action][case]
        others = [name for name in cases if all(name != each.name for each, _ in pairs[0].calls)]
        rng = random.Random(f"{action} {case}")
        clashing = [name for name in others if _clashes(search, pairs, list(cases[name].values()), rng)]
        if all(name in clashing for name in others if search.data.actions[name].is_tool):
            continue  # it needs some work beside it, however many tries that takes
        for name in clashing:
            for key in [(action, case), *((name, each) for each in cases[name])]:
                taken[key].append(f"the rows of {action} ({case}) or of {name}")
    return taken


def _clashes(
    search: Search, pairs: Sequence[Pair], theirs: Sequence[Sequence[Pair]], rng: random.Random
) -> bool:
    """Whether the case fails beside one of the other action's, and then beside one of two more."""
    if not _meet(search, pairs, theirs[0][0]):
        return False

    def fails(*, first: bool) -> bool:
        other = rng.choice([each for each in theirs if not each[0].before] or theirs)
        return not _fit(search, [pairs, other] if first else [other, pairs], rng)

    return fails(first=True) and (fails(first=False) or fails(first=True))


def _meet(search: Search, pairs: Sequence[Pair], other: Pair) -> bool:
    """Whether the case has a say in the customer's row, or in rows that the other action counts."""
    rows, theirs = search.rows, search.moves[other.action.name]
    for pair in pairs:
        knob = pair.knob
        if knob.table == rows.customers and (
            (knob.table, knob.name) in theirs.columns or rows.is_watched([(knob.table, knob.key, knob.name)])
        ):
            return True
        read = {table for table, _ in search.moves[pair.action.name].columns}
        if any(table in read and rows.parent_table(table) == rows.customers for table in theirs.scanned):
            return True
    return False


def _fit(search: Search, both: Sequence[Sequence[Pair]], rng: random.Random) -> bool:
    stage = Stage(search.rows, search.rows.empty, search.rows.empty)
    try:
        for pairs in both:
            moves = [search.moves[action.name] for action, _ in pairs[0].calls]
            Placing(stage, moves, rng, random_ids(rng)).place(usable(stage, pairs), at_edge=False)
    except Unsuitable:
        return False
    return True
