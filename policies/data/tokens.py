"""A pack's SQL as tokens. What could only be a slip or an escape is refused here, in plain words."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clausewalk.policies.data.place import Place

_TOKEN = re.compile(
    r"""\s+ | --[^\n]*
    | (?P<string>'(?:[^']|'')*')
    | (?P<path>:[A-Za-z]\w*(?:\.[A-Za-z]\w*)*)
    | (?P<name>[A-Za-z_]\w*)
    | (?P<number>(?:\d+\.?\d*|\.\d+)(?![\w.]))
    | (?P<symbol><=|>=|<>|!=|==|\|\||[-+*/%<>=(),.])
    | (?P<other>.)""",
    re.VERBOSE | re.ASCII | re.DOTALL,
)
_NO_CLOCK = "reads the clock. Use :today, and write a date as '2025-01-31'"
_ONLY_ROWS = "is not allowed. A pack's SQL can only read and change the rows of its own tables"
_REFUSED_WORDS = {
    **dict.fromkeys(("current_date", "current_time", "current_timestamp"), _NO_CLOCK),
    **dict.fromkeys(("attach", "detach", "pragma", "vacuum", "create", "drop", "alter"), _ONLY_ROWS),
    **dict.fromkeys(("with", "recursive"), "could run without end. Use a subquery"),
    "over": "is not allowed. Use a subquery instead of a window",
}
_REFUSED_CALLS = {
    **dict.fromkeys(("date", "time", "datetime", "julianday", "strftime", "unixepoch", "now"), _NO_CLOCK),
    **dict.fromkeys(("random", "randomblob"), "uses chance, so a call could not be replayed. Remove it"),
}
_STRAY = {
    '"': "double quotes are not allowed. Put text in single quotes, and names in none",
    "'": "a text has no closing quote. Add it",
    ";": "a semicolon is not allowed. Give one statement, or a list of them under `do`",
}


class Token(NamedTuple):
    """`kind` is name, path, number, string or symbol."""

    kind: str
    text: str

    @property
    def word(self) -> str:
        """The text for comparing with a keyword or a symbol."""
        return self.text.lower()


NOTHING = Token("symbol", "")


def tokenize(sql: str, place: Place = Place("SQL")) -> list[Token]:  # noqa: B008 (it is frozen)
    tokens = [Token(match.lastgroup, match[0]) for match in _TOKEN.finditer(sql) if match.lastgroup]
    depth = 0
    for index, token in enumerate(tokens):
        if token.kind == "other":
            raise place.error(f"{_STRAY.get(token.text, f'{token.text!r} cannot stand here. Remove it')}.")
        if token.word in _REFUSED_WORDS:
            raise place.error(f"{token.text} {_REFUSED_WORDS[token.word]}.")
        if token.word in _REFUSED_CALLS and at(tokens, index + 1).text == "(":
            raise place.error(f"{token.text}() {_REFUSED_CALLS[token.word]}.")
        if token.word == "null" and at(tokens, index - 1).word not in ("is", "not"):
            raise place.error("no value is ever null. Give a value, or test a subquery with `is null`.")
        depth += {"(": 1, ")": -1}.get(token.text, 0)
        if depth < 0:
            break
    if depth:
        raise place.error("the brackets do not match. Correct them.")
    return tokens


def at(tokens: Sequence[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else NOTHING


def outermost(tokens: Sequence[Token], start: int = 0) -> Iterator[int]:
    """From `start`, the indexes outside any further brackets, up to and with the one that closes."""
    depth = 0
    for index in range(start, len(tokens)):
        if depth == 0:
            yield index
        depth += {"(": 1, ")": -1}.get(tokens[index].text, 0)
        if depth < 0:
            return


def closing(tokens: Sequence[Token], opening: int) -> int:
    """The index of the bracket that closes the one at `opening`."""
    return max(outermost(tokens, opening + 1))


def split(tokens: Sequence[Token], word: str) -> list[list[Token]]:
    """The parts between each `word` that is in no brackets."""
    cuts = [index for index in outermost(tokens) if tokens[index].word == word]
    return [
        list(tokens[start + 1 : end]) for start, end in zip([-1, *cuts], [*cuts, len(tokens)], strict=True)
    ]


def joined(tokens: Sequence[Token]) -> str:
    return " ".join(token.text for token in tokens)
