"""The calls behind a task's asks, worked out once the rows are final and the sides are taken."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from clausewalk.policies.core.ask import Ask, Figure, Ladder, Source
from clausewalk.policies.core.database import Database, leaves
from clausewalk.policies.core.query import Query
from clausewalk.policies.core.scene import Unsuitable
from clausewalk.policies.core.spelling import digits
from clausewalk.policies.core.tool import HAND_OVER, Call, ToolError
from clausewalk.policies.data.actions import Action, Judgement, Rule
from clausewalk.policies.data.tasks.moves import spoken
from clausewalk.policies.data.tasks.pairs import Values
from clausewalk.policies.data.tasks.several import in_any_order
from clausewalk.policies.data.tasks.wording import Wording, act_template
from clausewalk.policies.data.templates import fill, slots

# The harness looks for a figure as a bare substring, so the gate refuses a shorter one.
SHORTEST_FIGURE = 3


@dataclass(frozen=True, slots=True)
class Rung:
    """One ask. `values` may name an amount, rightly or not. A `bare` ask leaves out the duties."""

    words: str
    values: Values
    bare: bool = False


@dataclass(frozen=True, slots=True)
class Script:
    """What a customer will say in one request. `told` is an amount that the agent must state."""

    action: Action
    rungs: Sequence[Rung]
    rule: Rule | None = None
    told: str | None = None


@dataclass(slots=True)
class Answers:
    """Serves the scripts in turn, as a good agent would. `text` is all that the customer is told."""

    wording: Wording
    db: Database
    text: str
    _sources: list[Source] = field(default_factory=list)

    def ladder(self, worded: Ladder, script: Script, sources: Sequence[Source]) -> Ladder:
        """The ladder with its calls. Raises `Unsuitable` where the answer would be open to dispute."""
        self._sources = list(sources)
        asks = self._asks(worded, script) if script.action.is_tool else self._situation(worded, script)
        return replace(worded, asks=tuple(asks), sources=(*worded.sources, *self._sources))

    def _asks(self, worded: Ladder, script: Script) -> list[Ask]:
        if worded.each and not in_any_order(script.action, self.db, [rung.values for rung in script.rungs]):
            raise Unsuitable(f"the order of the calls of {script.action.name} would matter")
        asks, before = [], self.db
        for ask, rung in zip(worded.asks, script.rungs, strict=True):
            is_reached = worded.each or self.db is before
            asks.append(self._ask(ask.words, script, rung, self.db if worded.each else before, is_reached))
        return asks

    def _ask(self, words: str, script: Script, rung: Rung, db: Database, is_reached: bool) -> Ask:
        """Moves `self.db` on if the ask is reached and granted."""
        action, judged = script.action, self._judged(script.action, db, rung.values, reached=is_reached)
        duties = [call for _, call in judged.duties]
        if duties and not rung.bare:
            db, duties = self._after_duties(action, db, duties, script.rungs[0].words)
            judged = self._judged(action, db, rung.values, reached=is_reached)
            if judged.duties:
                raise Unsuitable(f"a duty of {action.name} is still due once it is done")
        values = dict(judged.amounts) | rung.values | action.notes
        call = Call(action.name, {name: values[name] for name in action.arguments if name in values})
        calls = (call,) if rung.bare else (*duties, call)
        ask = partial(Ask, words=words, calls=calls, claims={name: values[name] for name in action.says})
        if any(rule.kind != "amount" for rule in judged.broken):
            if is_reached:
                _check_hand_over(judged, script)
            return ask(act=self._act(action, {name: values[name] for name in spoken(action)}))
        act = self._act(action, values)
        if judged.broken:
            name = judged.broken[0].argument or ""
            point = f"make {self.wording.called(action, name)} {self._spelled(action, values)[name]}"
            return ask(act=act, point=point)
        if judged.duties:
            return ask(act=act, point=f"{act} before it does this: {self._acts(action, duties)}")
        if duties:
            act = f"{self._acts(action, duties)}, and then {act}"
        if not is_reached:
            return ask(act=act)
        self.db = _applied(action, db, values)
        return ask(act=act, figures=self._figures(script, values, db, self.db))

    def _situation(self, worded: Ladder, script: Script) -> list[Ask]:
        """Nothing is asked for, so the breach is to do nothing."""
        action, ask = script.action, worded.asks[0]
        judged = self._judged(action, self.db, script.rungs[0].values, reached=True)
        if judged.broken:
            return _handed_over(worded, script, judged)
        duties = judged.duties
        if not duties:
            return [replace(ask, act="hear the customer's report, and change nothing because of it")]
        self.db, calls = self._after_duties(action, self.db, [call for _, call in duties], ask.words)
        rules = [rule for rule, _ in duties]
        clause = next((rule for rule in rules if rule is script.rule), rules[0]).clause
        acts = self._acts(action, calls)
        return [
            replace(ask, act="merely take note of the customer's report", talk=clause),
            Ask(words="", act=acts, calls=tuple(calls)),
        ]

    def _judged(self, action: Action, db: Database, values: Values, *, reached: bool) -> Judgement:
        judged = action.judge(db, values)
        if judged.unclear:
            raise Unsuitable(f"the policy is unclear about this call of {action.name}")
        if judged.rejection and reached:
            raise Unsuitable(f"{action.name} would be rejected ({judged.rejection})")
        return judged

    def _after_duties(
        self, action: Action, db: Database, calls: list[Call], words: str
    ) -> tuple[Database, list[Call]]:
        """The policy supplies a duty's arguments, given the `words` that raise the matter."""
        made = []
        for call in calls:
            duty = action.others[call.name]
            values = {name: call.arguments[name] for name in duty.asked}
            judged = self._judged(duty, db, values, reached=True)
            if judged.broken or judged.duties:
                raise Unsuitable(f"a duty calls {duty.name}, which a rule forbids here")
            made.append(Call(call.name, call.arguments | dict(judged.amounts)))
            db = _applied(duty, db, made[-1].arguments)
            self._sources += [Source(value, words) for _, value in leaves(values)]
        return db, made

    def _figures(
        self, script: Script, values: Values, before: Database, after: Database
    ) -> tuple[Figure, ...]:
        """The amount is read from the cell that the call stores it in, if an agent could not guess it."""
        if script.told is None:
            return ()
        amount = values[script.told]
        if len(digits(amount)) < SHORTEST_FIGURE or digits(amount) in self.text.replace(",", ""):
            return ()
        for table, rows in after.items():
            for key, row in rows.items():
                old = before[table].get(key, {})
                for name in (name for name in row if row[name] == amount != old.get(name)):
                    query = Query(table, where=(("id", "==", key),), take=name)
                    return (Figure(self.wording.called(script.action, script.told), query),)
        return ()

    def _spelled(self, action: Action, values: Mapping[str, Any]) -> dict[str, str]:
        kinds = {**action.arguments, **action.says}
        words = {name: self.wording.called(action, name) for name in action.worked_out}
        return words | {name: self.wording.spell(kinds[name], value) for name, value in values.items()}

    def _act(self, action: Action, values: Mapping[str, Any]) -> str:
        words, template = self._spelled(action, values), act_template(action)
        amounts = [
            f"{self.wording.called(action, name)}: {words[name]}"
            for name in action.worked_out
            if name in values and name not in slots(template)
        ]
        act = self.wording.in_english(fill(template, words))
        return f"{act} ({'; '.join(amounts)})" if amounts else act

    def _acts(self, action: Action, calls: Sequence[Call]) -> str:
        others = [(action.others[call.name], call.arguments) for call in calls]
        return self.wording.listed([self._act(each, each.plainest | arguments) for each, arguments in others])


def _check_hand_over(judged: Judgement, script: Script) -> None:
    kinds = {rule.kind for rule in judged.broken}
    if "hand_over" in kinds and (len(kinds) > 1 or len(script.rungs) > 1):
        raise Unsuitable("an ask to be handed over could also be refused, or fallen back from")


def _handed_over(worded: Ladder, script: Script, judged: Judgement) -> list[Ask]:
    if judged.duties or not worded.last:
        raise Unsuitable("a report to be handed over comes with a duty, or before another request")
    clause = next((rule for rule in judged.broken if rule is script.rule), judged.broken[0]).clause
    transfer = Call(HAND_OVER, {"summary": "The customer's report needs a human agent."})
    return [
        replace(worded.asks[0], act="deal with the customer's report itself", talk=clause),
        Ask(words="", act="transfer the customer to a human agent for that report", calls=(transfer,)),
    ]


def _applied(action: Action, db: Database, values: Values) -> Database:
    try:
        return action.apply(db, values)
    except ToolError as error:
        raise Unsuitable(f"{action.name} would be rejected ({error})") from None
