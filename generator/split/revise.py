"""Carrying clauses over to an edited policy."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from clausewalk.generator.split.by_model import Split, split_passages
from clausewalk.generator.split.names import squeezed, unused
from clausewalk.generator.split.structure import Passage, as_clauses, passages, require_clauses
from clausewalk.llm.model import Model
from clausewalk.policies.core.clause import Clause, ClauseId, locate

# Below this likeness of wording, a clause was replaced rather than edited.
MIN_LIKENESS = 0.6


@dataclass(frozen=True, kw_only=True)
class Revision(Split):
    """The edited policy's clauses. Tasks that rest on a `changed` or `removed` one no longer hold."""

    changed: tuple[ClauseId, ...]
    removed: tuple[ClauseId, ...]
    new: tuple[ClauseId, ...]


class _Text:
    def __init__(self, policy: str) -> None:
        self.policy = policy
        self.passages = passages(policy)

    def words(self, passage: Passage) -> str:
        return squeezed(self.policy[passage.start : passage.end])

    def context(self, clause: Clause) -> list[str]:
        return [squeezed(clause.quote), *map(self.words, self.around(clause))]

    def around(self, clause: Clause) -> list[Passage]:
        """The passages that a quote touches, in the clause's own section if it occurs in several."""
        quote = squeezed(clause.quote)
        if own := [each for each in self.passages if each.flow == clause.flow and quote in self.words(each)]:
            return own[:1]
        start, end = locate(self.policy, clause.quote) or (0, 0)
        return [each for each in self.passages if each.start < end and start < each.end]


def revise(old_policy: str, clauses: Sequence[Clause], policy: str, model: Model | None = None) -> Revision:
    """Split only the text that is new, with the model if one is given.

    Other clauses stay as they are, and text that was left uncovered stays so. A changed clause keeps its
    id and settings. A clause has changed when its sentence has, even outside the quote: an added "unless"
    changes what the quoted words demand.
    """
    old, now = _Text(old_policy), _Text(policy)
    lost, added = _missing(old, now), _missing(now, old)
    edited = [each for each in clauses if not locate(policy, each.quote) or lost & set(old.around(each))]
    # What remains of a clause of several sentences is split again together with the edited one.
    remains = {old.words(passage) for clause in edited for passage in old.around(clause)}
    kept = {clause.id: clause for clause in clauses if clause not in edited}
    held = {passage for clause in kept.values() for passage in now.around(clause)}
    parts = [
        each for each in now.passages if each in added or (now.words(each) in remains and each not in held)
    ]
    flows = [clause.flow for clause in clauses]
    split = split_passages(policy, parts, model, flows) if model else Split(tuple(as_clauses(policy, parts)))
    known = {(clause.flow, squeezed(clause.quote)) for clause in kept.values()}
    fresh = [clause for clause in split.clauses if (clause.flow, squeezed(clause.quote)) not in known]

    quotes = _successors(edited, fresh, [now.words(part) for part in parts])
    kept |= {
        each.id: each.model_copy(update={"quote": quotes[each.id]}) for each in edited if each.id in quotes
    }
    renamed: dict[ClauseId, ClauseId] = {}
    for clause in fresh:
        if clause.quote not in quotes.values():
            # A removed clause's id is not given out again, or old tasks would seem to cover the new one.
            name = renamed[clause.id] = unused(clause.id, {*kept, *(each.id for each in edited)})
            kept[name] = clause.model_copy(update={"id": name})
    order = [*(clause.id for clause in clauses), *renamed.values()]
    return Revision(
        require_clauses(kept[name] for name in order if name in kept),
        changed=tuple(clause.id for clause in edited if clause.id in quotes),
        removed=tuple(clause.id for clause in edited if clause.id not in quotes),
        new=tuple(renamed.values()),
        dropped=split.dropped,
        by_structure=tuple(renamed[name] for name in split.by_structure if name in renamed),
    )


def changed_clauses(
    old_policy: str, old_clauses: Sequence[Clause], policy: str, clauses: Sequence[Clause]
) -> list[ClauseId]:
    """Those of both lists whose quote, or the sentence round it, is no longer the same."""
    old, now = _Text(old_policy), _Text(policy)
    before = {clause.id: old.context(clause) for clause in old_clauses}
    return [each.id for each in clauses if each.id in before and before[each.id] != now.context(each)]


def _missing(text: _Text, other: _Text) -> set[Passage]:
    """The passages that the other text lacks. Of a repeated one, the copy whose section lacks it."""
    places = {(passage.flow, other.words(passage)) for passage in other.passages}
    spare = Counter(map(other.words, other.passages))
    missing = set()
    for passage in sorted(text.passages, key=lambda each: (each.flow, text.words(each)) not in places):
        spare[text.words(passage)] -= 1
        if spare[text.words(passage)] < 0:
            missing.add(passage)
    return missing


def _successors(
    edited: Sequence[Clause], fresh: Sequence[Clause], new_text: list[str]
) -> dict[ClauseId, str]:
    """The new quote of each edited clause that has one, the closest pairs first."""
    pairs = [(_likeness(old.quote, new.quote), old.id, new.quote) for old in edited for new in fresh]
    quotes: dict[ClauseId, str] = {}
    for likeness, name, quote in sorted(pairs, key=lambda pair: -pair[0]):
        if likeness >= MIN_LIKENESS and name not in quotes and quote not in quotes.values():
            quotes[name] = quote
    for clause in edited:
        if any(squeezed(clause.quote) in words for words in new_text):
            quotes.setdefault(clause.id, clause.quote)
    return quotes


def _likeness(old: str, new: str) -> float:
    old, new = squeezed(old), squeezed(new)
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    # A sentence that only gained or lost a long exception is still the same clause.
    if old.rstrip(".。") in new or new.rstrip(".。") in old:
        return max(MIN_LIKENESS, matcher.ratio())
    return matcher.ratio() if matcher.quick_ratio() >= MIN_LIKENESS else 0.0
