"""Small slips in a data pack's rules. Examples that are worth having fail nearly all of them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from clausewalk.plumbing.errors import PackError
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.examples import Example
from clausewalk.policies.data.actions import Action, Rule
from clausewalk.policies.data.pack import DataPack
from clausewalk.policies.data.tokens import tokenize
from clausewalk.quality.pack_check.rulings import Misfit, ruling_by

_SLIPS = {
    "<": ("<=", ">"), "<=": ("<", ">="), ">": (">=", "<"), ">=": (">", "<="),
    "=": ("<>",), "==": ("<>",), "<>": ("=",), "!=": ("=",),
    "and": ("or",), "or": ("and",), "+": ("-",), "-": ("+",), "*": ("+",), "/": ("*",),
    "min": ("max",), "max": ("min",),
}  # fmt: skip
# Where a condition begins or ends, beside brackets.
_EDGES = {"and", "or", "where", "when", "then", "on", "having", "group", "order", "limit", "union", ","}


@dataclass(frozen=True)
class Mutant:
    """`action` is the rule's action with the slip in place."""

    rule: Rule
    sql: str
    action: Action

    def fails(self, example: Example, rows: Database) -> bool:
        try:
            return (
                example.action == self.action.name and ruling_by(self.action, rows, example) != example.ruling
            )
        except (Misfit, PackError):
            return True


def mutants_of(data: DataPack) -> Iterator[Mutant]:
    """Those that are still valid SQL: a slip that the loader refuses needs no example."""
    for action in data.actions.values():
        for rule in action.rules:
            for sql in dict.fromkeys(_slips(rule, data)):
                with suppress(PackError):
                    mutated = replace(rule, expression=rule.expression.rewritten(sql))
                    rules = tuple(mutated if each is rule else each for each in action.rules)
                    yield Mutant(rule, sql, replace(action, rules=rules))


def _slips(rule: Rule, data: DataPack) -> Iterator[str]:
    tokens = tokenize(rule.expression.text)
    words = [token.text for token in tokens]
    if rule.kind in ("refuse", "hand_over"):
        yield f"not ({rule.expression.text})"
    for place, token in enumerate(tokens):
        others = _SLIPS.get(token.text.lower(), ())
        if token.kind == "number" or token.text.removeprefix(":") in data.terms:
            # `select 1` only stands for a row.
            others = (
                () if words[place - 1].lower() == "select" else (f"({token.text} + 1)", f"({token.text} - 1)")
            )
        for other in others:
            yield " ".join([*words[:place], other, *words[place + 1 :]])
        if token.text.lower() in ("and", "or"):
            yield " ".join([*words[: _edge(words, place, -1) + 1], *words[place + 1 :]])
            yield " ".join([*words[:place], *words[_edge(words, place, 1) :]])


def _edge(words: Sequence[str], place: int, step: int) -> int:
    """The place just beyond the condition to the left (`step` -1) or right (1) of this one."""
    depth = 0
    place += step
    while 0 <= place < len(words):
        depth += step * {"(": 1, ")": -1}.get(words[place], 0)
        if depth < 0 or (depth == 0 and words[place].lower() in _EDGES):
            break
        place += step
    return place
