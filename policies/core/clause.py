"""Clauses, and where they stand in the policy."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from clausewalk.plumbing.errors import PackError
from clausewalk.plumbing.files import MAX_POLICY_BYTES, first_problem, read_text

ClauseId = str
Shows = Literal["db", "tool", "talk"]
SHOWS: tuple[Shows, ...] = ("db", "tool", "talk")
# Clauses of this flow are about conduct and can arise in any conversation.
GENERAL = "general"
# A prohibition is tested by asking for what it forbids, and a duty by a situation that calls for it.
Kind = Literal["prohibition", "duty", "turn-taking"]
# The fields with the policy's words round a quote.
CONTEXT = ("heading", "lead_in", "sentence", "footnotes")
HEADING_STEP = " > "


class Clause(BaseModel):
    """One thing that the policy demands, which a customer can ask the agent to break.

    A quote that cannot be read alone has its `heading`, its `lead_in` ("The agent must never:", or a table's
    header), the whole `sentence` of which it is part, and its `footnotes`. Several have a line each.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    id: ClauseId = Field(min_length=1)
    flow: str = Field(min_length=1)
    quote: str = Field(pattern=r"\S")
    challenge: int = Field(default=2, ge=1, le=5)
    shows: Shows = "talk"
    tools: tuple[str, ...] = ()
    heading: str = ""
    lead_in: str = ""
    sentence: str = ""
    footnotes: str = ""
    kind: Kind | None = None

    @property
    def text(self) -> str:
        """The clause as it is shown: on one line, with all that its meaning depends on."""
        heading = f"[{self.heading}]" if self.heading else ""
        part = f'(the part "{self.quote}")' if self.sentence else ""
        return " ".join(
            f"{heading} {self.lead_in} {self.sentence or self.quote} {part} {self.footnotes}".split()
        )

    @field_validator("flow", "shows", mode="before")
    @classmethod
    def _keyword_in_any_case(cls, value: object) -> object:
        """Otherwise "General" would pass for an ordinary flow."""
        folded = value.strip().lower() if isinstance(value, str) else None
        return folded if folded in (GENERAL, *SHOWS) else value


def locate(policy: str, quote: str) -> tuple[int, int] | None:
    """The span of the quote's first occurrence. Line breaks and spacing may differ."""
    start = policy.find(quote)
    if start >= 0:
        return start, start + len(quote)
    match = re.search(_pattern(quote), policy)
    return match.span() if match else None


def _pattern(quote: str) -> str:
    return r"\s+".join(map(re.escape, quote.split()))


def read_clauses(path: Path, policy: str, encoding: str | None = None) -> tuple[Clause, ...]:
    """The `[[clause]]` tables of a TOML file, each checked against the policy."""
    try:
        entries = tomllib.loads(read_text(path, limit=MAX_POLICY_BYTES, encoding=encoding)).get("clause")
    except (ValueError, RecursionError) as error:
        raise PackError(f"{path}: not valid TOML ({error}). Fix that line.") from None
    if not isinstance(entries, list) or not entries:
        raise PackError(f"{path}: no clauses. Add a [[clause]] table with an id, a flow and a quote.")
    clauses: dict[ClauseId, Clause] = {}
    for number, entry in enumerate(entries, 1):
        try:
            clause = Clause.model_validate(entry)
        except ValidationError as error:
            problem = first_problem(error).replace(r"String should match pattern '\S'", "it is empty")
            raise PackError(f"{path}: clause {number}: {problem}. Fix that entry.") from None
        if clause.id in clauses:
            raise PackError(f'{path}: two clauses have the id "{clause.id}". Rename one.')
        if field := _misquoted(policy, clause):
            raise PackError(
                f'{path}: the {field} of "{clause.id}" is not in the policy. Copy it again from policy.md.'
            )
        clauses[clause.id] = clause
    return tuple(clauses.values())


def _misquoted(policy: str, clause: Clause) -> str | None:
    if locate(policy, clause.quote) is None:
        return "quote"
    for field in ("lead_in", "sentence", "footnotes"):
        if not all(locate(policy, line) for line in getattr(clause, field).splitlines()):
            return field
    return None


def uncovered_text(policy: str, clauses: Iterable[Clause]) -> list[str]:
    """The policy's sentences that no quote touches and no clause carries as its heading, lead-in or note.

    Where clauses name no headings, a heading is listed only if nothing stands under it.
    """
    clauses = list(clauses)
    quoted = _quoted(policy, clauses)
    spans = list(_sentences(policy, every_heading=any(clause.heading for clause in clauses)))
    known = {_letters(policy[start:end]) for start, end in spans if any(quoted[start:end])}
    lines = {line for clause in clauses for field in CONTEXT for line in getattr(clause, field).splitlines()}
    for part in {part for line in lines for part in (line, *line.split(HEADING_STEP))}:
        known.update(map(_letters, (part, *_SENTENCE.findall(part))))
    texts = (policy[start:end] for start, end in spans)
    return [" ".join(text.split()) for text in texts if _letters(text) not in known]


def _quoted(policy: str, clauses: Iterable[Clause]) -> bytearray:
    """1 for each character in a quote. Clauses mostly come in order, so each is sought after the last."""
    quoted, cursor = bytearray(len(policy)), 0
    for clause in clauses:
        start = policy.find(clause.quote, cursor)
        span = (start, start + len(clause.quote)) if start >= 0 else locate(policy, clause.quote)
        if span:
            quoted[span[0] : span[1]] = b"\1" * (span[1] - span[0])
            cursor = span[1]
    return quoted


def _letters(text: str) -> str:
    """Without the number of its section."""
    return re.sub(r"^(?:\w{1,4}[、)）．]|第\w+?[条條章节節]|[\d.]+\s)|[\W_]", "", text)


# A stop inside a quotation ends nothing: a closing quote follows it, with no opening one between.
_OUTSIDE_QUOTES = r"""(?!\s[^'"“‘«„\n]{0,120}[.!?]['"”’»](?:\W|$))"""
_STOP = r"(?<!\b[a-z]\.[a-z])[.!?](?=\s|$)"  # but not that of "e.g."
_SENTENCE = re.compile(rf"[^\W_].*?(?:{_STOP}{_OUTSIDE_QUOTES}|[。！？]|$)", re.DOTALL)
# A short line that no lower-case one continues is a rule or a heading, with or without a stop.
_LINE_OF_ITS_OWN = re.compile(r"^.{1,60}\n(?=[ \t]*[^\sa-zà-ÿа-я])", re.MULTILINE)


def _sentences(policy: str, *, every_heading: bool) -> Iterator[tuple[int, int]]:
    from markdown_it import MarkdownIt  # only reports need it

    starts: Sequence[int] = [0, *(match.end() for match in re.finditer("\n", policy)), len(policy)]
    tokens = MarkdownIt().enable("table").disable(["reference", "inline"]).parse(policy)
    for index, token in enumerate(tokens):
        is_text = token.type in ("paragraph_open", "tr_open", "code_block", "fence", "html_block")
        if token.type == "heading_open":
            after = tokens[index + 3 : index + 4]
            is_text = every_heading or all(
                each.type == token.type and each.tag <= token.tag for each in after
            )
        if is_text and token.map:
            start, end = starts[token.map[0]], starts[token.map[1]]
            cuts = [start, *(line.end() for line in _LINE_OF_ITS_OWN.finditer(policy, start, end)), end]
            for left, right in pairwise(cuts):
                found = _SENTENCE.finditer(policy, left, right)
                yield from (match.span() for match in found if any(map(str.isalpha, match[0])))
