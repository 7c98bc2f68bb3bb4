"""HTML made plain before it becomes Markdown, which has no raised text and no merged cells."""

import copy
import io
import re
from typing import Any, BinaryIO

from bs4 import BeautifulSoup, Tag
from markitdown.converters import HtmlConverter

# No table of a policy is wider, and a larger span only means "to the end".
MAX_SPAN = 64
# A note that is longer is a section which the mark merely links to.
MAX_NOTE_CHARACTERS = 2000
_MARKS = re.compile(r"[\[(]?(?:\d{1,3}|[a-z]|[*†‡§]+)(?:,\s*\d{1,3})*[\])]?")
_UNIT_BEFORE = re.compile(r"(?:\b|\d)(?:[ckm]?m|ft|in)$")
_BLOCKS = ["p", "li", "div", "aside", "dd", "td"]


class PlainHtmlConverter(HtmlConverter):  # type: ignore[misc]
    def convert(self, file_stream: BinaryIO, stream_info: Any, **options: Any) -> Any:
        html = _plain_html(file_stream.read().decode())
        return super().convert(io.BytesIO(html.encode()), stream_info, **options)


def _plain_html(html: str) -> str:
    # Unlike Python's own parser, lxml closes the list items and cells that their author left open.
    page = BeautifulSoup(html, "lxml")
    for unseen in page(["script", "style", "template"]):
        unseen.extract()
    _linked_footnotes(page)
    for raised in page("sup"):
        _raised_text(raised)
    for inner in page.select("li + ul, li + ol"):
        if item := inner.find_previous_sibling("li"):
            item.append(inner)
    for table in page("table"):
        if table.find(["table", "h1", "h2", "h3"]) or len(table(["td", "th"])) == 1:
            _unwrap_layout(table)
        else:
            _fill_table(page, table)
    return str(page)


def _linked_footnotes(page: BeautifulSoup) -> None:
    """As Markdown writes them: `[^1]` at the mark, and `[^1]: …` at the end."""
    targets = {str(each.get("id") or each.get("name")): each for each in page.select("[id], a[name]")}
    links = [link for link in page.select('a[href^="#"]') if _MARKS.fullmatch(link.get_text(strip=True))]
    labels: dict[int, str] = {}
    notes: list[Tag] = []
    for link in links:
        target = targets.get(str(link["href"])[1:])
        note = target if target is None or target.name in _BLOCKS else target.find_parent(_BLOCKS)
        if note is None or any(id(each) in labels for each in link.parents):
            continue  # a link back from a note
        if any(each is note for each in link.parents) or len(note.get_text()) > MAX_NOTE_CHARACTERS:
            continue
        if id(note) not in labels:
            notes.append(note)
            labels[id(note)] = f"[^note{len(notes)}]"
        link.replace_with(labels[id(note)])
    for note in notes:
        for back in note.select('a[href^="#"], sup:first-child'):
            if not re.search(r"[^\W\d]{2}", back.get_text()):
                back.extract()
        paragraph = page.new_tag("p")
        paragraph.string = f"{labels[id(note)]}: {' '.join(note.extract().get_text(' ').split())}"
        (page.body or page).append(paragraph)


def _raised_text(raised: Tag) -> None:
    """Never joined to the figure before it: $50 with footnote 1 is not $501."""
    text = raised.get_text(strip=True)
    before = raised.previous_sibling.get_text() if raised.previous_sibling else ""
    if text in ("2", "3") and _UNIT_BEFORE.search(before):
        raised.replace_with("²" if text == "2" else "³")
    elif _MARKS.fullmatch(text) and not (text.isalpha() and before[-1:].isdigit() and text in "eoa"):
        marks = "".join(f"[^{mark.strip()}]" for mark in text.strip("[]()").replace("*", "∗").split(","))
        raised.replace_with(marks if before.strip() else f"{marks} ")
    elif text[:1].isdigit():
        raised.replace_with(f"^{text}")


def _rows(table: Tag) -> list[Tag]:
    return [row for row in table("tr") if row.find_parent("table") is table]


def _unwrap_layout(table: Tag) -> None:
    """A table that lays out the page, and holds no figures of its own."""
    for row in _rows(table):
        for each in (row, *row(["td", "th"], recursive=False)):
            each.name = "div"
    table.name = "div"


def _fill_table(page: BeautifulSoup, table: Tag) -> None:
    """A merged cell is repeated in each place that it covers, and a header of several rows becomes one."""
    rows = _rows(table)
    grid: list[dict[int, Tag]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in row(["td", "th"], recursive=False):
            while column in grid[number]:
                column += 1
            for item in cell("li")[:-1]:
                item.append("; ")
            width = min(_span(cell, "colspan") or 1, MAX_SPAN)
            for covered in grid[number : number + (_span(cell, "rowspan") or len(rows))]:
                covered.update(dict.fromkeys(range(column, column + width), cell))
    head = 0
    while head < len(rows) - 1 and _is_header(rows[head], grid[head]):
        head += 1
    columns = range(max((max(cells, default=-1) for cells in grid), default=-1) + 1)
    filled = page.new_tag("table")
    for group in ([grid[:head]] if head else []) + [[cells] for cells in grid[head:]]:
        is_header = bool(head) and not filled.contents
        row = page.new_tag("tr")
        for column in columns:
            row.append(_joined(page, "th" if is_header else "td", [cells.get(column) for cells in group]))
        filled.append(row)
    if caption := table.find("caption"):
        caption.name = "p"
        table.insert_before(caption)
    table.replace_with(filled)


def _is_header(row: Tag, cells: dict[int, Tag]) -> bool:
    named = all(cell.name == "th" or not cell.get_text(strip=True) for cell in cells.values())
    return named or row.find_parent("thead") is not None


def _span(cell: Tag, name: str) -> int:
    """0 stands for all the rows that are left."""
    digits = re.match(r"\s*([0-9]{1,6})", str(cell.get(name, "")))
    return int(digits[1]) if digits else 1


def _joined(page: BeautifulSoup, name: str, cells: list[Tag | None]) -> Tag:
    joined = page.new_tag(name)
    for cell in {id(cell): cell for cell in cells if cell}.values():
        joined.extend([*map(copy.copy, cell.contents), " "])
    return joined
