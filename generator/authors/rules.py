"""The rules author: it builds the planned draws and lets the rules decide the gold."""

import random
from collections.abc import Container, Sequence
from dataclasses import replace

from clausewalk.generator.authors.decisions import decisions_of
from clausewalk.generator.authors.plan import Planner
from clausewalk.generator.authors.sides import Wording
from clausewalk.generator.authors.survey import survey, wordings_of
from clausewalk.generator.authors.wording import render
from clausewalk.generator.candidate import FailedAttempt
from clausewalk.generator.coordinator import Brief
from clausewalk.generator.manifest import Settings
from clausewalk.generator.streams import stream
from clausewalk.policies.core.climb import GOING_BACK, Climb, Unsound, climb, open_detours
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.scene import MOTIVE, Choices, Draw, Scene, Undecided, Unsuitable
from clausewalk.quality import gold
from clausewalk.quality.finding import Finding
from clausewalk.task.record import Case, Recipe, Task

# A task that was to be hard, but for which no more work fitted, is labelled medium.
FEWEST_HARD_WRITES = 2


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
        rng = stream(self._pack.name, self._settings.seed, self._settings.difficulty, brief.index, attempt)
        draws = self._planner.plan(_lesser(brief, attempt), rng)
        return compose(self._pack, brief, draws, rng, rng)


def _lesser(brief: Brief, attempt: int) -> Brief:
    """A repair asks for less, since the draws that failed to go together would otherwise be planned again."""
    if attempt == 0:
        return brief
    lead, rest = brief.targets[:1], brief.targets[1:]
    if attempt == 1:
        return replace(brief, targets=lead + [target for target in rest if target in brief.needed])
    return replace(brief, targets=lead, balance={})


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
    wordings = wordings_of(pack, draws)
    motives = [each.motives for each in wordings if each and each.motives is not None]
    traits = dict(traits or {})
    if motives and MOTIVE not in traits and (shared := frozenset.intersection(*motives)):
        traits[MOTIVE] = structure.choice(sorted(shared))
    # A device that only one side offers would give that side away.
    even = [
        Draw(draw.request, dict.fromkeys(wording.one_sided if wording else (), False) | draw.choices)
        for draw, wording in zip(draws, wordings, strict=True)
    ]
    return build(pack, brief, even, traits, surface.getrandbits(48), avoid)


def build(
    pack: Pack,
    brief: Brief,
    draws: Sequence[Draw],
    traits: Choices,
    seed: int,
    avoid: Container[str],
    declined: list[str] | None = None,
) -> Task | Finding:
    """The same arguments give the same task. `declined` takes the place of the detours that it would list."""
    rng = random.Random(seed)
    scene = Scene(pack, brief.difficulty, rng, rng, avoid)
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
    wordings = wordings_of(pack, draws)
    declined = _declined(scene, climbed, wordings) if declined is None else declined
    scenario, cue = render(rng, scene, declined)
    case = Case(
        traits=scene.traits,
        draws=scene.draws,
        ladders=scene.ladders,
        verdicts=climbed.verdicts,
        cue=cue,
        declined=declined,
        devices=sorted(scene.devices | ({"fallback"} if _falls_back(scene, climbed) else set())),
        wordings=[each.name if each else "" for each in wordings],
        recipe=Recipe(seed=seed, difficulty=brief.difficulty, avoided=scene.avoided),
    )
    too_little = brief.difficulty == "hard" and len(climbed.writes) < FEWEST_HARD_WRITES
    return Task(
        id=brief.id,
        index=brief.index,
        domain=pack.name,
        difficulty="medium" if too_little else brief.difficulty,
        assurance=pack.assurance,
        targets=brief.targets,
        scenario=scenario,
        expected=gold.assertions(scene.ladders, climbed),
        actions=[call for call, _ in gold.claimed_actions(scene.ladders, climbed)],
        statements=gold.statements(climbed),
        rows=scene.rows,
        case=case,
        decisions=decisions_of(pack, case, climbed, wordings),
    )


def _declined(scene: Scene, climbed: Climb, wordings: Sequence[Wording | None]) -> list[str]:
    """Where the records decide, those of every side, or the list would tell which side this is."""
    words = {GOING_BACK}.union(*(each.detours for each in wordings if each))
    return sorted(words.union(open_detours(scene.pack, scene.ladders, climbed, words)))


def _falls_back(scene: Scene, climbed: Climb) -> bool:
    return any(
        not ladder.each and {"refused", "granted"} <= {verdict.result for verdict in verdicts}
        for ladder, verdicts in zip(scene.ladders, climbed.verdicts, strict=True)
    )
