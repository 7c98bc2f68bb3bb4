"""One task's variation: its case built again on a new surface, or else another with its violations."""

from collections import Counter
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from itertools import combinations
from random import Random
from typing import Any

from clausewalk.generator.authors.plan import Planner
from clausewalk.generator.authors.rules import compose
from clausewalk.generator.authors.survey import survey
from clausewalk.generator.candidate import gate
from clausewalk.generator.coordinator import Brief
from clausewalk.generator.streams import stream
from clausewalk.policies.core.pack import Pack
from clausewalk.quality.checks.duplicate import Seen
from clausewalk.quality.finding import Finding
from clausewalk.task.identity import reached, split_of
from clausewalk.task.record import Case, Task

# Chance spoils some drafts. A stored case cannot be swapped for another, as a new task's plan can, so it
# gets many more tries than a repair does.
MAX_DRAFTS = 60
CHECK = "vary"

# A draft, from the streams for its structure and its surface.
Write = Callable[[Random, Random], Task | Finding]


@dataclass(frozen=True)
class Variation:
    """No id in `avoid` recurs. Under `other_terms`, the same requests may get other verdicts."""

    pack: Pack
    seed: int
    avoid: Container[str]
    other_terms: bool
    seen: Seen = field(default_factory=Seen)

    def of(self, original: Task, *, id: str, index: int) -> Task | Finding:
        if original.case is None:
            return Finding(check=CHECK, detail="It has no stored case, since a model wrote it.")
        brief = Brief(index, id, original.difficulty or "medium", original.targets)
        varied = self._same_case(original, original.case, brief)
        if isinstance(varied, Finding) and original.violations:
            other = self._same_violations(original, brief)
            if isinstance(other, Finding):
                detail = f"{varied.detail} No other case has just its violations."
                return self._most_violations(original, brief) or Finding(check=CHECK, detail=detail)
            return other
        return varied

    def _same_case(self, original: Task, case: Case, brief: Brief) -> Task | Finding:
        if gone := [draw.request for draw in case.draws if draw.request not in self.pack.requests]:
            return Finding(check=CHECK, detail=f"The pack no longer has the request {gone[0]}.")

        def write(structure: Random, surface: Random) -> Task | Finding:
            draft = compose(self.pack, brief, case.draws, structure, surface, case.traits, self.avoid)
            if isinstance(draft, Task) and not self.other_terms and (change := difference(original, draft)):
                return Finding(check=CHECK, detail=change)
            return draft

        varied = self._first_sound(original, write, CHECK, same_violations=not self.other_terms)
        if isinstance(varied, Task):
            varied.split = split_of(original)
        return varied

    def _same_violations(self, original: Task, brief: Brief) -> Task | Finding:
        wanted = frozenset(original.violations)
        planner = Planner([option for option in survey(self.pack) if option.violations <= wanted])
        if not all(map(planner.reaches, wanted)):
            return Finding(check=CHECK, detail="The pack has no request for one of its violations.")

        def write(structure: Random, surface: Random) -> Task | Finding:
            targets = structure.sample(original.violations, len(original.violations))
            aimed = Brief(brief.index, brief.id, brief.difficulty, targets, needed=wanted)
            draws = planner.plan(aimed, structure)
            return compose(self.pack, aimed, draws, structure, surface, None, self.avoid)

        return self._first_sound(original, write, "redraw", same_violations=True)

    def _most_violations(self, original: Task, brief: Brief) -> Task | None:
        """For violations that the pack still reaches, but that no longer fit into one task."""
        within_reach = {clause for option in survey(self.pack) for clause in option.violations}
        if not within_reach.issuperset(original.violations):
            return None
        for size in range(len(original.violations) - 1, 0, -1):
            for fewer in combinations(original.violations, size):
                other = self._same_violations(original.model_copy(update={"violations": list(fewer)}), brief)
                if isinstance(other, Task):
                    return other
        return None

    def _first_sound(
        self, original: Task, write: Write, kind: str, *, same_violations: bool
    ) -> Task | Finding:
        """An id that comes up in two drafts is one that the pack fixes, and only such an id may be kept."""
        recurring: set[str] = set()
        problems: Counter[str] = Counter()
        for attempt in range(MAX_DRAFTS):
            key = kind, original.id, self.seed, attempt
            draft = write(stream(*key, "structure"), stream(*key, "surface"))
            if isinstance(draft, Finding):
                problems[draft.detail] += 1
            elif kept := {each for each in record_ids(draft) if each in self.avoid} - recurring:
                recurring |= kept
                problems[f"It keeps the id {min(kept)}. Have the pack draw ids with scene.new_id."] += 1
            elif findings := gate(self.pack, draft):
                problems[findings[0].detail] += 1
            elif draft.violations != original.violations and (same_violations or not draft.violations):
                problems[f"Built again, it violates {', '.join(draft.violations) or 'nothing'}."] += 1
            elif repeat := self.seen.admit(draft):
                problems[repeat.detail] += 1
            else:
                draft.varied_from, draft.repairs = original.id, attempt
                draft.passed.append("duplicate")
                return draft
        return Finding(check=CHECK, detail=problems.most_common(1)[0][0])


def difference(original: Task, draft: Task) -> str | None:
    """How the draft is more than another surface, if it is."""
    tools = [call.name for call in draft.actions or ()]
    if tools != [call.name for call in original.actions or ()]:
        return f"Built again, its gold calls {', '.join(tools) or 'nothing'}."
    if _structure(draft) != _structure(original):
        return "Built again, it has other details or devices, or reaches other rungs."
    return None


def _structure(task: Task) -> object:
    if (case := task.case) is None:
        return None
    return case.traits, case.draws, case.devices, list(map(reached, case.ladders, case.verdicts))


def record_ids(task: Task) -> set[str]:
    """The keys of the task's rows, and the text of every field named `id` or `…_id` at any depth."""
    found = {key for rows in task.rows.values() for key in rows}
    unread: list[tuple[str, Any]] = [("", task.rows)]
    while unread:
        name, value = unread.pop()
        if isinstance(value, dict):
            unread += value.items()
        elif isinstance(value, list):
            unread += ((name, each) for each in value)
        elif isinstance(value, str) and value and (name == "id" or name.endswith("_id")):
            found.add(value)
    return found
