"""Splitting without a model: sections are flows, and sentences, list items and table rows are clauses."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from clausewalk.generator.split.blocks import FOOTNOTE, Block, blocks
from clausewalk.generator.split.lead_ins import Cutter
from clausewalk.generator.split.names import id_from_quote, letters, slug, squeezed, unused
from clausewalk.generator.split.sentences import COLONS, FOOTNOTE_MARK, last_character
from clausewalk.plumbing.errors import InputError
from clausewalk.policies.core.clause import GENERAL, HEADING_STEP, Clause, ClauseId

# The flow of a policy without sections. It is not `general`, of which a task violates only one clause.
ONLY_FLOW = "policy"


class UnfitPolicy(InputError):
    """The caller knows the file, and puts its name in front."""


@dataclass(frozen=True)
class Passage:
    """The smallest stretch of the policy that can be read alone, given its heading, lead-in and footnotes.

    `number` is its place among the passages.
    """

    number: int
    flow: str
    start: int
    end: int
    heading: str = ""
    lead_in: str = ""
    footnotes: str = ""

    @property
    def context(self) -> dict[str, str]:
        """As a clause's fields."""
        return {"heading": self.heading, "lead_in": self.lead_in, "footnotes": self.footnotes}


def split_by_structure(policy: str) -> tuple[Clause, ...]:
    """Every passage as a clause. An id changes only with the clause's own words, lead-in or headings."""
    return require_clauses(as_clauses(policy, passages(policy)))


def require_clauses(clauses: Iterable[Clause]) -> tuple[Clause, ...]:
    if not (found := tuple(clauses)):
        raise UnfitPolicy("No clause was found in the policy. Check that it holds rules, not only headings.")
    return found


def as_clauses(policy: str, parts: Iterable[Passage]) -> list[Clause]:
    """A passage that repeats another under the same heading and lead-in adds no clause."""
    clauses: dict[ClauseId, Clause] = {}
    seen: set[tuple[str, str, str]] = set()
    for part in parts:
        quote = policy[part.start : part.end]
        if (key := (part.heading, part.lead_in, letters(quote))) not in seen:
            seen.add(key)
            name = unused(id_from_quote(part.flow, quote, part.lead_in), clauses)
            clauses[name] = Clause.model_validate(
                {"id": name, "flow": part.flow, "quote": quote} | part.context
            )
    return list(clauses.values())


def passages(policy: str) -> list[Passage]:
    every = blocks(policy)
    cutter, footnotes = Cutter(policy), _Footnotes(policy, every)
    found: list[Passage] = []
    # A lead-in that ends its section speaks for the sections below that one.
    dangling: dict[str, str] = {}
    for flow, heading, section in _sections(policy, every):
        dangling = {above: lead for above, lead in dangling.items() if _is_below(heading, above)}
        pieces = cutter.cut([each for each in section if not footnotes.is_cited(each)], (*dangling.values(),))
        for piece in pieces:
            lead_in, text = "\n".join(piece.lead_ins), policy[piece.start : piece.end]
            if piece is pieces[-1] and last_character(text) in COLONS and "\n" not in text:
                dangling[heading] = squeezed(text)
            elif any(map(str.isalpha, lead_in + text)):
                notes = footnotes.cited_in(f"{heading} {lead_in} {text}", piece.start)
                found.append(Passage(len(found), flow, piece.start, piece.end, heading, lead_in, notes))
    if all(passage.flow == GENERAL for passage in found):
        return [replace(passage, flow=ONLY_FLOW) for passage in found]
    return found


def _is_below(heading: str, above: str) -> bool:
    return not above or heading.startswith(above + HEADING_STEP)


def _sections(policy: str, found: list[Block]) -> Iterator[tuple[str, str, list[Block]]]:
    """Each with its flow and all its headings. A flow is named for the last two, the title aside.

    Text before the first section is general.
    """

    def words(heading: Block) -> str:
        return squeezed(policy[heading.start : heading.end]).strip("#*_ ")

    levels = [block.level for block in found if block.level]
    title = []
    if levels and found[0].level and levels[0] < min(levels[1:], default=levels[0] + 1):
        title, found = [words(found[0])], found[1:]
    trail: list[Block] = []
    flow, heading, section = GENERAL, "".join(title), list[Block]()
    for block in found:
        if block.kind != "heading":
            section.append(block)
            continue
        yield flow, heading, section
        trail = [*(above for above in trail if above.level < block.level), block]
        names = [words(each) for each in trail]
        flow = "-".join(filter(None, map(slug, names[-2:]))) or GENERAL
        heading, section = HEADING_STEP.join(filter(None, title + names)), []
    yield flow, heading, section


class _Footnotes:
    """A mark that is used again on each page stands for the next note that has it."""

    def __init__(self, policy: str, every: list[Block]) -> None:
        self._policy = policy
        self._notes: dict[str, list[Block]] = {}
        marks: set[str] = set()
        for block in every:
            if block.kind == "footnote" and (mark := FOOTNOTE.match(policy, block.start)):
                self._notes.setdefault(mark[1], []).append(block)
            else:
                marks.update(re.findall(FOOTNOTE_MARK, policy[block.start : block.end]))
        self._cited = {note for mark, notes in self._notes.items() if mark in marks for note in notes}

    def is_cited(self, block: Block) -> bool:
        return block in self._cited

    def cited_in(self, text: str, place: int) -> str:
        lines = []
        for mark in dict.fromkeys(re.findall(FOOTNOTE_MARK, text)):
            if notes := self._notes.get(mark):
                note = notes[min(bisect_left(notes, place, key=lambda each: each.start), len(notes) - 1)]
                lines.append(squeezed(self._policy[note.start : note.end]))
        return "\n".join(lines)
