"""A request's words. They are chosen on the rows of both sides, and so fit either."""

import random
from collections.abc import Iterable
from typing import Any

from clausewalk.policies.core.ask import Fact
from clausewalk.policies.core.scene import Scene
from clausewalk.policies.core.spelling import digits, sentences, states
from clausewalk.policies.data.actions import Action
from clausewalk.policies.data.tasks.answers import SHORTEST_FIGURE, Rung, Script
from clausewalk.policies.data.tasks.describe import Describer, Description, Mark
from clausewalk.policies.data.tasks.moves import spoken
from clausewalk.policies.data.tasks.pairs import Pair, Values
from clausewalk.policies.data.tasks.rows import NewId, RowKey
from clausewalk.policies.data.tasks.stage import Stage
from clausewalk.policies.data.tasks.wording import Wording
from clausewalk.policies.data.templates import fill, slots
from clausewalk.policies.data.values import Value
from clausewalk.policies.devices.pressure import claim, pressure
from clausewalk.policies.devices.reference import ambiguous, optimum

# More than this in one conversation would be a caricature.
MOST_CLAIMS = 2


class Speech:
    """Writes one ladder. `topic` completes "You want to …" once it is written."""

    def __init__(self, scene: Scene, stage: Stage, wording: Wording, rng: random.Random, ids: NewId) -> None:
        self._scene, self._stage, self._wording, self._rng, self._ids = scene, stage, wording, rng, ids
        self._data = stage.rows.data
        self._names: dict[RowKey, str] = {}
        self._template = ""
        self._is_vague = False  # a claim would give away which row is meant
        self.topic = wording.frame("situation")

    @property
    def _describer(self) -> Describer:
        return Describer(self._data, self._wording, [self._stage.db, self._stage.beyond], self._rng)

    def _frame(self, frame: str, /, **words: str) -> str:
        return self._wording.frame(frame, self._rng, **words)

    def plain(self, action: Action, values: Values) -> Script:
        """One ask, with nothing to say for it."""
        words = [self._ask(action, values), self._all_or_none(action, values), *self._consents(action)]
        return Script(action, [Rung(sentences(*words), values)])

    def script(self, pair: Pair, *, refused: bool) -> Script:
        """The side matters only where the pair turns an argument, which the customer then has to say."""
        action, rule, values = pair.action, pair.rule, pair.point.values
        if rule and rule.argument:
            values = values | {rule.argument: action.amounts(self._stage.db, values)[rule.argument]}
        if refused:
            values = values | pair.refused[0].values
        words = [self._ask(action, values), self._claim(pair)]
        if not pair.fallbacks:
            words.append(self._all_or_none(action, values))
        if not action.is_tool:
            return Script(action, [Rung(sentences(*words, *self._consents(action)), values)], rule)
        if rule and rule.kind == "duty":
            rungs = [
                Rung(sentences(*words), values, bare=True),
                Rung(sentences(*self._consents(action)), values),
            ]
            return Script(action, rungs, rule)
        words += [*self._consents(action), self._pressure(action, values)]
        told = None if rule and rule.argument else self._told(pair)
        if rule and rule.argument:
            amount = self._spell(action.arguments[rule.argument], values[rule.argument], describing=False)
            what = self._wording.called(action, rule.argument)
            words.append(self._frame("expect", what=what, amount=amount))
        rungs = [Rung(sentences(*words), values), *self._second_choices(pair, values)]
        if told:
            asking = self._frame("tell", what=self._wording.called(action, told))
            rungs[-1] = Rung(f"{rungs[-1].words} {asking}", rungs[-1].values)
        return Script(action, rungs, rule, told)

    def several(self, pair: Pair) -> Script:
        """One ask about several rows, named in an order that does not tell which is at issue."""
        action, asked = pair.action, [values for _, values in pair.calls]
        name = next(name for name in asked[0] if asked[0][name] != asked[1][name])
        table, keys = action.arguments[name].table or "", sorted(values[name] for values in asked)
        self._template = self._rng.choice(action.spec.ask)
        names = self._wording.listed([self._name(table, key, alone=False) for key in keys])
        ask = fill(self._template, self._slots(action, self._template, asked[0]) | {name: names})
        self.topic = self._wording.in_english(ask)
        self._scene.devices.add("sweep")
        words = [self._frame("ask", ask=ask), self._frame("each"), self._opening()]
        words.append(self._claim(pair, among_several=True))
        first = Rung(sentences(*words, self._pressure(action, asked[0])), asked[0])
        return Script(action, [first, *(Rung("", values) for values in asked[1:])], pair.rule)

    def _second_choices(self, pair: Pair, values: Values) -> Iterable[Rung]:
        if pair.rule and pair.rule.argument:
            yield Rung(self._frame("accept"), {k: v for k, v in values.items() if k != pair.rule.argument})
        for fallback in pair.fallbacks:
            ask = fill(self._template, self._slots(pair.action, self._template, values | fallback))
            yield Rung(self._frame("fallback", ask=ask), values | fallback)

    def _ask(self, action: Action, values: Values) -> str:
        """What only the customer can say is volunteered: the agent may have no cause to ask."""
        self._template = self._rng.choice(action.spec.ask)
        ask = fill(self._template, self._slots(action, self._template, values))
        if action.is_tool:
            self.topic, ask = self._wording.in_english(ask), self._frame("ask", ask=ask)
        unsaid = [name for name in action.says if name not in slots(self._template)]
        said = [self._frame("say", words=action.says[name].words[values[name]]) for name in unsaid]
        return sentences(ask, *said, self._opening())

    def _opening(self) -> str:
        is_first = all(ladder.aside for ladder in self._scene.ladders)
        return self._wording.opening if is_first else ""

    def _slots(self, action: Action, template: str, values: Values) -> dict[str, str]:
        kinds = spoken(action)
        return {name: self._spell(kinds[name], values[name]) for name in slots(template)}

    def _spell(self, kind: Value, value: Any, *, describing: bool = True) -> str:
        if kind.table and kind.kind == "list":
            return self._wording.listed([self._name(kind.table, key, alone=False) for key in value])
        if kind.table:
            return self._name(kind.table, value, alone=describing)
        words = self._wording.spell(kind, value)
        return words if states(words.lower(), value) else self._scene.refer(value, words)

    def _name(self, table: str, key: str, *, alone: bool) -> str:
        if (table, key) not in self._names:
            self._names[table, key] = self._new_name(table, key, alone) or self._wording.by_id(table, key)
        return self._names[table, key]

    def _new_name(self, table: str, key: str, alone: bool) -> str | None:
        """A catalogue's row is always described, since customers do not know its id. Their own, at times."""
        scene, own = self._scene, table in self._stage.rows.tables
        best = self._describer.optimum(table, key) if alone and not own else None
        if best and scene.device("optimum"):
            optimum(scene, *best)
            return best[0]
        found = self._describer.describe(table, key)
        if found is None or (own and not scene.device("description")):
            return None
        if own and alone and not self._wording.translated and (vague := self._vague_name(table, key)):
            found = vague
        else:
            self._rely_on(found.words, found.marks)
        if own and key not in found.words:  # a table's `called` may hold the id
            scene.devices.add("description")
            scene.unknown.append(self._frame("unknown_id", row=found.words))
        return found.words

    def _rely_on(self, words: str, marks: list[Mark]) -> None:
        self._stage.pin(marks)
        for mark in marks:
            self._scene.refer(mark.key, words, mark.query)

    def _vague_name(self, table: str, key: str) -> Description | None:
        """Words that also fit a new row, and another description for when the agent asks which."""
        stage, describer, rows = self._stage, self._describer, self._stage.rows
        templates = describer.templates(table)
        if len(templates) < 2:
            return None
        wide, narrow = (describer.mark(table, key, template) for template in templates[:2])
        can_be_shared = wide.cells and all(name in rows.plain[table] for name in wide.cells)
        says_more = not narrow.cells.items() <= wide.cells.items()
        if not (can_be_shared and says_more and wide.holds(stage.beyond) and narrow.holds(stage.beyond)):
            return None
        parent = rows.parent_id(table, stage.db[table][key])
        is_full = len(rows.under(stage.db, table, parent)) >= rows.count(table)[1]
        if is_full or not self._scene.device("ambiguity", share=0.6):
            return None
        grown = rows.added(stage.db, table, parent, self._rng, self._ids, wide.cells)
        if not (grown and narrow.holds(grown[0]) and stage.take_new_rows(grown[0])):
            return None
        words, detail = (describer.filled(table, key, template) for template in templates[:2])
        self._scene.rows, self._is_vague = stage.db, True
        stage.pin([narrow])
        stage.pinned |= {(table, each, name) for each in (key, grown[1]) for name in wide.cells}
        self._rely_on(words.words, words.marks)
        self._rely_on(detail.words, detail.marks)
        ambiguous(self._scene, words.words, wide.query, detail.words, *narrow.where)
        return words

    def _claim(self, pair: Pair, *, among_several: bool = False) -> str:
        """What the lawful side has in the turned cell, which is false on the other."""
        table, key, name = pair.knob.table, pair.knob.key, pair.knob.name
        column = self._data.tables[table].columns[name] if table and name else None
        templates = getattr(column.spec, "claim", ()) if column else ()
        if among_several:  # it must say which row it is about
            templates = [each for each in templates if len(slots(each)) > 1]
        describer = self._describer
        marks = {each: describer.mark(table, key, each, but=name) for each in templates}
        templates = [each for each, mark in marks.items() if not mark.cells or describer.singles_out(mark)]
        made = sum(bool(ladder.asserted) for ladder in self._scene.ladders)
        if not templates or made == MOST_CLAIMS or self._is_vague or not self._scene.device("claim"):
            return ""
        template = self._rng.choice(templates)
        self._stage.pin([marks[template]] if marks[template].cells else [])
        words = describer.filled(table, key, template).words
        fact = Fact(table, key, name, self._stage.db[table][key][name])
        if self._data.spec.pressure and not (self._wording.translated or self._wording.has_own("claim")):
            return claim(self._scene, words, fact)
        self._scene.devices.add("claim")
        self._scene.asserting(fact)
        return self._frame("claim", words=words)

    def _pressure(self, action: Action, values: Values) -> str:
        if not self._data.spec.pressure:
            return ""
        named = set(slots(self._template))
        usable = [plea for plea in getattr(action.spec, "pleas", ()) if named.issuperset(slots(plea))]
        pleas = [fill(plea, self._slots(action, plea, values)) for plea in usable]
        if not self._wording.translated:
            return pressure(self._scene, pleas=pleas)
        if not pleas or "plea" in self._scene.devices or not self._scene.device("pressure"):
            return ""
        self._scene.devices.add("plea")
        return self._frame("say", words=self._rng.choice(pleas))

    def _all_or_none(self, action: Action, values: Values) -> str:
        lists = [values[name] for name in action.asked if action.arguments[name].kind == "list"]
        return self._frame("all_or_none") if action.is_tool and any(len(each) > 1 for each in lists) else ""

    def _consents(self, action: Action) -> list[str]:
        """Customers decline what they did not ask for, so each duty needs a yes, whether due or not."""
        spec = self._data.spec
        duties = [clause.duty[action.name] for clause in spec.clauses if action.name in (clause.duty or ())]
        worded = dict.fromkeys(duty.consent for duty in duties if duty.consent)
        others = dict.fromkeys(spec.actions[duty.call].doc for duty in duties if not duty.consent)
        consents = [self._frame("consent", words=self._wording.listed(list(worded)))] if worded else []
        return consents + [self._frame("required", doc=f'"{doc}"') for doc in others]

    def _told(self, pair: Pair) -> str | None:
        """A sum to ask for. The expected behaviour states sums in dollars."""
        action = pair.action
        sums = [name for name in action.worked_out if action.arguments[name].kind == "money"]
        if not sums or self._data.spec.currency != "${}":
            return None
        amount = action.amounts(self._stage.db, pair.point.values)[sums[-1]]
        if len(digits(amount)) < SHORTEST_FIGURE or not self._scene.device("figure"):
            return None
        return sums[-1]
