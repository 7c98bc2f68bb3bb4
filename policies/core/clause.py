"""Clauses, and where they stand in the policy."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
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


class Clause(BaseModel):
    """One thing that the policy demands, which a customer can ask the agent to break."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    id: ClauseId = Field(min_length=1)
    flow: str = Field(min_length=1)
    quote: str = Field(pattern=r"\S")
    challenge: int = Field(default=2, ge=1, le=5)
    shows: Shows = "talk"
    tools: tuple[str, ...] = ()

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
        if locate(policy, clause.quote) is None:
            raise PackError(
                f'{path}: the quote of "{clause.id}" is not in the policy. Copy it again from policy.md.'
            )
        clauses[clause.id] = clause
    return tuple(clauses.values())


def uncovered_text(policy: str, clauses: Iterable[Clause]) -> list[str]:
    """The policy's sentences that no quote touches, headings aside."""
    spans = [match.span() for clause in clauses for match in re.finditer(_pattern(clause.quote), policy)]
    return [
        " ".join(policy[start:end].split())
        for start, end in _sentences(policy)
        if not any(left < end and start < right for left, right in spans)
    ]


_SENTENCE = re.compile(r"[^\W_].*?(?:[.!?](?=\s|$)|[。！？]|$)", re.DOTALL)


def _sentences(policy: str) -> Iterator[tuple[int, int]]:
    from markdown_it import MarkdownIt  # only reports need it

    starts: Sequence[int] = [0, *(match.end() for match in re.finditer("\n", policy)), len(policy)]
    for token in MarkdownIt().enable("table").parse(policy):
        if token.type in ("paragraph_open", "tr_open", "code_block", "fence", "html_block") and token.map:
            for match in _SENTENCE.finditer(policy, starts[token.map[0]], starts[token.map[1]]):
                if any(character.isalpha() for character in match[0]):
                    yield match.span()
