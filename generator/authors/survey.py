"""The survey: which draws of a pack's requests violate which clauses, found by running the rules."""

from collections.abc import Iterator
from dataclasses import dataclass

from clausewalk.generator.streams import stream
from clausewalk.plumbing.errors import PackError, defined_at
from clausewalk.policies.core.clause import GENERAL, ClauseId
from clausewalk.policies.core.climb import Unsound, climb
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.scene import Choices, Draw, Scene, Undecided, Unsuitable

# Every combination is built at start-up.
MAX_COMBINATIONS = 5000
# Details and surface are left to chance, so a draw gets more than one try.
TRIES = 3


@dataclass(frozen=True, slots=True, eq=False)
class Option:
    """A draw, and what came of it alone. `traits` are its facts that are also the customer's."""

    draw: Draw
    traits: Choices
    taken: frozenset[str]
    violations: frozenset[ClauseId]
    tools: tuple[str, ...]
    requests: int
    conduct: bool
    last: bool
    aside: bool
    devices: bool


def survey(pack: Pack) -> list[Option]:
    return [option for name in pack.requests for option in _options(pack, name)]


def _options(pack: Pack, name: str) -> Iterator[Option]:
    rng = stream("survey", name)
    untried: list[tuple[Choices, int]] = [({}, 1)]
    problem, usable, tried = "", 0, 0
    while untried:
        facts, attempt = untried.pop()
        scene = Scene(pack, "easy", rng, rng)
        try:
            scene.build([Draw(name, facts)], finish=False)
            yield _option(pack, scene, Draw(name, facts))
            usable += 1
        except Undecided as fork:
            untried += [(facts | {fork.name: value}, 1) for value in reversed(fork.options)]
            tried += len(fork.options) - 1
        except (Unsuitable, Unsound) as error:
            problem = str(error)
            if attempt < TRIES:
                untried.append((facts, attempt + 1))
        if tried > MAX_COMBINATIONS:
            raise PackError(
                f"{defined_at(pack.requests[name])}: the request {name} has over {MAX_COMBINATIONS} "
                "combinations of facts. Make details of those that decide no violation."
            )
    if not usable:
        raise PackError(f"{defined_at(pack.requests[name])}: no draw of {name} makes a task. {problem}")


def _option(pack: Pack, scene: Scene, draw: Draw) -> Option:
    climbed = climb(pack, scene.rows, scene.ladders)
    violations = frozenset(climbed.violations)
    return Option(
        draw=draw,
        traits={name: value for name, value in draw.choices.items() if name in scene.traits},
        taken=frozenset(scene.taken),
        violations=violations,
        tools=tuple(call.name for call in climbed.writes),
        requests=len(scene.ladders),
        conduct=any(pack.clause[clause].flow == GENERAL for clause in violations),
        last=climbed.hand_over or any(ladder.last for ladder in scene.ladders),
        aside=all(ladder.aside for ladder in scene.ladders),
        devices=bool(scene.devices),
    )
