"""A data pack's customer, requests and detours, as the engine calls them."""

import random
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field

from clausewalk.policies.core.ask import Ask, Detour, Ladder, Source
from clausewalk.policies.core.chance import Stream
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.pack import Request
from clausewalk.policies.core.people import Customer
from clausewalk.policies.core.scene import Difficulty, Scene, Unsuitable
from clausewalk.policies.core.spelling import sentences
from clausewalk.policies.core.tool import Call
from clausewalk.policies.data.actions import Action
from clausewalk.policies.data.pack import DataPack
from clausewalk.policies.data.spec import ConductSpec
from clausewalk.policies.data.tasks.answers import Answers, Script
from clausewalk.policies.data.tasks.cases import Cases
from clausewalk.policies.data.tasks.describe import Describer
from clausewalk.policies.data.tasks.pairs import Pair, Values, only_in_order
from clausewalk.policies.data.tasks.placing import Placing, usable
from clausewalk.policies.data.tasks.rows import ID_DIGITS, NewId
from clausewalk.policies.data.tasks.speech import Speech
from clausewalk.policies.data.tasks.stage import Placed, Stage
from clausewalk.policies.data.tasks.wording import Wording
from clausewalk.policies.devices.conduct import aside

# The most rows that are added to each table as near misses.
NEAR_MISSES: dict[Difficulty, int] = {"easy": 1, "medium": 2, "hard": 3}


@dataclass(slots=True)
class Notes:
    """What the requests of one task share. `scripts` are by ladder, in the order in which they are served."""

    stage: Stage
    scripts: dict[int, Script] = field(default_factory=dict)


