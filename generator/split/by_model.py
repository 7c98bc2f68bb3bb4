"""Splitting with a model, which chooses and names clauses but never supplies their words."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, create_model, model_validator

from clausewalk.generator.split.excerpt import Excerpt
from clausewalk.generator.split.names import id_from_quote, letters, slug, unused
from clausewalk.generator.split.structure import (
    Passage,
    UnfitPolicy,
    as_clauses,
    passages,
    split_by_structure,
)
from clausewalk.llm.model import Model, UnusableReply, at_most, prompt, sections
from clausewalk.policies.core.clause import GENERAL, Clause, ClauseId, Kind

# The violation judge reads every clause for every task.
MAX_CLAUSES = 1000
# Of a longer policy, a call shows the part of this size round its excerpt, so that tokens grow with the text.
SHOWN_CHARACTERS, MAX_FLOWS_SHOWN = 8000, 40
# Given more at once, models skip clauses and replies get cut off.
EXCERPT_CHARACTERS, EXCERPT_PASSAGES = 4000, 24
# No quote is longer than the first, and on average no clause is shorter than the second.
QUOTE_CHARACTERS, CLAUSE_CHARACTERS = 800, 30


class FoundClause(BaseModel):
    quote: str = at_most(characters=QUOTE_CHARACTERS)
    flow: str = at_most(characters=40)
    name: str = at_most(characters=40)
    challenge: Literal[1, 2, 3, 4, 5]
    kind: Kind | None

    @model_validator(mode="before")
    @classmethod
    def _kind_may_be_missing(cls, data: Any) -> Any:
        """Strict providers want every field required, but a clause of unknown kind is still a clause."""
        return {"kind": None} | data if isinstance(data, dict) else data


class FoundClauses(BaseModel):
    clauses: list[FoundClause] = at_most(items=2 * EXCERPT_PASSAGES)


@cache
def _reply_type(most_clauses: int, longest_quote: int) -> type[FoundClauses]:
    """Bounds that fit the excerpt, since a small model writes on until it meets them."""
    found: Any = create_model(
        "FoundClause", __base__=FoundClause, quote=(str, at_most(characters=longest_quote))
    )
    clauses = (list[found], at_most(items=most_clauses))
    return create_model("FoundClauses", __base__=FoundClauses, clauses=clauses)


@dataclass(frozen=True)
class Split:
    """`dropped` are the model's quotes that the policy lacks.

    `by_structure` are the clauses of excerpts for which the model gave nothing usable.
    """

    clauses: tuple[Clause, ...]
    dropped: tuple[str, ...] = ()
    by_structure: tuple[ClauseId, ...] = ()


def split_with_model(policy: str, model: Model) -> Split:
    """One call for each excerpt of about a page. Every quote is the policy's own text."""
    parts = passages(policy)
    check_size(parts)
    split = split_passages(policy, parts, model)
    if split.clauses:
        return split
    clauses = split_by_structure(policy)
    return Split(clauses, split.dropped, tuple(clause.id for clause in clauses))


def check_size(parts: Sequence[Passage]) -> None:
    """Before any call is paid for."""
    if len(parts) > MAX_CLAUSES:
        raise UnfitPolicy(
            f"It has {len(parts):,} sentences, list items and table rows, and a run with a model takes "
            f"{MAX_CLAUSES:,} clauses. Make a run of each part."
        )


def split_passages(policy: str, parts: Sequence[Passage], model: Model, flows: Sequence[str] = ()) -> Split:
    """Excerpts go in turn, so that each can reuse the flows named before it."""
    clauses: dict[ClauseId, Clause] = {}
    known = dict.fromkeys(flows)
    seen: set[tuple[str, str, str]] = set()
    dropped: list[str] = []
    by_structure: list[ClauseId] = []
    for group in _groups(parts):
        excerpt = Excerpt(policy, group)
        first = group[0].start - group[0].start % SHOWN_CHARACTERS
        shown = policy[first : max(first + SHOWN_CHARACTERS, group[-1].end)]
        prefix = prompt(Path(__file__).with_name("split.md"), policy=shown, general=GENERAL)
        in_use = ", ".join(list(known)[-MAX_FLOWS_SHOWN:])
        body = sections(flows_in_use=in_use or None, above=excerpt.above or None, excerpt=excerpt.text)
        found, lost = _ask(model, prefix, body, excerpt)
        dropped += lost
        for clause in as_clauses(policy, group) if found is None else found:
            # The same words are one clause within a section, and within a flow if the model chose that.
            scopes = [f"#{clause.heading}"] if found is None else [f"#{clause.heading}", clause.flow]
            keys = {(scope, clause.lead_in, letters(clause.sentence + clause.quote)) for scope in scopes}
            if seen.isdisjoint(keys):
                seen |= keys
                known[clause.flow] = None
                name = unused(clause.id, clauses)
                clauses[name] = clause.model_copy(update={"id": name})
                if found is None:
                    by_structure.append(name)
    return Split(tuple(clauses.values()), tuple(dropped), tuple(by_structure))


def _ask(model: Model, prefix: str, body: str, excerpt: Excerpt) -> tuple[list[Clause] | None, list[str]]:
    """The located clauses, or nothing if no reply was usable, and the quotes that were not located."""
    tries: list[tuple[list[Clause], list[str]]] = []

    def check(reply: FoundClauses) -> str | None:
        spans = excerpt.locate([each.quote for each in reply.clauses])
        located = list(zip(reply.clauses, spans, strict=True))
        lost = [each.quote for each, span in located if span is None]
        tries.append(([_clause(each, excerpt.words_at(*span)) for each, span in located if span], lost))
        listing = "".join(f"\n- {quote}" for quote in lost)
        complaint = f"These quotes are not in the excerpt. Copy each exactly or leave it out:{listing}"
        return complaint if lost else None

    size = len(excerpt.text)
    most = min(2 * EXCERPT_PASSAGES, max(2 * len(excerpt.passages), size // CLAUSE_CHARACTERS))
    with suppress(UnusableReply):
        model.ask("split", prefix, body, _reply_type(most, min(QUOTE_CHARACTERS, size)), check=check)
        if tries[-1][0] or not any(found for found, _ in tries):
            return tries[-1]
    # One stubborn misquote should not cost the clauses that were quoted well.
    found, lost = max(tries, key=lambda each: len(each[0]), default=([], []))
    return found or None, lost


def _clause(found: FoundClause, words: dict[str, str]) -> Clause:
    flow, name = slug(found.flow) or GENERAL, slug(found.name)
    clause_id = f"{flow}.{name}" if name else id_from_quote(flow, words["quote"])
    chosen = {"id": clause_id, "flow": flow, "challenge": found.challenge, "kind": found.kind}
    return Clause.model_validate(chosen | words)


def _groups(parts: Sequence[Passage]) -> Iterator[list[Passage]]:
    """A section that fits into one excerpt is not cut, so that a procedure is seen with all its steps."""
    group: list[Passage] = []
    for _, under_heading in groupby(parts, key=lambda part: part.heading):
        section = list(under_heading)
        for unit in [section] if _fits(section) else [[part] for part in section]:
            if group and not _fits([*group, *unit]):
                yield group
                group = []
            group += unit
    if group:
        yield group


def _fits(parts: Sequence[Passage]) -> bool:
    size = sum(each.end - each.start for each in parts)
    return len(parts) <= EXCERPT_PASSAGES and size <= EXCERPT_CHARACTERS
