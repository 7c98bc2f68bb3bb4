"""A document as headings, paragraphs, list items and table rows, each a span of its text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from clausewalk.generator.split.names import is_wide
from clausewalk.generator.split.sentences import COLONS, FOOTNOTE_MARK, STOPS, last_character

# A longer line without a full stop is more likely a rule than a heading.
MAX_TITLE_WORDS, MAX_TITLE_CHARACTERS, MAX_WIDE_TITLE = 6, 60, 16
# Below every Markdown heading.
PLAIN_LEVEL = 7
_NUMBER = r"\d{1,3}(?:\.\d{1,3})+\.?\s|\(?\d{1,3}[.)]\s|\(?(?:[a-zа-я]|[ivx]{2,4})\)\s|[a-h]\.\s"
_WIDE_NUMBER = r"[（(]?[\d一二三四五六七八九十]+[、）)．]|第[\d一二三四五六七八九十百]+[条條章节節]"
_BULLET = r"[-*+–—]\s|[•◦▪●○■□‣➢►・·\uf0a7\uf0b7]"
_MARKER = re.compile(rf"[\s>]*(?P<marker>{_BULLET}|(?P<number>{_NUMBER}|{_WIDE_NUMBER}))?\s*")
FOOTNOTE = re.compile(rf"({FOOTNOTE_MARK}):?\s*")
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_FRONT_MATTER = re.compile(r"---\n\w[\w-]*:.*?\n---\n", re.DOTALL)


@dataclass(frozen=True)
class Block:
    """The span leaves out list markers. `level` is a heading's, and 0 for the rest.

    `marker` is the form of an item's, such as "-", "0." or "0.0". `opens` is false for a line that no blank
    one precedes, and `indent` is the column of its marker or first word.
    """

    kind: Literal["heading", "paragraph", "item", "header", "row", "footnote"]
    start: int
    end: int
    level: int = 0
    indent: int = 0
    marker: str = ""
    opens: bool = True


@dataclass(frozen=True)
class _Line:
    block: Block
    text: str
    opens: bool
    bullet: bool = False
    # The form of its number, such as "0." or "0.0": equal forms make one list, unequal ones a section.
    numbering: str = ""


def blocks(policy: str) -> list[Block]:
    """Markdown's own structure, and within paragraphs the headings and lists of plain text."""
    lines = list(_lines(policy))
    plain = not any(line.block.level > 1 for line in lines)
    found: list[Block] = []
    for index, line in enumerate(lines):
        block = line.block
        wrapped = not line.opens and found[-1].kind != "heading" and _continues(lines[index - 1], line)
        if block.kind in ("heading", "header", "row", "footnote"):
            found.append(block)
        elif wrapped:
            found[-1] = replace(found[-1], end=block.end)
        elif _is_title(lines, index, plain, bool(found) and _is_open_list(policy, found[-1])):
            found.append(replace(block, kind="heading", level=PLAIN_LEVEL))
        else:
            found.append(block)
    return found


def _lines(policy: str) -> Iterator[_Line]:
    from markdown_it import MarkdownIt  # built-in packs are never split

    starts = [0, *(match.end() for match in re.finditer("\n", policy)), len(policy)]
    front = _FRONT_MATTER.match(policy)
    # In a policy, indented text is prose and not code, and a no-break space after # is a slip.
    policy = _COMMENT.sub(lambda comment: re.sub(".", " ", comment[0]), policy.replace("\xa0", " "))
    tokens = MarkdownIt().enable("table").disable(["code", "reference", "inline"]).parse(policy)
    for index, token in enumerate(tokens):
        if not token.map or (front and starts[token.map[0]] < front.end()):
            continue
        first, last = token.map
        start, end = starts[first], starts[last]
        if token.type == "heading_open":
            end = end if token.markup[0] == "#" else starts[last - 1]
            yield _Line(Block("heading", start, end, int(token.tag[1])), "", True)
        elif token.type == "tr_open":
            row = Block("row", start, start + len(policy[start:end].rstrip()))
            yield _Line(replace(row, kind="header") if tokens[index - 1].tag == "thead" else row, ".", True)
        elif token.type == "fence":
            yield from _prose(policy, starts[first + 1 : last + 1])
        elif token.type in ("paragraph_open", "html_block"):
            yield from _prose(policy, starts[first : last + 1])


