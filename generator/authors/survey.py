"""The survey: what each draw of a pack's requests comes to, found by building it and running the rules."""

import random
import weakref
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from clausewalk.generator.authors.sides import Option, Sample, Wording, options_of
from clausewalk.plumbing.errors import PackError, defined_at
from clausewalk.policies.core.climb import Climb, Unsound, climb
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.scene import Choice, Choices, Draw, Scene, Undecided, Unsuitable

# Every combination is built at start-up.
MAX_COMBINATIONS = 5000
# Details and surface are left to chance, so a draw gets more than one try.
TRIES = 3

Facts = tuple[tuple[str, Choice], ...]


@dataclass(frozen=True, slots=True)
class RequestSurvey:
    """`forks` names the fact that the request asks for next, once it has these."""

    options: dict[Facts, Option]
    forks: dict[Facts, str]


# By the identity of the pack, for as long as it lives. A pack has no hash.
_SURVEYS: dict[int, dict[str, RequestSurvey]] = {}


def survey(pack: Pack) -> list[Option]:
    return [option for name in pack.requests for option in _surveyed(pack, name).options.values()]


def option_for(pack: Pack, draw: Draw) -> Option | None:
    """The option with the draw's facts, whatever its details. None if the survey could not build it."""
    if draw.request not in pack.requests:
        return None
    surveyed = _surveyed(pack, draw.request)
    facts: Facts = ()
    while (name := surveyed.forks.get(facts)) is not None and name in draw.choices:
        facts += ((name, draw.choices[name]),)
    return surveyed.options.get(facts)


def wordings_of(pack: Pack, draws: Sequence[Draw]) -> list[Wording | None]:
    options = (option_for(pack, draw) for draw in draws)
    return [option.wording if option else None for option in options]


def _surveyed(pack: Pack, name: str) -> RequestSurvey:
    if id(pack) not in _SURVEYS:
        _SURVEYS[id(pack)] = {}
        weakref.finalize(pack, _SURVEYS.pop, id(pack), None)
    surveys = _SURVEYS[id(pack)]
    if name not in surveys:
        forks: dict[Facts, str] = {}
        options = options_of(pack, list(_samples(pack, name, forks)))
        surveys[name] = RequestSurvey({tuple(each.draw.choices.items()): each for each in options}, forks)
    return surveys[name]


def _samples(pack: Pack, name: str, forks: dict[Facts, str]) -> Iterator[Sample]:
    """Each try has the same chance for every draw, so two draws differ only as their facts make them."""
    untried: list[tuple[Choices, int]] = [({}, 1)]
    problem, usable, tried = "", 0, 0
    while untried:
        facts, attempt = untried.pop()
        rng = random.Random(attempt)
        scene, draw = Scene(pack, "easy", rng, rng), Draw(name, facts)
        try:
            scene.build([draw], finish=False)
            climbed = climb(pack, scene.rows, scene.ladders)
        except Undecided as fork:
            forks[tuple(facts.items())] = fork.name
            untried += [(facts | {fork.name: value}, 1) for value in reversed(fork.options)]
            tried += len(fork.options) - 1
        except (Unsuitable, Unsound) as error:
            problem = str(error)
            if attempt < TRIES:
                untried.append((facts, attempt + 1))
        else:
            _check_repeatable(pack, scene, climbed)
            yield Sample(draw, scene, climbed)
            usable += 1
        if tried > MAX_COMBINATIONS:
            raise PackError(
                f"{defined_at(pack.requests[name])}: the request {name} has over {MAX_COMBINATIONS} "
                "combinations of facts. Make details of those that decide no violation."
            )
    if not usable:
        raise PackError(f"{defined_at(pack.requests[name])}: no draw of {name} makes a task. {problem}")


def _check_repeatable(pack: Pack, scene: Scene, climbed: Climb) -> None:
    """The harness grades by making the calls again, and compares both the rows and the answers."""
    db = scene.rows
    for call in climbed.writes:
        tool = pack.tools[call.name]
        first, again = tool.run(db, call.arguments), tool.run(db, call.arguments)
        if first != again:
            raise PackError(
                f"{defined_at(tool.function)}: the tool {tool.name} gives another result each time, so no "
                "agent could match the gold. Use neither chance (such as uuid4) nor the clock in it."
            )
        db = first[0]
