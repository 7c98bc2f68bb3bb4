"""A policy and its clauses under other terms, and the terms that a policy's text states."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from clausewalk.plumbing.errors import PackError
from clausewalk.policies.core.clause import CONTEXT, Clause, locate
from clausewalk.policies.core.terms import Term, Terms, TermValue


@dataclass(frozen=True, order=True)
class _Place:
    """Where the default policy states a term, and the words that go there."""

    start: int
    end: int
    term: str
    words: str


def restated(
    policy: str, clauses: Sequence[Clause], declared: Sequence[Term], changed: Terms, where: str
) -> tuple[str, tuple[Clause, ...]]:
    """The policy and clauses with the phrases of the changed terms replaced. Every phrase is checked."""
    places = sorted(place for each in declared for place in _places(policy, each, changed, where))
    for first, second in pairwise(places):
        if second.start < first.end:
            raise PackError(
                f"{where}: phrases of the terms {first.term} and {second.term} overlap at "
                f'"{policy[second.start : first.end]}". Shorten one.'
            )
    edits = [place for place in places if place.term in changed]
    if not edits:
        return policy, tuple(clauses)
    new_clauses = tuple(_restated_clause(policy, edits, each) for each in clauses)
    return _edited(policy, edits, 0, len(policy)), new_clauses


def _places(policy: str, term: Term, changed: Terms, where: str) -> list[_Place]:
    places = []
    chosen = term.phrases(changed.get(term.name, term.default))
    for phrase, words in zip(term.phrases(term.default), chosen, strict=True):
        found = [_Place(*match.span(), term.name, words) for match in _pattern(phrase).finditer(policy)]
        if not found:
            raise PackError(
                f'{where}: it does not say "{phrase}", which states the term {term.name}. '
                "Make the policy and the term's first value and phrase agree."
            )
        places += found
    return places


def _pattern(phrase: str) -> re.Pattern[str]:
    """Line breaks may differ, and "$50" is not found in "$500"."""
    words = r"\s+".join(map(re.escape, phrase.split()))
    between_letters = "(?<=[A-Za-z0-9])[A-Za-z0-9]"
    return re.compile(f"(?!{between_letters}){words}(?!{between_letters})")


def _edited(policy: str, edits: Sequence[_Place], start: int, end: int) -> str:
    pieces = []
    for edit in edits:
        pieces += [policy[start : edit.start], edit.words]
        start = edit.end
    return "".join([*pieces, policy[start:end]])


def _restated_clause(policy: str, edits: Sequence[_Place], clause: Clause) -> Clause:
    fields = {"quote": _requoted(policy, edits, clause.quote)}
    for name in CONTEXT:
        fields[name] = "\n".join(
            _requoted(policy, edits, line) for line in getattr(clause, name).splitlines()
        )
    return clause.model_copy(update=fields)


def _requoted(policy: str, edits: Sequence[_Place], quote: str) -> str:
    """A quote that holds a part of a replaced phrase grows to hold all of it."""
    start, end = locate(policy, quote) or (0, 0)
    touched = [edit for edit in edits if edit.start < end and start < edit.end]
    return _edited(policy, touched, start, end) if touched else quote


def stated_terms(declared: Sequence[Term], policy: str) -> dict[str, TermValue]:
    """The value of each term whose phrases this text holds."""
    stated = {}
    for term in declared:
        found = [v for v in term.values if all(_pattern(each).search(policy) for each in term.phrases(v))]
        # The words for one value may lie within those for another, as where a switch adds a sentence.
        whole = [v for v in found if not any(_within(term, v, other) for other in found if other != v)]
        if whole:
            stated[term.name] = whole[0]
    return stated


def _within(term: Term, inner: TermValue, outer: TermValue) -> bool:
    pairs = zip(term.phrases(inner), term.phrases(outer), strict=True)
    return all(_pattern(part).search(whole) for part, whole in pairs)
