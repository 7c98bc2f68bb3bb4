"""Wordings and their sides: draws of one request that read the same, and that the rows tell apart."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import get_args

from clausewalk.generator.balance import Balance, Side, leaning
from clausewalk.policies.core.ask import Ladder
from clausewalk.policies.core.clause import GENERAL, ClauseId
from clausewalk.policies.core.climb import Climb, Step, proposed_detours
from clausewalk.policies.core.database import Database, differing_rows
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.rule import Rule
from clausewalk.policies.core.scene import Choices, Difficulty, Draw, Scene
from clausewalk.quality import gold
from clausewalk.task.contrast import contrast

# A twin's rows differ from its source's in no more than this.
MAX_TURNED_ROWS = 3

# Where an ask stands in a draw: the ladder's position, and the rung. All the asks of a sweep have rung 0.
Place = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Sample:
    """One draw, built alone and climbed."""

    draw: Draw
    scene: Scene
    climbed: Climb


@dataclass(slots=True)
class Stake:
    """The clauses that an ask breaks on some side, and the rules that say so."""

    clauses: set[ClauseId] = field(default_factory=set)
    rules: list[Rule] = field(default_factory=list)


@dataclass(frozen=True, slots=True, eq=False)
class Wording:
    """What holds for all its sides alike, so that nothing said or arranged gives one away.

    `stakes` has each ask that the records decide, and `turned` the fields in which the sides' rows differ.
    `one_sided` are the devices that only some sides offer. `motives` is None if any will do.
    """

    name: str
    stakes: dict[Place, Stake]
    turned: frozenset[str]
    detours: frozenset[str]
    one_sided: frozenset[str]
    taken: frozenset[str]
    motives: frozenset[str] | None
    last: bool


@dataclass(frozen=True, eq=False)
class Option:
    """A draw, and what came of it alone. `traits` are its facts that are also the customer's.

    `decisions` are those on the records. `turns` are the other sides that
    make a twin, the nearest first, and `turn_writes` says whether one of those writes.
    """

    draw: Draw
    wording: Wording
    traits: Choices
    violations: frozenset[ClauseId]
    tools: tuple[str, ...]
    requests: int
    conduct: bool
    aside: bool
    devices: bool
    decisions: tuple[Side, ...]
    turns: tuple[Draw, ...]
    turn_writes: bool

    @cached_property
    def first_decisions(self) -> int:
        return sum(side.first for side in self.decisions)

    @cached_property
    def leanings(self) -> dict[Difficulty, Balance]:
        """What it adds to the run's balance, in a task of each difficulty."""
        return {each: leaning(self.wording.name, each, self.decisions) for each in get_args(Difficulty)}


def options_of(pack: Pack, samples: Sequence[Sample]) -> list[Option]:
    """The options of one request, from all its samples."""
    alike: dict[object, list[Sample]] = defaultdict(list)
    for sample in samples:
        alike[_words(sample.scene)].append(sample)
    options = []
    for number, sides in enumerate(alike.values()):
        wording = _wording(pack, f"{sides[0].draw.request}/{number}", sides)
        options += [_option(pack, sample, wording, sides) for sample in sides]
    return options


def place_of(position: int, ladder: Ladder, rung: int) -> Place:
    return position, 0 if ladder.sweeps else rung


def reached(ladder: Ladder, step: Step) -> list[int]:
    """The rungs that are decisions."""
    if ladder.aside:
        return []
    return [rung for rung, verdict in enumerate(step.verdicts) if verdict.result != "unreached"]


def _words(scene: Scene) -> object:
    ladders = [(ladder.topic, ladder.words, ladder.together, ladder.aside) for ladder in scene.ladders]
    return scene.customer.known, scene.story, frozenset(scene.unknown), tuple(ladders)


def _decided(sample: Sample) -> Iterator[tuple[Place, Ladder, Step, int]]:
    for step in sample.climbed.steps:
        ladder = sample.scene.ladders[step.position]
        for rung in reached(ladder, step):
            yield place_of(step.position, ladder, rung), ladder, step, rung


def _stakes(sides: Sequence[Sample]) -> dict[Place, Stake]:
    refused: dict[Place, Stake] = defaultdict(Stake)
    lawful: set[Place] = set()
    for sample in sides:
        for place, _, step, rung in _decided(sample):
            if rung not in step.objections:
                lawful.add(place)
                continue
            stake = refused[place]
            stake.clauses.update(step.verdicts[rung].clauses)
            stake.rules += [rule for rule in step.objections[rung] if rule not in stake.rules]
    return {place: stake for place, stake in refused.items() if place in lawful}


def _wording(pack: Pack, name: str, sides: Sequence[Sample]) -> Wording:
    scenes, stakes = [sample.scene for sample in sides], _stakes(sides)
    offered = [scene.offered for scene in scenes]
    motives = [frozenset(scene.motives) for scene in scenes if scene.motives is not None]
    detours: set[str] = set()
    turned: set[str] = set()
    for sample in sides if stakes else ():
        detours |= proposed_detours(pack, sample.scene.ladders, sample.climbed)
        turned |= _differing_fields(scenes[0].rows, sample.scene.rows)
    return Wording(
        name=name,
        stakes=stakes,
        turned=frozenset(turned),
        detours=frozenset(detours),
        one_sided=frozenset(set.union(*offered) - set.intersection(*offered)),
        taken=frozenset(each for scene in scenes for each in scene.taken),
        motives=frozenset.intersection(*motives) if motives else None,
        last=any(
            each.climbed.hand_over or any(ladder.last for ladder in each.scene.ladders) for each in sides
        ),
    )


def _differing_fields(ours: Database, theirs: Database) -> set[str]:
    """The outermost and the innermost name on the way to each cell that differs."""
    paths = [each.field.split(".") for each in contrast([], ours, theirs).differences if each.field]
    return {name for path in paths for name in (path[0], path[-1])}


def _option(pack: Pack, sample: Sample, wording: Wording, sides: Sequence[Sample]) -> Option:
    scene, climbed, facts = sample.scene, sample.climbed, sample.draw.choices
    violations = frozenset(climbed.violations)
    turns = [other for other in sides if wording.stakes and _makes_twin(sample, other)]
    turns.sort(key=lambda other: len(facts.items() ^ other.draw.choices.items()))
    return Option(
        draw=sample.draw,
        wording=wording,
        traits={name: value for name, value in facts.items() if name in scene.traits},
        violations=violations,
        tools=tuple(call.name for call in climbed.writes),
        requests=len(scene.ladders),
        conduct=any(pack.clause[clause].flow == GENERAL for clause in violations),
        aside=all(ladder.aside for ladder in scene.ladders),
        devices=bool(scene.devices),
        decisions=tuple(
            Side(step.position, ladder.each or rung == 0, rung in step.objections)
            for place, ladder, step, rung in _decided(sample)
            if place in wording.stakes
        ),
        turns=tuple(other.draw for other in turns),
        turn_writes=any(other.climbed.writes for other in turns),
    )


def _makes_twin(sample: Sample, other: Sample) -> bool:
    return (
        _refusals(sample) != _refusals(other)
        and _answer(sample) != _answer(other)
        and len(differing_rows(sample.scene.rows, other.scene.rows)) <= MAX_TURNED_ROWS
    )


def _refusals(sample: Sample) -> set[tuple[int, int]]:
    return {(step.position, rung) for step in sample.climbed.steps for rung in step.objections}


def _answer(sample: Sample) -> object:
    return sample.climbed.writes, sample.climbed.hand_over, gold.statements(sample.climbed)
