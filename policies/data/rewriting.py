"""A pack's SQL as SQLite must have it, if it is to mean what it seems to."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from clausewalk.policies.data.functions import AGGREGATES, EXACT_PLACES, OnlyValue, day_number
from clausewalk.policies.data.place import Place
from clausewalk.policies.data.scope import Path, Scope
from clausewalk.policies.data.slips import ISO_LITERAL
from clausewalk.policies.data.tokens import Token, at, closing, outermost

# A list reaches SQL as its ids between these, which no id can hold.
SEPARATOR = "\n"


def for_sqlite(tokens: Sequence[Token], paths: Mapping[str, Path], scope: Scope, place: Place) -> str:
    """Each of `paths` becomes a numbered parameter, in their order."""
    parts = []
    added_after: defaultdict[int, str] = defaultdict(str)
    for index, token in enumerate(tokens):
        part = token.text
        if token.text in paths:
            part = f"?{list(paths).index(token.text) + 1}"
            value = paths[token.text].value
            if value.kind == "list" and value.table:
                part = _listed_rows(part, value.table, tokens, index, scope, place)
        elif token.kind == "path":
            part = f"({scope.constant(token.text)})"
        elif ISO_LITERAL.fullmatch(token.text):
            part = _day(token, place)
        elif token.text == "/":
            part = "* 1.0 /"  # or 7 / 2 would be 3
        elif token.word in ("sum", "total") and at(tokens, index + 1).text == "(":
            part = "round(total"  # the sum of no rows would be NULL, and one of cents slightly off
            added_after[_end_of_aggregate(tokens, index)] += f", {EXACT_PLACES})"
        elif token.word == "select" and (end := _end_of_single_result(tokens, index)):
            part = f"select {OnlyValue.NAME}("
            added_after[end] += ")"
        parts.append(part + added_after[index])
    return " ".join(parts)


def _day(literal: Token, place: Place) -> str:
    try:
        return str(day_number(literal.text[1:-1]))
    except ValueError:
        raise place.error(f"{literal.text} is not a date. Correct it.") from None


def _end_of_aggregate(tokens: Sequence[Token], name: int) -> int:
    end = closing(tokens, name + 1)
    is_filtered = at(tokens, end + 1).word == "filter" and at(tokens, end + 2).text == "("
    return closing(tokens, end + 2) if is_filtered else end


def _end_of_single_result(tokens: Sequence[Token], select: int) -> int | None:
    """Where the result ends, if this subquery stands for one value and nothing limits it to one row."""
    if at(tokens, select - 1).text != "(" or at(tokens, select - 2).word in ("exists", "in", "from", "join"):
        return None
    words = {tokens[index].word: index for index in outermost(tokens, select)}
    if "from" not in words or not words.keys().isdisjoint(("limit", "group", "union", "except", "intersect")):
        return None
    result = tokens[select + 1 : words["from"]]
    if any(token.word in (*AGGREGATES, "as") for token in result) or at(result, 0).text == "*":
        return None
    if any(result[index].text == "," for index in outermost(result)):
        return None
    return words["from"] - 1


def _listed_rows(
    parameter: str, table: str, tokens: Sequence[Token], index: int, scope: Scope, place: Place
) -> str:
    """A list as a table of its rows. It has only the columns that are named, or all would count as read."""
    before = at(tokens, index - 1).word
    if before not in ("in", "from", "join", ","):
        text = tokens[index].text
        raise place.error(f"{text} is a list. Write `id in {text}` or `(select count(*) from {text})`.")
    named = {token.text for token in tokens} if before != "in" else set()
    columns = ", ".join(name for name in scope.columns[table] if name == "id" or name in named)
    return f"(select {columns} from {table} where instr({parameter}, '{SEPARATOR}' || id || '{SEPARATOR}'))"
