"""The policy as HTML, with each clause's quote marked."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from clausewalk.policies.core.clause import Clause, ClauseId, locate
from clausewalk.report.heat import Heat

_MARK = Markup('<mark class="{}" title="{}">{}</mark>')
_COUNT = Markup('<a class="count" href="#tasks" data-clause="{}" title="{}" aria-label="{}">{}</a>')
_WRAPPERS = {
    "text": Markup("{}"),
    "text_special": Markup("{}"),
    "code_inline": Markup("<code>{}</code>"),
    "code_block": Markup("<pre>{}</pre>"),
    "fence": Markup("<pre>{}</pre>"),
}
# A policy that is one long list would otherwise be repeated for each of its clauses.
MAX_CONTEXT = 1200
_WORD = re.compile(r"\S+\s*|\s+")
# The page's own headings are the first two levels.
_HEADINGS = {"h1": "h3", "h2": "h4", "h3": "h5", "h4": "h6", "h5": "h6"}


class _Quote(NamedTuple):
    end: int
    start: int
    clause: ClauseId


def marked_policy(policy: str, clauses: Sequence[Clause], heat: Heat) -> Markup:
    """Markdown's structure is kept. HTML, links and images in it stay text, so nothing is run or fetched."""
    parser = _parser()
    tokens = parser.parse(policy)
    spans = {clause.id: locate(policy, clause.quote) for clause in clauses}
    quotes = deque(sorted(_Quote(span[1], span[0], clause) for clause, span in spans.items() if span))
    runs = list(_placed(tokens, policy))
    following = iter([*(start for _, pieces in runs for _, start in pieces), len(policy)][1:])
    for token, pieces in runs:
        html = Markup().join(_marked(text, start, next(following), quotes, heat) for text, start in pieces)
        token.type, token.content = "html_inline", _WRAPPERS[token.type].format(html)
    for token in tokens:
        token.tag = _HEADINGS.get(token.tag, token.tag)
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def clause_contexts(policy: str, clauses: Sequence[Clause]) -> dict[ClauseId, Markup]:
    """Each clause marked in its passage, with any heading, lead-in or note that it needs from elsewhere."""
    passages, contexts = _passages(policy), {}
    for clause in clauses:
        start, end = locate(policy, clause.quote) or (0, 0)
        around = [each for each in passages if each[0] < end and start < each[1]]
        text = policy[around[0][0] : around[-1][1]] if around else clause.text
        before = [each for each in (clause.heading, clause.lead_in) if each and not locate(text, each)]
        after = [each for each in clause.footnotes.splitlines() if not locate(text, each)]
        whole = around and len(text) <= MAX_CONTEXT
        shown = "\n\n".join([*before, text, *after]) if whole else clause.text
        contexts[clause.id] = marked_policy(shown, [clause], Heat(None, 1))
    return contexts


def _passages(policy: str) -> list[tuple[int, int]]:
    """The spans of paragraphs and list items. A list or table stays whole with words that lead into it."""
    lines = [0, *accumulate(len(line) + 1 for line in policy.split("\n"))]
    passages: list[tuple[int, int]] = []
    itemised = False
    for token in _parser().parse(policy):
        if not token.map:
            continue
        start, end = lines[token.map[0]], lines[token.map[1]]
        if token.level == 0:
            led_in = passages and policy[slice(*passages[-1])].rstrip("*_ \n").endswith((":", "："))
            itemised = token.type.endswith("list_open") and not led_in
            if not itemised:
                passages.append((passages.pop()[0] if led_in else start, end))
        elif token.level == 1 and itemised:
            passages.append((start, end))
    return passages


def _placed(tokens: Sequence[Token], policy: str) -> Iterator[tuple[Token, list[tuple[str, int]]]]:
    """Each run of text, in pieces with their offsets in the policy. The parser itself only knows lines."""
    lines = [0, *accumulate(len(line) + 1 for line in policy.split("\n"))]
    cursor = 0
    for block in tokens:
        if block.map and (block.type == "inline" or block.type in _WRAPPERS):
            cursor, end = max(cursor, lines[block.map[0]]), lines[block.map[1]]
            for token in block.children or [block]:
                if token.type in _WRAPPERS and token.content:
                    pieces = []
                    # Code loses its indents and line breaks, so it may have to be found word by word.
                    whole = token.type.startswith("text") or policy.find(token.content, cursor, end) >= 0
                    for text in [token.content] if whole else _WORD.findall(token.content):
                        sought = text if whole else text.strip()
                        found = policy.find(sought, cursor, end)
                        pieces.append((text, max(found, cursor)))
                        cursor = cursor if found < 0 else found + len(sought)
                    yield token, pieces


def _marked(text: str, start: int, following: int, quotes: deque[_Quote], heat: Heat) -> Markup:
    """A quote leaves `quotes` with its count, which follows the last of its text."""
    end = start + len(text)
    near = [quote for quote in quotes if quote.start < end]
    cuts = {start, end, *(at for quote in near for at in (quote.start, quote.end) if start < at < end)}
    html = []
    for left, right in pairwise(sorted(cuts)):
        piece = text[left - start : right - start]
        if over := [quote.clause for quote in near if quote.start <= left < quote.end]:
            least = min(over, key=lambda clause: heat.count(clause) or 0)  # a gap must not be painted over
            piece = _MARK.format(heat.shade(least), "\n".join(map(heat.label, over)), piece)
        html.append(piece)
        while quotes and quotes[0].end <= (following if right == end else right):
            clause = quotes.popleft().clause
            if (count := heat.count(clause)) is not None:
                html.append(_COUNT.format(clause, heat.label(clause), heat.label(clause), f"{count:,}"))
    return Markup().join(html)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return parser.disable(["link", "image", "autolink", "reference", "text_join"])
