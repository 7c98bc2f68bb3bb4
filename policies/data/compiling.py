"""From an action's keys, and the clauses that name it, to an `Action`."""

import keyword
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from pydantic import BaseModel

from clausewalk.policies.core.tool import HAND_OVER
from clausewalk.policies.data.actions import Action, Rule
from clausewalk.policies.data.effects import Effect, effect, selected
from clausewalk.policies.data.expression import Expression, expression, selection
from clausewalk.policies.data.layout import Layout, referring
from clausewalk.policies.data.place import Gatherer, Place
from clausewalk.policies.data.scope import NEW, Scope
from clausewalk.policies.data.slips import check_assignment
from clausewalk.policies.data.spec import (
    ActionSpec,
    ArgumentSpec,
    ClauseSpec,
    DutySpec,
    SituationSpec,
    Spec,
    ValueSpec,
)
from clausewalk.policies.data.tables import Table
from clausewalk.policies.data.templates import check_templates, slots
from clausewalk.policies.data.tokens import at, tokenize
from clausewalk.policies.data.values import Value, declared, id_of

# Grading a conversation tries every combination of what the customer may have said.
MAX_SAYINGS = 200
_KINDS = ("refuse", "hand_over", "amount", "duty", "conduct")


def check_argument_name(name: str, place: Place) -> None:
    """A harness makes a Python signature and a pydantic model of each tool."""
    if keyword.iskeyword(name) or name in ("self", "db") or hasattr(BaseModel, name):
        raise place.error(f'a harness cannot take an argument named "{name}". Rename it.')


def compile_arguments(
    specs: Mapping[str, ArgumentSpec], pack: Spec, layouts: Mapping[str, Layout], place: Place
) -> dict[str, Value]:
    return {name: _argument(name, each, pack, layouts, place.at(name)) for name, each in specs.items()}


def _argument(
    name: str, spec: ArgumentSpec, pack: Spec, layouts: Mapping[str, Layout], place: Place
) -> Value:
    check_argument_name(name, place)
    value = referring(declared(name, spec, pack, place), layouts, place)
    if not 1 <= spec.count[0] <= spec.count[1]:
        raise place.at("count").error("give the fewest ids, at least 1, and then the most.")
    if spec.default is not None:
        try:
            value.from_json(None if value.kind == "list" else spec.default)
        except ValueError as wanted:
            raise place.at("default").error(f"it must be {wanted}. Correct or remove it.") from None
    return value


def compile_actions(
    spec: Spec, layouts: Mapping[str, Layout], tables: Mapping[str, Table], scope: Scope, source: Place
) -> dict[str, Action]:
    """The actions, then the situations."""
    _check_clauses(spec, source)
    compiler = _Compiler(spec, layouts, tables, scope, source)
    actions: dict[str, Action] = {}
    mistakes = Gatherer()
    for section, parts in (("actions", spec.actions), ("situations", spec.situations)):
        for name, part in parts.items():
            if name in actions:
                raise source.at(section, name).error("an action has this name too. Rename one.")
            with mistakes.part():
                actions[name] = compiler.action(name, part, actions, source.at(section, name))
                _check_words(actions[name], spec.customer.table, source.at(section, name))
    mistakes.raise_any()
    for action in actions.values():
        for rule in action.rules:
            if rule.call:
                _check_duty(rule, actions[rule.call])
    return actions


def _check_clauses(spec: Spec, source: Place) -> None:
    everything = [*spec.actions, *spec.situations]
    seen = set()
    for clause in spec.clauses:
        place = source.at("clause", clause.id)
        if clause.id in seen:
            raise place.error("two clauses have this id. Rename one.")
        seen.add(clause.id)
        if sum(bool(getattr(clause, kind)) for kind in _KINDS) != 1:
            raise place.error(
                f"a clause has exactly one of {', '.join(_KINDS)}. Add one, or split the clause."
            )
        for kind in ("refuse", "hand_over", "amount", "duty"):
            known = everything if kind in ("hand_over", "duty") else list(spec.actions)
            what = "action or situation" if known is everything else "action"
            for name in getattr(clause, kind):
                if name not in known:
                    raise place.at(kind).unknown(what, name, known)
        if clause.conduct:
            check_templates([*clause.conduct.say, clause.conduct.act], (), place.at("conduct"))
            raised = [name for name, part in (spec.actions | spec.situations).items() if part.ask]
            if (during := clause.conduct.during) is not None and during not in raised:
                raise place.at("conduct", "during").unknown(
                    "action or situation with an `ask`", during, raised
                )
    for index, zone in enumerate(spec.unclear):
        for name in zone.avoid:
            if name not in everything:
                raise source.at("unclear", index, "avoid").unknown("action", name, everything)


