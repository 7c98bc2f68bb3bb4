"""Actions and their rules, run on a database. `values` are a call's arguments and what the customer says."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from clausewalk.policies.core.database import Database
from clausewalk.policies.core.tool import Call, ToolError
from clausewalk.policies.data.effects import Effect
from clausewalk.policies.data.expression import Expression, Values
from clausewalk.policies.data.sandbox import Read
from clausewalk.policies.data.scope import NEW
from clausewalk.policies.data.spec import ActionSpec, SituationSpec
from clausewalk.policies.data.values import NUMBERS, Value

RuleKind = Literal["refuse", "hand_over", "amount", "duty"]
# What a gold call has for a note. No SQL can read one, so any text would do.
NOTE = "As the customer asked."
# So that a list fits in one text of the sandbox.
MAX_LISTED_IDS = 40


@dataclass(frozen=True)
class Rule:
    """What one clause demands of one action.

    An amount's rule has its `argument`. A duty's has the action to `call`, and in `columns` the arguments
    that its select gives.
    """

    clause: str
    kind: RuleKind
    action: str
    expression: Expression
    argument: str | None = None
    call: str | None = None
    columns: tuple[str, ...] = ()


class Judgement(NamedTuple):
    """What the pack says of a call. If the tool would reject it, nothing else is worked out."""

    rejection: str | None = None
    broken: tuple[Rule, ...] = ()
    unclear: bool = False
    amounts: Mapping[str, Any] = MappingProxyType({})
    duties: tuple[tuple[Rule, Call], ...] = ()


@dataclass(frozen=True)
class Action:
    """A tool that writes or, with no effects, a situation. `others` are all the pack's actions."""

    name: str
    spec: SituationSpec
    arguments: Mapping[str, Value]
    says: Mapping[str, Value]
    needs: Mapping[str, Expression]
    effects: tuple[Effect, ...]
    rules: tuple[Rule, ...]
    unclear: tuple[Expression, ...]
    others: Mapping[str, "Action"] = field(repr=False, compare=False)

    @property
    def is_tool(self) -> bool:
        return bool(self.effects)

    @property
    def is_final(self) -> bool:
        return isinstance(self.spec, ActionSpec) and self.spec.final

    @cached_property
    def worked_out(self) -> dict[str, Rule]:
        """The rule of each argument that the agent must work out, in the order of the arguments."""
        rules = {rule.argument: rule for rule in self.rules}
        return {name: rules[name] for name in self.arguments if name in rules}

    @cached_property
    def asked(self) -> tuple[str, ...]:
        """The arguments that the customer gives."""
        given = (name for name, value in self.arguments.items() if value.kind != "note")
        return tuple(name for name in given if name not in self.worked_out)

    @cached_property
    def notes(self) -> dict[str, str]:
        return {name: NOTE for name, value in self.arguments.items() if value.kind == "note"}

    @cached_property
    def plainest(self) -> dict[str, str]:
        """What the customer is taken to have said, where nothing else is known."""
        return {name: value.options[0] for name, value in self.says.items()}

    @cached_property
    def reads(self) -> frozenset[Read]:
        expressions = [*self.needs.values(), *(rule.expression for rule in self.rules)]
        return frozenset(read for each in expressions for read in each.reads)

    @cached_property
    def writes(self) -> frozenset[Read]:
        return frozenset(write for effect in self.effects for write in effect.writes)

    def rejection(self, db: Database, values: Values) -> str | None:
        """Why the tool would reject the call. A need is passed over while a value that it reads is absent."""
        try:
            self._check_needs(db, self._checked(db, values))
        except ToolError as error:
            return str(error)
        return None

    def amounts(self, db: Database, values: Values) -> dict[str, Any]:
        known, amounts = {**self.plainest, **values}, {}
        for name, rule in self.worked_out.items():
            known[name] = amounts[name] = self._right_value(rule, db, known)
        return amounts

    def breaks(self, rule: Rule, db: Database, values: Values) -> bool:
        """Whether the call, made now, would break the rule. `values` must have all that the rule reads."""
        if rule.kind == "duty":
            return bool(rule.expression.rows(db, values))
        if rule.argument:
            return bool(values[rule.argument] != self._right_value(rule, db, values))
        return rule.expression.holds(db, values)

    def judge(self, db: Database, values: Values) -> Judgement:
        """An amount that `values` lacks is taken to be right."""
        if rejection := self.rejection(db, values):
            return Judgement(rejection)
        amounts = self.amounts(db, values)
        known = {**self.plainest, **amounts, **values}
        for words, need in self._needs_of_amounts:
            if not need.holds(db, known):
                return Judgement(words)
        broken: list[Rule] = []
        duties: list[tuple[Rule, Call]] = []
        for rule in self.rules:
            if rule.call:
                duties += [(rule, call) for call in self._calls_due(rule, db, known)]
            elif (not rule.argument or rule.argument in values) and self.breaks(rule, db, known):
                broken.append(rule)
        is_unclear = any(zone.holds(db, known) for zone in self.unclear)
        return Judgement(None, tuple(broken), is_unclear, amounts, tuple(duties))

    def apply(self, db: Database, values: Values) -> Database:
        """The database after the call, sharing the rows that it leaves alone. Raises `ToolError`."""
        known = self._checked(db, values)
        self._check_needs(db, known)
        # A row that others will point to must differ from call to call, or the calls' order would show.
        salt = ascii([known[name] for name in self.asked]) if self._uses_new_ids else ""
        after = dict(db)
        for effect in self.effects:
            if any(name not in known and name not in self.arguments for name in effect.select.names):
                continue  # it is about a new row, and none was inserted
            table = effect.table.name
            rows = effect.rows_after(db, after, known, salt)
            if effect.verb == "insert" and len(rows) > len(after.get(table, ())):
                known[f"{NEW}.{table}"] = next(reversed(rows))
            after[table] = rows
        return after

    @cached_property
    def _uses_new_ids(self) -> bool:
        return any(name.startswith(f"{NEW}.") for effect in self.effects for name in effect.select.names)

    def _right_value(self, rule: Rule, db: Database, values: Values) -> Any:
        assert rule.argument
        return rule.expression.fitted(rule.expression.value(db, values), self.arguments[rule.argument])

    @cached_property
    def _needs_of_amounts(self) -> list[tuple[str, Expression]]:
        return [(words, need) for words, need in self.needs.items() if need.names & self.worked_out.keys()]

    def _calls_due(self, rule: Rule, db: Database, values: Values) -> Iterator[Call]:
        other = self.others[rule.call or ""]
        for row in rule.expression.rows(db, values):
            results = zip(rule.columns, row, strict=True)
            given = {name: rule.expression.fitted(each, other.arguments[name]) for name, each in results}
            yield Call(other.name, given | other.amounts(db, given) | other.notes)

    def _checked(self, db: Database, values: Values) -> dict[str, Any]:
        """The arguments as rows hold them. Raises `ToolError` for one that no real system would take."""
        checked = {}
        for name, argument in self.arguments.items():
            if name not in values:
                continue
            if argument.kind == "ref" and str(values[name]) in db.get(argument.table or "", ()):
                checked[name] = values[name]
                continue
            try:
                value = checked[name] = argument.from_json(values[name])
            except ValueError as wanted:
                raise ToolError(f"{name} must be {wanted}") from None
            if argument.table:
                _check_ids(db, argument.table, value if argument.kind == "list" else [value])
            elif argument.kind in NUMBERS and argument.options and name not in self.worked_out:
                _check_sign(name, value, argument.options[0])
        return checked

    def _check_needs(self, db: Database, values: Values) -> None:
        for words, need in self.needs.items():
            if need.names <= values.keys() and not need.holds(db, values):
                raise ToolError(words)


def _check_ids(db: Database, table: str, keys: list[str]) -> None:
    if len(keys) > MAX_LISTED_IDS:
        raise ToolError(f"a list has at most {MAX_LISTED_IDS} ids")
    for key in keys:
        if key not in db.get(table, ()):
            raise ToolError(f"{key} is not among the {table}")


def _check_sign(name: str, value: float, lowest: float) -> None:
    """A range only says what customers ask for, but a transfer of less than nothing is no transfer."""
    if lowest > 0 >= value:
        raise ToolError(f"{name} must be more than 0")
    if lowest >= 0 > value:
        raise ToolError(f"{name} must not be negative")
