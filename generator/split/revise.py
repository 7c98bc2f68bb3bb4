"""Carrying clauses over to an edited policy."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from clausewalk.generator.split.by_model import Split, check_size, split_passages
from clausewalk.generator.split.excerpt import Excerpt
from clausewalk.generator.split.names import squeezed, unused
from clausewalk.generator.split.structure import Passage, as_clauses, passages, require_clauses
from clausewalk.llm.model import Model
from clausewalk.policies.core.clause import CONTEXT, Clause, ClauseId, locate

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

        self._in_flow: dict[str, list[Passage]] = {}
        for passage in self.passages:
            self._in_flow.setdefault(passage.flow, []).append(passage)

    def words(self, passage: Passage) -> str:
        return squeezed(f"{passage.lead_in} {self.policy[passage.start : passage.end]} {passage.footnotes}")

    def context(self, clause: Clause) -> list[str]:
        return [squeezed(clause.quote), *map(self.words, self.around(clause))]

    def has_moved(self, clause: Clause) -> bool:
        """From "Allowed" to "Forbidden", say. A clause that names no heading depends on none."""
        return bool(clause.heading) and any(
            each.heading != clause.heading for each in self.around(clause)[:1]
        )

    def around(self, clause: Clause) -> list[Passage]:
        """The passages that a quote touches, in the clause's own section if it occurs in several."""
        quote = squeezed(clause.quote)
        for candidates in (self._in_flow.get(clause.flow, []), self.passages if clause.heading else []):
            own = [each for each in candidates if quote in squeezed(self.policy[each.start : each.end])]
            own.sort(key=lambda each: (each.lead_in != clause.lead_in, each.heading != clause.heading))
            if own:
                return own[:1]
        start, end = locate(self.policy, clause.quote) or (0, 0)
        return [each for each in self.passages if each.start < end and start < each.end]


def revise(old_policy: str, clauses: Sequence[Clause], policy: str, model: Model | None = None) -> Revision:
    """Split only the text that is new, with the model if one is given.

    Other clauses stay as they are, and text that was left uncovered stays so. A changed clause keeps its
    id and settings. A clause has changed when its sentence has, even outside the quote: an added "unless"
    changes what the quoted words demand. So it has when its lead-in, footnote or own heading has.
    """
    old, now = _Text(old_policy), _Text(policy)
    if model:
        check_size(now.passages)
    lost, added = _missing(old, now), _missing(now, old)
    edited = [
        each
        for each in clauses
        if not locate(policy, each.quote) or lost & set(old.around(each)) or now.has_moved(each)
    ]
    # What remains of a clause of several sentences is split again together with the edited one.
    remains = {old.words(passage) for clause in edited for passage in old.around(clause)}
    kept = {clause.id: clause for clause in clauses if clause not in edited}
    held = {passage for clause in kept.values() for passage in now.around(clause)}
    parts = [
        each for each in now.passages if each in added or (now.words(each) in remains and each not in held)
    ]
    flows = [clause.flow for clause in clauses]
    split = split_passages(policy, parts, model, flows) if model else Split(tuple(as_clauses(policy, parts)))
    known = {_identity(clause) for clause in kept.values()}
    fresh = [clause for clause in split.clauses if _identity(clause) not in known]

    successors = _successors(edited, fresh, Excerpt(policy, parts) if parts else None)
    kept |= {each.id: each.model_copy(update=successors[each.id]) for each in edited if each.id in successors}
    renamed: dict[ClauseId, ClauseId] = {}
    for clause in fresh:
        if _words(clause) not in successors.values():
            # A removed clause's id is not given out again, or old tasks would seem to cover the new one.
            name = renamed[clause.id] = unused(clause.id, {*kept, *(each.id for each in edited)})
            kept[name] = clause.model_copy(update={"id": name})
    order = [*(clause.id for clause in clauses), *renamed.values()]
    return Revision(
        require_clauses(kept[name] for name in order if name in kept),
        changed=tuple(clause.id for clause in edited if clause.id in successors),
        removed=tuple(clause.id for clause in edited if clause.id not in successors),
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


def _identity(clause: Clause) -> tuple[str, str, str]:
    return clause.flow, clause.lead_in, squeezed(clause.quote)


def _words(clause: Clause) -> dict[str, str]:
    return {name: getattr(clause, name) for name in ("quote", *CONTEXT)}


def _successors(
    edited: Sequence[Clause], fresh: Sequence[Clause], new_text: Excerpt | None
) -> dict[ClauseId, dict[str, str]]:
    """The new words of each edited clause that has some, the closest pairs first."""
    pairs = [(_likeness(old.quote, new.quote), old.id, _words(new)) for old in edited for new in fresh]
    found: dict[ClauseId, dict[str, str]] = {}
    for likeness, name, words in sorted(pairs, key=lambda pair: -pair[0]):
        if likeness >= MIN_LIKENESS and name not in found and words not in found.values():
            found[name] = words
    for clause in edited:
        if new_text and clause.id not in found and (span := new_text.locate([clause.quote])[0]):
            found[clause.id] = dict.fromkeys(CONTEXT, "") | new_text.words_at(*span)
    return found


def _likeness(old: str, new: str) -> float:
    old, new = squeezed(old), squeezed(new)
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    # A sentence that only gained or lost a long exception is still the same clause.
    if old.rstrip(".。") in new or new.rstrip(".。") in old:
        return max(MIN_LIKENESS, matcher.ratio())
    return matcher.ratio() if matcher.quick_ratio() >= MIN_LIKENESS else 0.0