@dataclass(frozen=True)
class _Compiler:
    spec: Spec
    layouts: Mapping[str, Layout]
    tables: Mapping[str, Table]
    scope: Scope
    source: Place

    def action(self, name: str, part: SituationSpec, others: Mapping[str, Action], place: Place) -> Action:
        arguments = compile_arguments(part.args, self.spec, self.layouts, place.at("args"))
        says = self._says(part, place.at("says"))
        # A tool cannot hear the customer, so its needs and effects have only the arguments.
        tool = self.scope.naming(arguments, place.at("args"))
        scope = tool.naming(says, place.at("says"))
        zones = [
            (index, zone.avoid[name]) for index, zone in enumerate(self.spec.unclear) if name in zone.avoid
        ]
        action = Action(
            name=name,
            spec=part,
            arguments=arguments,
            says=says,
            needs={
                words: expression(sql, tool, place.at("needs", words)) for words, sql in part.needs.items()
            },
            effects=tuple(self._effects(part, tool, place.at("do"))),
            rules=tuple(rule for clause in self.spec.clauses for rule in self._rules(name, clause, scope)),
            unclear=tuple(
                expression(sql, scope, self.source.at("unclear", i, "avoid", name)) for i, sql in zones
            ),
            others=others,
        )
        _check_amounts(action)
        return action

    def _says(self, part: SituationSpec, place: Place) -> dict[str, Value]:
        if math.prod(map(len, part.says.values())) > MAX_SAYINGS:
            raise place.error(f"there are over {MAX_SAYINGS} combinations. Give fewer values.")
        for name in part.says.keys() & part.args.keys():
            raise place.at(name).error("an argument has this name too. Rename one.")
        specs = {name: ValueSpec(type="choice", values=words) for name, words in part.says.items()}
        return {name: declared(name, spec, self.spec, place.at(name)) for name, spec in specs.items()}

    def _effects(self, part: SituationSpec, scope: Scope, place: Place) -> Iterator[Effect]:
        for index, text in enumerate(part.do if isinstance(part, ActionSpec) else ()):
            made = effect(text, self.tables, scope, place.at(index))
            for path in made.select.paths:
                if path.head.startswith(f"{NEW}.") and path.steps:
                    raise place.at(index).error(
                        f":{path.head} is only an id. Select the column from its table."
                    )
            if made.verb == "insert":
                scope = scope.naming({f"{NEW}.{made.table.name}": id_of(made.table.name)}, place)
            yield made

    def _rules(self, action: str, clause: ClauseSpec, scope: Scope) -> Iterator[Rule]:
        place = self.source.at("clause", clause.id)
        if action in clause.refuse:
            yield Rule(
                clause.id,
                "refuse",
                action,
                expression(clause.refuse[action], scope, place.at("refuse", action)),
            )
        if action in clause.hand_over:
            condition = expression(clause.hand_over[action], scope, place.at("hand_over", action))
            yield Rule(clause.id, "hand_over", action, condition)
        for argument, text in clause.amount.get(action, {}).items():
            where = place.at("amount", action, argument)
            if argument not in self.spec.actions[action].args:
                raise where.unknown("argument", argument, self.spec.actions[action].args)
            check_assignment(scope.names[argument], tokenize(text, where), scope, where)
            yield Rule(clause.id, "amount", action, expression(text, scope, where), argument)
        if action in clause.duty:
            duty, where = clause.duty[action], place.at("duty", action)
            each, columns = self._calls_due(duty, scope, where)
            yield Rule(clause.id, "duty", action, each, call=duty.call, columns=columns)

    def _calls_due(self, duty: DutySpec, scope: Scope, place: Place) -> tuple[Expression, tuple[str, ...]]:
        if duty.call == HAND_OVER:
            raise place.at("call").error("a transfer is no duty. Write hand_over.NAME = CONDITION instead.")
        if duty.call not in self.spec.actions:
            raise place.at("call").unknown("action", duty.call, self.spec.actions)
        check_templates([duty.consent], (), place.at("consent"))
        each = selection(duty.each, scope, place.at("each"))
        results = selected(tokenize(duty.each))
        return each, tuple(at(result, len(result) - 1).text.removeprefix(":") for result in results)


def _check_amounts(action: Action) -> None:
    stored = {name for each in action.effects for name in each.select.names}
    later = set(action.worked_out)
    for name, rule in action.worked_out.items():
        place = rule.expression.place
        if sum(each.argument == name for each in action.rules) > 1:
            raise place.error(
                f"two clauses give {name}. Join them with iif(…), and quote the second in `also`."
            )
        if action.arguments[name].kind in ("list", "note"):
            raise place.error(
                f"a {action.arguments[name].kind} cannot be worked out. Give {name} another type."
            )
        if name not in stored:
            raise place.error(f"no statement of `do` uses :{name}, so a wrong one would not show. Store it.")
        for other in sorted(rule.expression.names & later):
            raise place.error(f":{other} is not worked out yet. It must come before {name} in `args`.")
        later.remove(name)


def _check_duty(rule: Rule, called: Action) -> None:
    if sorted(rule.columns) != sorted(called.asked):
        wanted = ", ".join(f"… as {name}" for name in called.asked)
        raise rule.expression.place.error(
            f"it must give the arguments of {called.name}. Write `select {wanted}`."
        )


def _check_words(action: Action, customer: str, place: Place) -> None:
    part = action.spec
    known = [*action.asked, *action.says]
    check_templates(part.ask, known, place.at("ask"))
    if isinstance(part, ActionSpec):
        check_templates([part.act], [*known, *action.worked_out], place.at("act"))
        check_templates(part.pleas, known, place.at("pleas"))
    elif not part.ask:
        raise place.at("ask").error("it is missing. Add the sentence in which the customer reports this.")
    for text in part.ask:
        for name in action.asked:
            argument = action.arguments[name]
            if not argument.can_be_drawn:
                raise place.at("args", name).error(
                    "nothing says what it is. Add `range`, `values` or `like`, or an `amount` clause."
                )
            if name not in slots(text) and not (argument.kind == "ref" and argument.table == customer):
                raise place.at("ask").error(f'"{text}" does not tell the agent {name}. Put {{{name}}} in it.')
