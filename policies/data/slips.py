"""Comparisons that SQLite accepts and answers without complaint, though they can only be mistakes."""

import re
from collections.abc import Iterator, Sequence

from clausewalk.policies.data.functions import ON_TEXT
from clausewalk.policies.data.place import Place
from clausewalk.policies.data.scope import Scope
from clausewalk.policies.data.spec import Kind, ValueSpec
from clausewalk.policies.data.tokens import Token, at, closing, split
from clausewalk.policies.data.values import NUMBERS, Value

ISO_LITERAL = re.compile(r"'\d{4}-\d\d-\d\d'")
_ORDERINGS = ("<", "<=", ">", ">=", "between")
_COMPARISONS = ("=", "==", "<>", "!=", *_ORDERINGS)
_OPERATORS = ("+", "-", "*", "/", "%", "||")

# The token, and whatever it may stand for. Nothing is known of a sum or a subquery.
Operand = tuple[Token, list[Value]]


def check_comparisons(tokens: Sequence[Token], tables: Sequence[str], scope: Scope, place: Place) -> None:
    """`tables` are those that the statement names, whose columns its bare names may be."""
    operands = _Operands(tokens, tables, scope, place)
    for earlier, later in operands.subtracted():
        if {earlier.kind, later.kind} == {"date", "time"}:
            raise place.error("it subtracts a date and a time. Use :now, or date_of(…) on the time.")
    for left, comparison, right in operands.compared():
        if left[1] and left[0] == right[0] and left[0].kind in ("name", "path") and "." not in operands.words:
            raise place.error(f"{left[0].text} is compared with itself. Correct one side.")
        if left[1] and right[1] and not any(_alike(one, other) for one in left[1] for other in right[1]):
            sides = f"{left[0].text} ({_sort(left[1][0])}) with {right[0].text} ({_sort(right[1][0])})"
            raise place.error(f"it compares {sides}. Compare like with like, and put no number in quotes.")
        for (token, values), (_, others) in ((left, right), (right, left)):
            if token.kind == "string" and values and values[0].kind == "text":
                if comparison in _ORDERINGS:
                    raise place.error(f"{token.text} is text, which has no order. Use a number, or `in (…)`.")
                _check_text(token, others or operands.any_text(token), place)


def check_assignment(column: Value, tokens: Sequence[Token], scope: Scope, place: Place) -> None:
    """Where the value is a single token, whether the column can hold it."""
    if len(tokens) != 1:
        return
    token, values = _Operands(tokens, (), scope, place).operand(0)
    if values and not _alike(column, values[0]):
        raise place.error(
            f"{column.name} is {_sort(column)}, but {token.text} is {_sort(values[0])}. Correct it."
        )
    if token.kind == "string":
        _check_text(token, [column], place)


def _check_text(token: Token, others: Sequence[Value], place: Place) -> None:
    if others and all(other.known is not None for other in others):
        known = list(dict.fromkeys(text for other in others for text in other.known or ()))
        text = token.text[1:-1].replace("''", "'")
        if text not in known:
            raise place.unknown("value", text, known)


def _sort(value: Value) -> str:
    if value.kind in (*NUMBERS, "bool"):
        return "a number"
    if value.kind in ("ref", "list"):
        return f"{'an id' if value.kind == 'ref' else 'a list'} of {value.table}"
    return f"a {value.kind}" if value.kind in ("date", "time") else "text"


def _alike(one: Value, other: Value) -> bool:
    return _sort(one) == _sort(other) or {one.kind, other.kind} == {"ref", "text"}


def _some(kind: Kind) -> list[Value]:
    return [Value("", kind, ValueSpec())]


class _Operands:
    def __init__(self, tokens: Sequence[Token], tables: Sequence[str], scope: Scope, place: Place) -> None:
        self._tokens, self._tables, self._scope, self._place = tokens, tables, scope, place
        self._aliases = {at(tokens, index + 1).text for index, each in enumerate(tokens) if each.word == "as"}
        self.words = {token.word for token in tokens}

    def compared(self) -> Iterator[tuple[Operand, str, Operand]]:
        tokens = self._tokens
        for index, token in enumerate(tokens):
            left = index - 2 if at(tokens, index - 1).word == "not" else index - 1
            if token.word in _COMPARISONS:
                yield self.operand(left), token.word, self.operand(index + 1)
            elif token.word == "when" and at(tokens, index + 2).word == "then":
                yield (token, []), "=", self.operand(index + 1)
            elif token.word == "in" and at(tokens, index + 1).kind == "path":
                listed, values = self.operand(index + 1)
                if not values or values[0].kind != "list" or values[0].table is None:
                    raise self._place.error(f"{listed.text} is no list. Use = instead of `in`.")
                yield self.operand(left), "=", (listed, [self._scope.columns[values[0].table]["id"]])
            elif token.word == "in" and at(tokens, index + 1).text == "(":
                members = split(tokens[index + 2 : closing(tokens, index + 1)], ",")
                if all(len(member) == 1 for member in members):
                    for number in range(len(members)):
                        yield self.operand(left), "=", self.operand(index + 2 + 2 * number)

    def subtracted(self) -> Iterator[tuple[Value, Value]]:
        for before, sign, after in zip(self._tokens, self._tokens[1:], self._tokens[2:], strict=False):
            if sign.text == "-":
                yield from zip(self._meanings(after), self._meanings(before), strict=False)

    def operand(self, index: int) -> Operand:
        tokens = self._tokens
        if at(tokens, index + 1).text == ".":
            index += 2
        token, after = at(tokens, index), at(tokens, index + 1)
        before = at(tokens, index - 3 if at(tokens, index - 1).text == "." else index - 1)
        if before.text in _OPERATORS or after.text in (*_OPERATORS, "("):
            return token, []
        return token, self._meanings(token)

    def _meanings(self, token: Token) -> list[Value]:
        if token.text == ":today" or ISO_LITERAL.fullmatch(token.text):
            return _some("date")
        if token.text == ":now":
            return _some("time")
        if token.kind == "string":
            return _some("text")
        if token.kind == "number" or token.word in ("true", "false"):
            return _some("number")
        if token.kind == "path":
            is_term = self._scope.constant(token.text) is not None
            return _some("number") if is_term else [self._scope.path(token.text, self._place).value]
        columns = [self._scope.columns[table] for table in self._tables]
        return [
            each[token.text] for each in columns if token.text in each and token.text not in self._aliases
        ]

    def any_text(self, literal: Token) -> list[Value]:
        """What a text may be compared with, when that is not a single name: anything that holds text."""
        if not self.words.isdisjoint((*ON_TEXT, "||")) or self._tokens.count(literal) > 1:
            return []
        paths = [self._meanings(token)[0] for token in self._tokens if token.kind == "path"]
        columns = [value for table in self._tables for value in self._scope.columns[table].values()]
        named = [value for value in columns if value.name.lower() in self.words]
        texts = [value for value in (*paths, *named) if value.known is not None or value.kind == "text"]
        if not texts:
            raise self._place.error(f"{literal.text} is text, and is compared with none. Remove the quotes.")
        return texts
