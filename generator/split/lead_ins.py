"""A section's sentences, list items and table rows, each with the words that lead into it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from clausewalk.generator.split.blocks import Block
from clausewalk.generator.split.names import is_wide, squeezed
from clausewalk.generator.split.sentences import (
    COLONS,
    STOPS,
    Quotations,
    depends_on_previous,
    is_about,
    last_character,
    sentences,
    states_condition,
)

# List items this short on average ("Gift cards") say nothing without the line that leads into them.
FRAGMENT_WORDS = 4
# Of a paragraph before a list, this many sentences before its last lead into the items too.
LEAD_SENTENCES = 2
# Paragraphs after a colon may be a list without markers. Up to this many stay in one piece with it.
MAX_LOOSE_ITEMS = 8
# An item that ends in "…, and" or "…; or".
_GOES_ON = re.compile(r"[,;] \w{1,4}$")
# Lead-ins within lead-ins. Below this depth a list is kept whole.
MAX_DEPTH = 12
# "Gold members: …" at the start of a paragraph speaks for all its sentences.
_LABEL = re.compile(r"[^:：]{1,120}(?::[*_]*(?=\s)|：)")


@dataclass(frozen=True)
class Piece:
    """A span of the policy. `lead_ins` are the words outside it that it depends on, the outermost first."""

    start: int
    end: int
    lead_ins: tuple[str, ...] = ()


class Cutter:
    def __init__(self, policy: str) -> None:
        self._policy, self._quotations = policy, Quotations(policy)

    def cut(self, section: Sequence[Block], above: tuple[str, ...]) -> list[Piece]:
        """No piece ends inside a quotation, or before the "However, …" that limits it."""
        pieces: list[Piece] = []
        for piece in self._pieces(section, above):
            last = pieces[-1] if pieces else None
            if last and (self._quotations.hold(last.end) or depends_on_previous(self._text(piece))):
                pieces[-1] = replace(last, end=piece.end)
            else:
                pieces.append(piece)
        return pieces

    def _text(self, span: Block | Piece) -> str:
        return self._policy[span.start : span.end]

    def _pieces(self, blocks: Sequence[Block], above: tuple[str, ...]) -> Iterator[Piece]:
        index = 0
        while index < len(blocks):
            block = blocks[index]
            if block.kind in ("header", "row"):
                end = self._end_of_table(blocks, index)
                yield from self._rows(blocks[index:end], above)
            else:
                end = self._end_of_list(blocks, index)
                *own, last = self._sentences(block, above)
                yield from own
                if end > index + 1:  # "Do none of these. No exceptions." leads in as a whole
                    before = (squeezed(self._text(each)) for each in own[-LEAD_SENTENCES:])
                    last = replace(last, lead_ins=tuple(dict.fromkeys([*last.lead_ins, *before])))
                yield from self._led_into(block, last, blocks[index + 1 : end])
            index = end

    def _sentences(self, block: Block, above: tuple[str, ...]) -> Iterator[Piece]:
        """A label at the paragraph's start, and the last "If …" in it, lead into the sentences after them."""
        if block.kind == "item":
            yield Piece(block.start, block.end, above)
            return
        label: tuple[str, ...] = ()
        condition: tuple[str, ...] = ()
        for start, end in sentences(self._policy, block.start, block.end, self._quotations):
            text = squeezed(self._policy[start:end])
            is_condition = states_condition(text)
            yield Piece(start, end, (*above, *label, *(() if is_condition else condition)))
            if found := _LABEL.match(text):
                label, condition = (found[0],), ()
            elif is_condition:
                condition = (text,)

    def _led_into(self, block: Block, lead: Piece, under: Sequence[Block]) -> Iterator[Piece]:
        """What cannot be read apart stays in one piece with its lead-in. Otherwise each part carries it."""
        if not under:
            yield lead
            return
        text = self._text(lead)
        is_whole_sentence = last_character(text) in STOPS
        if len(lead.lead_ins) > MAX_DEPTH or self._belong_together(block, text, under):
            yield replace(lead, end=under[-1].end)
            return
        parts = list(self._pieces(under, (*lead.lead_ins, squeezed(text))))
        if len(parts) <= 1 and not is_whole_sentence:
            yield replace(lead, end=under[-1].end)
            return
        if is_whole_sentence:
            yield lead
        yield from parts

    def _belong_together(self, block: Block, lead: str, under: Sequence[Block]) -> bool:
        if any(each.kind in ("header", "row") for each in under):
            return False
        if all(each.kind == "paragraph" and each.opens for each in under):
            # Nothing shows where such a list ends.
            return last_character(lead) not in STOPS and len(under) <= MAX_LOOSE_ITEMS
        texts = [self._text(each) for each in under]
        ends = [last_character(text) for text in texts]
        if any(end in ",;，；、" for end in ends) or any(map(_GOES_ON.search, texts)):
            return True
        if all(text[0].islower() for text in texts):
            return True
        # "It can be cancelled if any of these is true:" has conditions under it, where "Payment:" has rules.
        is_sentence = block.kind == "item" or len(lead.split()) > FRAGMENT_WORDS
        unfinished = 2 * sum(end in STOPS + COLONS for end in ends) < len(ends)
        if is_sentence and unfinished and last_character(lead) not in STOPS:
            return True
        words = sum(len(text) / 2 if is_wide(text) else len(text.split()) for text in texts)
        return words <= FRAGMENT_WORDS * len(texts) and not all(end in STOPS for end in ends)

    def _end_of_list(self, blocks: Sequence[Block], index: int) -> int:
        """The index after the last block that this one leads into."""
        lead, end = blocks[index], index + 1
        if end == len(blocks):
            return end
        first, announces = blocks[end], self._announces(lead)
        if lead.kind == "item" and (first.indent > lead.indent or not announces):
            while end < len(blocks) and _is_inside(blocks[end], lead):
                end += 1
        elif first.kind in ("header", "row"):
            after = self._end_of_table(blocks, end)
            if is_about(self._text(lead), self._policy[first.start : blocks[after - 1].end]):
                end = after
        elif first.kind == "item":
            end = self._end_of_items(blocks, end, lead)
        elif announces:
            end = self._end_of_lines(blocks, end)
        return end

    def _announces(self, block: Block) -> bool:
        return last_character(self._text(block)) in COLONS + "…—" or self._text(block).endswith("...")

    def _end_of_items(self, blocks: Sequence[Block], start: int, lead: Block) -> int:
        """Under an item with no indent to go by, they end at the next of its own kind that leads in."""
        is_flat = lead.kind == "item" and blocks[start].marker == lead.marker
        end = start + 1
        while end < len(blocks):
            block = blocks[end]
            is_new_paragraph = block.kind != "item" and not self._text(block)[0].islower()
            if is_new_paragraph and block.indent <= blocks[start].indent:
                break
            is_sibling = lead.kind == "item" and (block.marker, block.indent) == (lead.marker, lead.indent)
            if is_sibling and (self._announces(block) or not is_flat):
                break
            end += 1
        return end

    def _end_of_lines(self, blocks: Sequence[Block], start: int) -> int:
        """A list without markers: the lines of one paragraph, or else paragraphs that are all alike."""
        if self._announces(blocks[start]):
            while start + 1 < len(blocks) and all(map(self._is_lead_in, blocks[start : start + 2])):
                start += 1
            return self._end_of_list(blocks, start)
        in_one_paragraph = start + 1 < len(blocks) and not blocks[start + 1].opens
        end = start + 1
        while end < len(blocks) and blocks[end].kind == "paragraph" and not self._announces(blocks[end]):
            if blocks[end].opens and (
                in_one_paragraph or not self._is_next_item(blocks[end - 1], blocks[end])
            ):
                break
            end += 1
        return end

    def _is_lead_in(self, block: Block) -> bool:
        return block.kind == "paragraph" and self._announces(block)

    def _is_next_item(self, previous: Block, block: Block) -> bool:
        before, text = self._text(previous), self._text(block)
        if before[0] in "\"'“„«「`" or block.indent < previous.indent:
            return False
        if last_character(before) not in STOPS:
            return (
                last_character(text) not in STOPS or text[0].islower() or last_character(before) in ",;，；"
            )
        spans = (
            sentences(self._policy, each.start, each.end, self._quotations) for each in (previous, block)
        )
        return all(len(list(each)) <= 2 for each in spans)

    def _end_of_table(self, blocks: Sequence[Block], index: int) -> int:
        end = index + 1
        while end < len(blocks) and blocks[end].kind == "row":
            end += 1
        return end

    def _rows(self, table: Sequence[Block], above: tuple[str, ...]) -> Iterator[Piece]:
        """Each under the header, or the first row if that is blank. A blank first cell means "as above"."""
        filled = [row for row in table if any(map(str.isalnum, self._text(row)))]
        if not filled:
            return
        header, *rows = filled
        if not rows or header.kind == "row":
            yield Piece(header.start, header.end, above)
        above, group = (*above, squeezed(self._text(header))), ""
        for row in rows:
            text = squeezed(self._text(row))
            continues = bool(group) and text.startswith(("| |", "||"))
            yield Piece(row.start, row.end, (*above, group) if continues else above)
            group = group if continues else text


def _is_inside(block: Block, item: Block) -> bool:
    """Indented below it, or numbered below it, as "(a)" and "2.1" are below "2."."""
    if block.indent > item.indent:
        return True
    is_finer = block.marker.count("0") > item.marker.count("0") or "a" in block.marker
    return block.kind == "item" and "0" in item.marker and is_finer
