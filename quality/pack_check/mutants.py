"""Small slips in a data pack's rules. Examples that are worth having fail nearly all of them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from clausewalk.plumbing.errors import PackError
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.examples import Example
from clausewalk.policies.data.actions import Action, Rule
from clausewalk.policies.data.pack import DataPack
from clausewalk.policies.data.tokens import at, tokenize
from clausewalk.quality.pack_check.rulings import Misfit, ruling_by, whole_rows

_SLIPS = {
    "<": ("<=", ">"), "<=": ("<", ">="), ">": (">=", "<"), ">=": (">", "<="),
    "=": ("<>",), "==": ("<>",), "<>": ("=",), "!=": ("=",),
    "and": ("or",), "or": ("and",), "+": ("-",), "-": ("+",), "*": ("+",), "/": ("*",),
    "min": ("max",), "max": ("min",),
}  # fmt: skip
WORDS_AROUND = 2
# Where a condition begins or ends, beside brackets.
_EDGES = {"and", "or", "where", "when", "then", "on", "having", "group", "order", "limit", "union", ","}


@dataclass(frozen=True)
class Mutant:
    """`action` is the rule's action with the slip in place, and `slip` says what it is."""

    rule: Rule
    slip: str
    action: Action

    def fails(self, example: Example, rows: Database) -> bool:
        return example.action == self.action.name and not _holds(example, self.action, rows)


def mutants_of(data: DataPack) -> Iterator[Mutant]:
    """Those that are still valid SQL: a slip that the loader refuses needs no example."""
    for action in data.actions.values():
        for rule in action.rules:
            for sql, slip in dict(_slips(rule, data)).items():
                with suppress(PackError):
                    mutated = replace(rule, expression=rule.expression.rewritten(sql))
                    rules = tuple(mutated if each is rule else each for each in action.rules)
                    yield Mutant(rule, slip, replace(action, rules=rules))


def uncaught(data: DataPack, mutants: Sequence[Mutant], examples: Sequence[Example]) -> list[Mutant]:
    """An example that fails the rules as they are counts for nothing, or it would seem to catch all."""
    missed = list(mutants)
    for example in examples:
        action, rows = data.actions.get(example.action), whole_rows(data, example)
        if (
            action
            and any(each.rule.action == action.name for each in missed)
            and _holds(example, action, rows)
        ):
            missed = [each for each in missed if not each.fails(example, rows)]
    return missed


def _holds(example: Example, action: Action, rows: Database) -> bool:
    try:
        return ruling_by(action, rows, example) == example.ruling
    except (Misfit, PackError):
        return False


def _slips(rule: Rule, data: DataPack) -> Iterator[tuple[str, str]]:
    """The SQL with each slip, and the slip in words."""
    tokens = tokenize(rule.expression.text)
    words = [token.text for token in tokens]
    if rule.kind in ("refuse", "hand_over"):
        yield f"not ({' '.join(words)})", "its opposite"
    for place, token in enumerate(tokens):
        others = _SLIPS.get(token.word, ())
        is_number = token.kind == "number" or token.text.removeprefix(":") in data.terms
        if is_number and at(tokens, place - 1).word != "select":  # `select 1` only stands for a row
            others = (f"({token.text} + 1)", f"({token.text} - 1)")
        around = " ".join(words[max(place - WORDS_AROUND, 0) : place + WORDS_AROUND + 1])
        for other in others:
            sql = " ".join([*words[:place], other, *words[place + 1 :]])
            yield sql, f"`{other}` for `{token.text}` in `{around}`"
        if token.word in ("and", "or"):
            for start, end in ((_edge(words, place, -1) + 1, place + 1), (place, _edge(words, place, 1))):
                yield " ".join([*words[:start], *words[end:]]), f"the loss of `{' '.join(words[start:end])}`"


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
