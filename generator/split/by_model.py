"""Splitting with a model, which chooses and names clauses but never supplies their words."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, create_model

from clausewalk.generator.split.names import id_from_quote, slug, squeezed, unused
from clausewalk.generator.split.structure import Passage, as_clauses, passages, split_by_structure
from clausewalk.llm.model import Model, UnusableReply, at_most, prompt, sections
from clausewalk.policies.core.clause import GENERAL, Clause, ClauseId, locate

# Given more at once, models skip clauses and replies get cut off.
EXCERPT_CHARACTERS, EXCERPT_PASSAGES = 4000, 24
# No quote is longer than the first, and on average no clause is shorter than the second.
QUOTE_CHARACTERS, CLAUSE_CHARACTERS = 800, 30
# What may stand between a quote's words: models drop emphasis and bullets and straighten quotation marks.
# Signs that carry meaning (< > % $ and the like) are not among them.
_GAP = r"""[\s*_`\\|•'"‘’“”–—-]"""


class FoundClause(BaseModel):
    quote: str = at_most(characters=QUOTE_CHARACTERS)
    flow: str = at_most(characters=40)
    name: str = at_most(characters=40)
    challenge: Literal[1, 2, 3, 4, 5]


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
    split = split_passages(policy, passages(policy), model)
    if split.clauses:
        return split
    clauses = split_by_structure(policy)
    return Split(clauses, split.dropped, tuple(clause.id for clause in clauses))


def split_passages(policy: str, parts: Sequence[Passage], model: Model, flows: Sequence[str] = ()) -> Split:
    """Excerpts go in turn, so that each can reuse the flows named before it."""
    prefix = prompt(Path(__file__).with_name("split.md"), policy=policy, general=GENERAL)
    clauses: dict[ClauseId, Clause] = {}
    dropped: list[str] = []
    by_structure: list[ClauseId] = []
    for group in _groups(parts):
        excerpt = _excerpt(policy, group)
        known = dict.fromkeys([*flows, *(clause.flow for clause in clauses.values())])
        body = sections(flows_in_use=", ".join(known) or None, excerpt=excerpt)
        found, lost = _ask(model, prefix, body, excerpt, policy, len(group))
        dropped += lost
        for clause in as_clauses(policy, group) if found is None else found:
            same = (each for each in clauses.values() if each.flow == clause.flow)
            if all(squeezed(each.quote) != squeezed(clause.quote) for each in same):
                name = unused(clause.id, clauses)
                clauses[name] = clause.model_copy(update={"id": name})
                if found is None:
                    by_structure.append(name)
    return Split(tuple(clauses.values()), tuple(dropped), tuple(by_structure))


def _ask(
    model: Model, prefix: str, body: str, excerpt: str, policy: str, passages: int
) -> tuple[list[Clause] | None, list[str]]:
    """The located clauses, or nothing if no reply was usable, and the quotes that were not located."""
    tries: list[tuple[list[Clause], list[str]]] = []

    def check(reply: FoundClauses) -> str | None:
        located = [(each, _as_written(each.quote, excerpt, policy)) for each in reply.clauses]
        lost = [each.quote for each, quote in located if quote is None]
        tries.append(([_clause(each, quote) for each, quote in located if quote], lost))
        listing = "".join(f"\n- {quote}" for quote in lost)
        complaint = f"These quotes are not in the excerpt. Copy each exactly or leave it out:{listing}"
        return complaint if lost else None

    most = min(2 * EXCERPT_PASSAGES, max(2 * passages, len(excerpt) // CLAUSE_CHARACTERS))
    with suppress(UnusableReply):
        model.ask("split", prefix, body, _reply_type(most, min(QUOTE_CHARACTERS, len(excerpt))), check=check)
        if tries[-1][0] or not any(found for found, _ in tries):
            return tries[-1]
    # One stubborn misquote should not cost the clauses that were quoted well.
    found, lost = max(tries, key=lambda each: len(each[0]), default=([], []))
    return found or None, lost


def _as_written(quote: str, excerpt: str, policy: str) -> str | None:
    words = [word for word in re.split(f"{_GAP}+", quote) if word]
    if not any(character.isalpha() for character in quote):
        return None
    pattern = f"{_GAP}+".join(map(re.escape, words))
    # Text without spaces may be wrapped between any two characters.
    pattern = re.sub(r"(?<=[\u3000-\u9fff])(?=[\u3000-\u9fff])", lambda _: r"\s*", pattern)
    edged = rf"(?<![A-Za-z0-9]){pattern}(?![A-Za-z0-9])"
    match = re.search(edged, excerpt, re.IGNORECASE)
    return match[0] if match and locate(policy, match[0]) else None


def _clause(found: FoundClause, quote: str) -> Clause:
    flow, name = slug(found.flow) or GENERAL, slug(found.name)
    clause_id = f"{flow}.{name}" if name else id_from_quote(flow, quote)
    return Clause(id=clause_id, flow=flow, quote=quote, challenge=found.challenge)


def _groups(parts: Sequence[Passage]) -> Iterator[list[Passage]]:
    group: list[Passage] = []
    for part in parts:
        size = sum(each.end - each.start for each in (*group, part))
        if group and (len(group) == EXCERPT_PASSAGES or size > EXCERPT_CHARACTERS):
            yield group
            group = []
        group.append(part)
    if group:
        yield group


def _excerpt(policy: str, group: Sequence[Passage]) -> str:
    """The passages with the headings and markers between neighbours, but no passage from outside."""
    runs: list[list[Passage]] = []
    for part in group:
        if runs and part.number == runs[-1][-1].number + 1:
            runs[-1].append(part)
        else:
            runs.append([part])
    return "\n\n".join(policy[run[0].start : run[-1].end] for run in runs)
