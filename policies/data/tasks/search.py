"""The search of one pack: each rule's pairs and each action's lawful calls, found when first asked for."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from clausewalk.policies.data.actions import Action, Rule
from clausewalk.policies.data.pack import DataPack
from clausewalk.policies.data.tasks.moves import Moves, scanned
from clausewalk.policies.data.tasks.pairs import Pair, Point, is_lawful_call
from clausewalk.policies.data.tasks.rows import Rows
from clausewalk.policies.data.tasks.walk import Walk

LAWFUL_CALLS = 6
# Each task varies the pair that it takes, so a few for each rule are enough. A pack with few rules needs
# more of them for as many distinct cases.
PAIRS_IN_ALL, FEWEST_PAIRS, MOST_PAIRS = 240, 8, 20
STEPS_PER_PAIR = 20
# A check must also find the knobs that seldom turn a rule, each of which may be all that shows some slip.
PAIRS_TO_CHECK, STEPS_TO_CHECK = 12, 40


@dataclass(frozen=True, slots=True)
class Gap:
    """Something in pack.toml of which no task can be made. `key` is where it stands."""

    key: str
    clause: str | None
    problem: str
    fix: str
    severity: Literal["error", "warning"] = "error"


class Search:
    def __init__(self, data: DataPack) -> None:
        self.data, self.rows = data, Rows(data)
        self.actions = [action for action in data.actions.values() if action.spec.ask]
        self.moves = {name: Moves(self.rows, action) for name, action in data.actions.items()}
        self._each = min(MOST_PAIRS, max(FEWEST_PAIRS, PAIRS_IN_ALL // max(1, len(data.rules))))
        self._found: dict[str, tuple[Walk, list[Pair]]] = {}

    def pairs(self, action: Action, rule: Rule) -> list[Pair]:
        return self._walked(action, rule)[1]

    def more_pairs(self, action: Action, rule: Rule) -> list[Pair]:
        """As `pairs`, with those that the walk finds when it goes on."""
        walk, found = self._walked(action, rule)
        wanted = self._wanted(rule, max(self._each, PAIRS_TO_CHECK))
        return walk.pairs(wanted, STEPS_TO_CHECK) if walk.has_found else found

    def lawful(self, action: Action) -> list[Pair]:
        return self._walked(action, None)[1]

    def _wanted(self, rule: Rule, each: int) -> int:
        """More can turn a rule that counts rows, and fewer of its pairs fit beside other rows."""
        return 2 * each if scanned(self.rows, [rule.expression]) else each

    def _walked(self, action: Action, rule: Rule | None) -> tuple[Walk, list[Pair]]:
        key = rule.expression.key if rule else action.name
        if key not in self._found:
            walk = Walk(self.moves[action.name], rule, key)
            wanted = self._wanted(rule, self._each) if rule else LAWFUL_CALLS
            self._found[key] = walk, walk.pairs(wanted, STEPS_PER_PAIR)
        return self._found[key]

    def action_gap(self, action: Action) -> Gap | None:
        """Why the action has no lawful call, if it has none."""
        walk, found = self._walked(action, None)
        is_always_handed_over = not action.is_tool and any(
            rule.kind == "hand_over" and _is_constant(rule) for rule in action.rules
        )
        if found or (is_always_handed_over and walk.starts):
            return None
        key = f"{'actions' if action.is_tool else 'situations'}.{action.name}"
        if not walk.starts:
            unmet = [f" ({key} was never met)" for key, _ in self.rows.unmet.most_common(1)]
            problem = f"no rows could be drawn for it{''.join(unmet)}"
            fix = "Check that `count`, `plausible` and `invariants` leave room for a row in each table."
        elif walk.cleared:
            problem = "each lawful call fails, or changes nothing"
            fix = "Check its `do`, and add a `needs` for what that takes for granted."
        else:
            blocker = walk.obstacles.most_common(1)[0][0]
            problem = f"no lawful call was found: {blocker} stood in the way most often"
            fix = "Check that condition, and widen the ranges of the columns and arguments that it reads."
            if any(self.pairs(action, rule) for rule in action.rules if rule.expression.key == blocker):
                return Gap(
                    key, None, problem, f"{fix} If the policy never allows it, all is well.", "warning"
                )
        return Gap(key, None, problem, fix)

    def rule_gap(self, action: Action, rule: Rule) -> Gap | None:
        """Why the rule lacks a case that breaks it alone, or a lawful neighbour, if it does."""
        walk, found = self._walked(action, rule)
        key, reads = rule.expression.key, _what_it_reads(rule)
        if not found and not walk.cleared:
            blockers = [f": {each} stood in the way most often" for each, _ in walk.obstacles.most_common(1)]
            fix = f"Mend {action.name} first: it has no call that its other conditions let through."
            return Gap(key, rule.clause, f"no case was found{''.join(blockers)}", fix)
        if not found:
            problem = "it never held, on any rows that the tool accepts"
            fix = (
                f"Check the condition, and widen the ranges or counts of {reads} past its boundary. "
                "Remove any `needs`, `plausible` or `invariants` that rules out what the policy forbids."
            )
            return Gap(key, rule.clause, problem, fix)
        if rule.call and not any(map(self._has_lawful_duties, found)):
            problem = f"each call of {rule.call} that it demands is rejected, forbidden or unclear"
            fix = f"Check the `needs`, rules and `avoid` of {rule.call}. A duty has the first of each `says`."
            return Gap(key, rule.clause, problem, fix)
        if found[0].others:
            problem = f"it held only together with {', '.join(found[0].others)}"
            fix = "Unless the policy makes one follow from the other, widen the ranges that they read."
            return Gap(key, rule.clause, problem, fix, "warning")
        if not found[0].lawful and not _is_constant(rule):
            problem = "no change of one cell, row or argument makes a case of it lawful"
            fix = f"Unless it is meant to hold always, widen the ranges or counts of {reads}."
            return Gap(key, rule.clause, problem, fix, "warning")
        return None

    def _has_lawful_duties(self, pair: Pair) -> bool:
        point = pair.point.turned(self.rows, pair.knob, pair.refused[0]) or pair.point
        calls = [call for rule, call in pair.action.judge(*point).duties if rule is pair.rule]
        return any(is_lawful_call(self.data.actions[c.name], Point(point.db, c.arguments)) for c in calls)


@lru_cache(maxsize=1)
def search_of(data: DataPack) -> Search:
    """A check of a pack writes tasks and then takes examples, and searches once for both."""
    return Search(data)


def _is_constant(rule: Rule) -> bool:
    return not (rule.expression.reads or rule.expression.names)


def _what_it_reads(rule: Rule) -> str:
    columns = [f"{table}.{column}" for table, column in sorted(rule.expression.reads) if column != "id"]
    return ", ".join([*columns, *(f":{name}" for name in sorted(rule.expression.names))]) or "what it reads"
