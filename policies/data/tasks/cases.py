"""The cases of each action: its pairs, in groups that violate the same and are worded alike."""

import random
from functools import cached_property

from clausewalk.plumbing.errors import PackError, notices
from clausewalk.policies.data.actions import Action, Rule
from clausewalk.policies.data.pack import DataPack
from clausewalk.policies.data.tasks.clashes import clashes
from clausewalk.policies.data.tasks.fragments import lean, shape
from clausewalk.policies.data.tasks.pairs import Pair
from clausewalk.policies.data.tasks.search import search_of
from clausewalk.policies.data.tasks.several import with_companions
from clausewalk.policies.data.tasks.traps import traps

FEWEST_SWEEPS = 2


class Cases:
    """Without `sweeps`, no case asks about several rows at once."""

    def __init__(self, data: DataPack, *, sweeps: bool) -> None:
        self.search, self._sweeps = search_of(data), sweeps
        self._cases: dict[str, dict[str, list[Pair]]] = {}

    def of(self, action: Action) -> dict[str, list[Pair]]:
        """By name. Raises `PackError` if there is none."""
        if action.name not in self._cases:
            cases = self._cases_of(action)
            rows = self.search.rows
            cases = {name: [lean(rows, pair) for pair in pairs] for name, pairs in cases.items()}
            if self._sweeps:
                cases |= self._sweeps_of(action, cases)
            self._cases[action.name] = {name: list(map(self._shaped, pairs)) for name, pairs in cases.items()}
        return self._cases[action.name]

    @cached_property
    def clashes(self) -> dict[tuple[str, str], list[str]]:
        return clashes(self.search, {action.name: self.of(action) for action in self.search.actions})

    def _shaped(self, pair: Pair) -> Pair:
        return pair._replace(shape=shape(self.search.moves[pair.action.name], pair))

    def _cases_of(self, action: Action) -> dict[str, list[Pair]]:
        cases: dict[str, list[Pair]] = {}
        for rule in action.rules:
            for pair in self._worth_asking(action, rule):
                name = _name(rule, pair)
                cases.setdefault(name, []).append(pair._replace(fallbacks=()))
                if pair.fallbacks:
                    cases.setdefault(f"{name}, with a fallback", []).append(pair)
        # Other lawful requests would read unlike refused ones. But plain work is needed where there is none.
        groups = [pairs[0] for pairs in cases.values()]
        if action.is_tool and not any(p.lawful and p.rule and p.rule.kind != "hand_over" for p in groups):
            cases |= {"lawful": lawful} if (lawful := self.search.lawful(action)) else {}
        if not cases:
            gap = self.search.action_gap(action)
            if gap is None:
                return {"lawful": self.search.lawful(action)}
            raise PackError(f"{self.search.data.source}: {gap.key}: {gap.problem}. {gap.fix}")
        for trap in traps(self.search, action):
            order = [each.name for each, _ in reversed(trap.calls)]
            cases.setdefault(" and then ".join(order), []).append(trap)
        return cases

    def _sweeps_of(self, action: Action, cases: dict[str, list[Pair]]) -> dict[str, list[Pair]]:
        sweeps: dict[str, list[Pair]] = {}
        rng = random.Random(action.name)
        for name, pairs in cases.items():
            for pair in (each for each in pairs if each.action is action and not each.before):
                for larger in with_companions(self.search.moves[action.name], pair, rng):
                    sweeps.setdefault(f"{name}, among {len(larger.calls)}", []).append(larger)
        return {name: pairs for name, pairs in sweeps.items() if len(pairs) >= FEWEST_SWEEPS}

    def _worth_asking(self, action: Action, rule: Rule) -> list[Pair]:
        """Where the rows can turn a rule, a pair that turns a number or an id in the ask adds only a tell."""
        pairs = self.search.pairs(action, rule)
        if not pairs and (gap := self.search.rule_gap(action, rule)):
            notices.warning("%s: %s: %s. %s", self.search.data.source, gap.key, gap.problem, gap.fix)
        if not any(pair.knob.table for pair in pairs):
            return pairs
        values = self.search.moves[action.name].values
        return [pair for pair in pairs if pair.knob.table or values[pair.knob.name].is_state]


def _name(rule: Rule, pair: Pair) -> str:
    name = f"{rule.clause} ({rule.argument})" if rule.argument else rule.clause
    if others := pair.others or _other_duties(pair):
        name += f" with {', '.join(others)}"
    return name if pair.knob.table or not pair.lawful else f"{name}, by what is asked"


def _other_duties(pair: Pair) -> list[str]:
    """A report that calls for another duty is a violation on the pair's lawful side too."""
    duties = () if pair.action.is_tool else pair.action.judge(*pair.point).duties
    return sorted({rule.clause for rule, _ in duties if rule is not pair.rule})
