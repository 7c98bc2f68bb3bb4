"""Splitting without a model: sections are flows, and sentences, list items and table rows are clauses."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from clausewalk.generator.split.blocks import STOPS, Block, blocks
from clausewalk.generator.split.names import id_from_quote, is_wide, slug, squeezed, unused
from clausewalk.plumbing.errors import InputError
from clausewalk.policies.core.clause import GENERAL, Clause, ClauseId

# The flow of a policy without sections. It is not `general`, of which a task violates only one clause.
ONLY_FLOW = "policy"
# List items this short on average ("Gift cards") say nothing without the line that leads into them.
FRAGMENT_WORDS = 4
_END = re.compile(r"""[.!?؟।]["'”’)*_]*\s+|[。！？][」』”）]*\s*""")
_OPEN_QUOTE = re.compile(r"""(?<!\S)(?:'\w[^']{0,200}|"\w[^"]{0,200})$|[“「][^“”「」]{0,200}$""")
# Initials and short titles, whose full stop ends no sentence: "e.g.", "U.S.", "Dr.", "No. 5".
_ABBREVIATION = re.compile(r"(?:\b[^\W\d]|\b(?:Mrs?|Ms|Dr|St|No|Nr|Art|vs|approx|incl|max|min|bzw))\.\s+$")


class NoClauses(InputError):
    """The caller knows the file, and puts its name in front."""


@dataclass(frozen=True)
class Passage:
    """The smallest stretch of the policy that can be read alone. `number` is its place among them."""

    number: int
    flow: str
    start: int
    end: int


def split_by_structure(policy: str) -> tuple[Clause, ...]:
    """Every passage as a clause. An id changes only with the clause's own words or its headings."""
    return require_clauses(as_clauses(policy, passages(policy)))


def require_clauses(clauses: Iterable[Clause]) -> tuple[Clause, ...]:
    if not (found := tuple(clauses)):
        raise NoClauses("No clause was found in the policy. Check that it holds rules, not only headings.")
    return found


def as_clauses(policy: str, parts: Iterable[Passage]) -> list[Clause]:
    clauses: dict[ClauseId, Clause] = {}
    texts = [(part.flow, policy[part.start : part.end]) for part in parts]
    quotes = {(flow, squeezed(quote)): quote for flow, quote in texts}
    for (flow, _), quote in quotes.items():
        name = unused(id_from_quote(flow, quote), clauses)
        clauses[name] = Clause(id=name, flow=flow, quote=quote)
    return list(clauses.values())


def passages(policy: str) -> list[Passage]:
    spans = [
        (flow, start, end)
        for flow, section in _sections(policy, blocks(policy))
        for start, end in _spans(policy, section)
        if any(character.isalpha() for character in policy[start:end])
    ]
    found = [Passage(number, *span) for number, span in enumerate(spans)]
    if all(passage.flow == GENERAL for passage in found):
        return [replace(passage, flow=ONLY_FLOW) for passage in found]
    return found


def _sections(policy: str, found: list[Block]) -> Iterator[tuple[str, list[Block]]]:
    """Each flow is named for its heading and the one above. Text before the first section is general."""
    levels = [block.level for block in found if block.level]
    if levels and found[0].level and levels[0] < min(levels[1:], default=levels[0] + 1):
        found = found[1:]  # the document's title
    trail: list[Block] = []
    flow, section = GENERAL, list[Block]()
    for block in found:
        if block.kind != "heading":
            section.append(block)
            continue
        yield flow, section
        trail = [*(above for above in trail if above.level < block.level), block]
        names = [slug(policy[heading.start : heading.end]) for heading in trail[-2:]]
        flow, section = "-".join(filter(None, names)) or GENERAL, []
    yield flow, section


def _spans(policy: str, section: list[Block]) -> Iterator[tuple[int, int]]:
    index = 0
    while index < len(section):
        block = section[index]
        index += 1
        spans = list(_sentences(policy, block)) if block.kind == "paragraph" else [(block.start, block.end)]
        while policy[block.start : block.end].rstrip("*_").endswith((":", "：")) and index < len(section):
            index += _led_into(policy, block, section[index:])
            block = section[index - 1]
            spans[-1] = (spans[-1][0], block.end)
        yield from spans


def _led_into(policy: str, lead: Block, rest: list[Block]) -> int:
    """How many blocks belong with a line that ends in a colon: a list that depends on it, or else one."""

    def column(block: Block) -> int:
        return block.start - policy.rfind("\n", 0, block.start)

    items = list(takewhile(lambda each: each.kind == "item", rest))
    if lead.kind == "item":
        return max(1, len(list(takewhile(lambda each: column(each) > column(lead), items))))
    texts = [policy[item.start : item.end] for item in items]
    # "It can be cancelled if any of these is true:" has conditions under it, where "Payment:" has rules.
    is_sentence = len(policy[lead.start : lead.end].split()) > FRAGMENT_WORDS
    conditions = is_sentence and 2 * sum(text[-1] in STOPS + ":：" for text in texts) < len(texts)
    return len(items) if items and (conditions or _are_fragments(texts)) else 1


def _are_fragments(texts: list[str]) -> bool:
    if all(text[0].islower() for text in texts):
        return True
    words = sum(len(text) / 2 if is_wide(text) else len(text.split()) for text in texts)
    return words <= FRAGMENT_WORDS * len(texts) and not all(text[-1] in STOPS for text in texts)


def _sentences(policy: str, block: Block) -> Iterator[tuple[int, int]]:
    start = block.start
    for end in _END.finditer(policy, block.start, block.end):
        if end.end() == block.end:
            break
        tail = policy[max(start, end.start() - 10) : end.end()]
        quoting = _OPEN_QUOTE.search(policy, max(start, end.end() - 200), end.end())
        if not (policy[end.end()].islower() or quoting or _ABBREVIATION.search(tail)):
            yield start, end.start() + len(end[0].rstrip())
            start = end.end()
    yield start, block.end