def _prose(policy: str, starts: list[int]) -> Iterator[_Line]:
    opens = True
    for start, end in pairwise(starts):
        lead = _MARKER.match(policy, start, end)
        text = policy[lead.end() : end].rstrip() if lead else ""
        if not lead or not any(character.isalnum() for character in re.sub(r"<[^<>]*>", "", text)):
            opens = True
            continue
        numbering = re.sub(r"[一二三四五六七八九十百]+", "一", re.sub(r"\d+", "0", lead["number"] or ""))
        numbering = re.sub("[a-zа-я]+", "a", numbering).strip()
        marker = numbering or (lead["marker"] or "").strip()
        indent = (lead.start("marker") if marker else lead.end()) - start
        block = Block("paragraph", lead.end(), lead.end() + len(text), 0, indent, marker, opens)
        if marker:
            block = replace(block, kind="item")
        elif FOOTNOTE.match(text):
            block = replace(block, kind="footnote")
        is_new = opens or block.kind != "paragraph"
        yield _Line(block, text, is_new, bool(marker) and not numbering, numbering)
        opens = False


def _continues(previous: _Line, line: _Line) -> bool:
    """Whether the line break before this line is only wrapping."""
    if line.text[0].islower() or previous.text[-1] in ",，、":
        return True
    if last_character(previous.text) in STOPS + COLONS:
        return False
    # A wrapped sentence fills its line and ends in a stop; rules listed one to a line often do neither.
    full = len(previous.text) > (MAX_WIDE_TITLE if is_wide(previous.text) else MAX_TITLE_CHARACTERS)
    return full or any(stop in previous.text + line.text for stop in STOPS)


def _is_short(text: str) -> bool:
    if is_wide(text):
        return len(text) <= MAX_WIDE_TITLE
    return len(text) <= MAX_TITLE_CHARACTERS and len(text.split()) <= MAX_TITLE_WORDS


def _is_open_list(policy: str, block: Block) -> bool:
    """After a lead-in, or a line with no stop, a short line is the next of a list without markers."""
    return block.kind == "paragraph" and last_character(policy[block.start : block.end]) not in STOPS


def _is_title(lines: list[_Line], index: int, plain: bool, in_list: bool) -> bool:
    """A short line with no stop that leads into sentences or a list, or a short line all in bold."""
    line, following = lines[index], lines[index + 1 : index + 4]
    words = line.text.strip("*_")
    if line.bullet or not following or not words or not _is_short(words):
        return False
    if words[0].islower() or (following[0].bullet and following[0].text[0].islower()):
        return False  # part of a sentence
    if words[-1] in STOPS + ",;，；" or (not following[0].opens and following[0].text[0].islower()):
        return False
    # A heading would also stand over what follows the list.
    if words[-1] in COLONS and (following[0].block.kind != "paragraph" or len(words.split()) > 2):
        return False
    if re.fullmatch(r"\*\*[^*]+\*\*", line.text):
        return True
    if in_list and not (words.isupper() or line.numbering):
        return False
    # A figure after the first word, or a label and its value, makes it a rule: "Refunds within 30 days".
    if not plain or (re.search(r"[:：$€£¥%]|\s\D?\d.*\s", words) and not words.isupper()):
        return False
    if line.numbering and line.numbering == following[0].numbering:
        return False
    if following[0].bullet or (index == 0 and following[0].opens):
        return True
    prose = following if not _is_short(following[0].text) else following[:1]
    return any(stop in each.text for each in prose for stop in STOPS + ":：")
