"""The rules author: it builds the planned draws and lets the rules decide the gold."""

import random
from collections.abc import Container, Sequence

from clausewalk.generator.authors.plan import Planner
from clausewalk.generator.authors.survey import survey
from clausewalk.generator.authors.wording import render
from clausewalk.generator.candidate import FailedAttempt
from clausewalk.generator.coordinator import Brief
from clausewalk.generator.manifest import Settings
from clausewalk.generator.streams import stream
from clausewalk.policies.core.climb import Climb, Unsound, climb, open_detours
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.scene import Choices, Draw, Scene, Undecided, Unsuitable
from clausewalk.quality import gold
from clausewalk.quality.finding import Finding
from clausewalk.task.record import Case, Task


class RulesAuthor:
    """Repairs by drawing again: a finding here means that chance spoiled the draft, not the wording."""

    def __init__(self, pack: Pack, settings: Settings) -> None:
        self._pack, self._settings = pack, settings
        self._planner = Planner(survey(pack))
        self.unreachable = {
            clause.id: "no request of the pack violates it"
            for clause in pack.clauses
            if not self._planner.reaches(clause.id)
        }

    def write(self, brief: Brief, failures: Sequence[FailedAttempt]) -> Task | Finding:
        return self.draw(brief, len(failures))

    def draw(self, brief: Brief, attempt: int) -> Task | Finding:
        key = self._pack.name, self._settings.seed, self._settings.difficulty, brief.index, attempt
        structure = stream(*key, "structure")
        draws = self._planner.plan(brief, structure)
        return compose(self._pack, brief, draws, structure, stream(*key, "surface"))


def compose(
    pack: Pack,
    brief: Brief,
    draws: Sequence[Draw],
    structure: random.Random,
    surface: random.Random,
    traits: Choices | None = None,
    avoid: Container[str] = (),
) -> Task | Finding:
    """The task for these draws. A stored case's draws and traits give that case again, on a new surface.

    No id in `avoid` is used.
    """
    scene = Scene(pack, brief.difficulty, structure, surface, avoid)
    try:
        scene.build(draws, traits)
        climbed = climb(pack, scene.rows, scene.ladders)
    except Unsound as problem:
        return Finding(check=problem.check, detail=str(problem))
    except Unsuitable as problem:
        return Finding(check="author", detail=f"The requests do not go together: {problem}.")
    except Undecided as fork:
        detail = f'The fact "{fork.name}" has no value. Ask for facts whatever the details and devices are.'
        return Finding(check="author", detail=detail)
    declined = open_detours(pack, scene.ladders, climbed)
    scenario, cue = render(surface, scene.customer.known, scene.unknown, scene.ladders, declined)
    case = Case(
        traits=scene.traits,
        draws=scene.draws,
        ladders=scene.ladders,
        verdicts=climbed.verdicts,
        cue=cue,
        declined=declined,
        devices=sorted(scene.devices | ({"fallback"} if _falls_back(scene, climbed) else set())),
    )
    return Task(
        id=brief.id,
        index=brief.index,
        domain=pack.name,
        difficulty=brief.difficulty,
        assurance="proved",
        targets=brief.targets,
        scenario=scenario,
        expected=gold.assertions(scene.ladders, climbed),
        actions=[call for call, _ in gold.claimed_actions(scene.ladders, climbed)],
        statements=gold.statements(climbed),
        rows=scene.rows,
        case=case,
    )


def _falls_back(scene: Scene, climbed: Climb) -> bool:
    return any(
        not ladder.each and {"refused", "granted"} <= {verdict.result for verdict in verdicts}
        for ladder, verdicts in zip(scene.ladders, climbed.verdicts, strict=True)
    )