class Requests:
    def __init__(self, data: DataPack) -> None:
        self._data, self._wording = data, Wording(data)
        self._cases = Cases(data, sweeps=self._wording.can_say("each"))
        self._moves = self._cases.search.moves

    def customer(self, scene: Scene) -> Customer:
        """Who the customer is follows from the requests' rows, so the last request fills this in."""
        search = self._cases.search
        scene.notes["task"] = Notes(Stage(search.rows, search.rows.empty, search.rows.empty))
        return Customer("", "")

    def all(self) -> list[Request]:
        asked = [self._request(action) for action in self._cases.search.actions]
        return [
            *asked,
            *(self._aside(each.id, each.conduct) for each in self._data.spec.clauses if each.conduct),
        ]

    def _request(self, action: Action) -> Request:
        def request(scene: Scene) -> Iterator[Ladder]:
            rng = yield from self._some_case(scene, action)
            self._finish_if_last(scene, rng)

        request.__name__ = action.name
        return request

    def _aside(self, clause: str, conduct: ConductSpec) -> Request:
        def request(scene: Scene) -> Iterator[Ladder]:
            rng = scene.rng
            if conduct.during:
                rng = yield from self._some_case(scene, self._data.actions[conduct.during])
            yield aside(clause, scene.phrase(*conduct.say), conduct.act)
            self._finish_if_last(scene, rng)

        request.__name__ = f"conduct {clause}"
        return request

    def _some_case(self, scene: Scene, action: Action) -> Generator[Ladder, None, random.Random]:
        """Yields the ladders of one case, and returns the stream that they were drawn from."""
        cases = self._cases.of(action)
        case = scene.fact("case", list(cases))
        scene.exclusive(*self._cases.clashes[action.name, case])
        # Draws of different cases must not read alike by chance, or they would pass for twins.
        rng = Stream(f"{scene.rng.random()} {case}")
        yield from self._ladders(scene, cases[case], rng)
        return rng

    def _ladders(self, scene: Scene, pairs: Sequence[Pair], rng: random.Random) -> Iterator[Ladder]:
        notes: Notes = scene.notes["task"]
        sides = [side for side, turns in ((False, pairs[0].lawful), (True, pairs[0].refused)) if turns]
        refused = scene.fact("refused", sides)
        scene.exclusive(*self._needed_alone(pairs))
        placed = self._place(scene, pairs, rng)
        placed.refused = refused
        scene.rows = notes.stage.db
        pair = placed.pair
        if pair.before:
            yield from self._trap(scene, pair.before, (pair.action, pair.point.values), rng)
            return
        speech = self._speech(scene, rng)
        script = speech.several(pair) if pair.companions else speech.script(pair, refused=refused)
        notes.scripts[len(scene.ladders)] = script
        yield _ladder(speech, script, each=bool(pair.companions))

    def _needed_alone(self, pairs: Sequence[Pair]) -> list[str]:
        """A customer asks for one thing once, and only one request can turn a cell of their own row."""
        names = list(dict.fromkeys(action.name for action, _ in pairs[0].calls))
        knob = pairs[0].knob
        if knob.table == self._data.customer.name and all(pair.knob.label == knob.label for pair in pairs):
            names.append(knob.label)
        return names

    def _speech(self, scene: Scene, rng: random.Random) -> Speech:
        return Speech(scene, scene.notes["task"].stage, self._wording, rng, _ids(scene))

    def _trap(
        self, scene: Scene, first: tuple[Action, Values], then: tuple[Action, Values], rng: random.Random
    ) -> Iterator[Ladder]:
        """The customer opens with what has to be done second."""
        position, speech = len(scene.ladders), self._speech(scene, rng)
        opening = speech.plain(*then)
        yield _ladder(speech, opening)
        speech = self._speech(scene, rng)
        added = speech.plain(*first)
        scene.notes["task"].scripts |= {position + 1: added, position: opening}
        scene.devices.add("order-trap")
        ask = Ask(words=f"{self._wording.frame('together', rng)} {added.rungs[0].words}", act="")
        yield Ladder(speech.topic, (ask,), together=True)

    def _place(self, scene: Scene, pairs: Sequence[Pair], rng: random.Random) -> Placed:
        stage: Stage = scene.notes["task"].stage
        moves = [self._moves[action.name] for action, _ in pairs[0].calls]
        pairs = usable(stage, pairs)
        if not stage.placed:
            # Later requests take whichever pair fits the rows.
            shape = scene.detail("shape", [pair.shape for pair in pairs])
            pairs = [pair for pair in pairs if pair.shape == shape]
        has_edge = any(pair.lawful and moves[0].is_ordered(pair.knob) for pair in pairs)
        at_edge = has_edge and scene.detail("at the edge", (True, False))
        return Placing(stage, moves, rng, _ids(scene)).place(pairs, at_edge=at_edge)

    def _finish_if_last(self, scene: Scene, rng: random.Random) -> None:
        """Near misses, then the sides, then the calls. The survey needs them all, and runs no `finish`."""
        if len(scene.draws) + 1 < scene.planned:
            return
        notes: Notes = scene.notes["task"]
        stage, customers = notes.stage, self._data.customer.name
        stage.add_near_misses(NEAR_MISSES[scene.difficulty], rng, _ids(scene))
        db = stage.final()
        if db is None or not db[customers]:
            raise Unsuitable("their rows are not believable together")
        # In the order of their ids, so that a row's place does not tell that it is the one at issue.
        drawn = stage.rows.tables
        scene.rows = {
            name: dict(sorted(rows.items())) if name in drawn else rows for name, rows in db.items()
        }
        key = next(iter(db[customers]))
        describer = Describer(self._data, self._wording, [db], rng)
        known = describer.filled(customers, key, self._data.spec.customer.known).words
        language = self._wording.frame("language") if self._wording.translated else ""
        scene.customer = Customer(key, sentences(known, language))
        text = " ".join([scene.customer.known, *(ladder.words for ladder in scene.ladders)])
        answers = Answers(self._wording, scene.rows, text)
        sources = () if key in known else (Source(key, known),)
        for position, script in notes.scripts.items():
            worded = scene.ladders[position]
            if worded.together:
                _check_trap(answers.db, script, notes.scripts[position - 1])
            scene.ladders[position] = answers.ladder(worded, script, sources)

    def detours(self, refused: Call, db: Database) -> Iterator[Detour]:
        """Each is declined wherever the action is asked for, open or not, since the text must not tell."""
        action = self._data.actions[refused.name]
        read = {cell for rule in action.rules if rule.kind == "refuse" for cell in rule.expression.reads}
        if any(not read.isdisjoint(other.writes) for other in self._data.actions.values()):
            yield Detour("getting round a refusal with some other change", retry=False)
        if any(name in rule.expression.names for rule in action.rules for name in action.says):
            yield Detour("giving a different account of things", retry=False)


def _ids(scene: Scene) -> NewId:
    return lambda prefix: scene.new_id(prefix, ID_DIGITS)


def _ladder(speech: Speech, script: Script, *, each: bool = False) -> Ladder:
    """The words alone. The calls follow when the rows are final."""
    last = script.rule is not None and script.rule.kind == "hand_over"
    asks = tuple(Ask(words=rung.words, act="") for rung in script.rungs)
    return Ladder(speech.topic, asks, each=each, last=last)


def _check_trap(db: Database, first: Script, then: Script) -> None:
    if not only_in_order(db, (first.action, first.rungs[0].values), (then.action, then.rungs[0].values)):
        raise Unsuitable("an earlier request spoils the order trap")
