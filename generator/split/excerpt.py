"""The passages that a model is given in one call, and where its quotes stand among them."""

import re
from collections.abc import Sequence

from clausewalk.generator.split.names import letters, squeezed
from clausewalk.generator.split.structure import Passage

Span = tuple[int, int]
# What may stand between a quote's words: models drop emphasis and bullets and straighten quotation marks.
# Signs that carry meaning (< > % $ and the like) are not among them.
_GAP = r"""[\s*_`\\|•'"‘’“”–—-]"""


class Excerpt:
    """`text` has the passages with the headings and markers between neighbours, but no passage from outside.

    `above` has the heading and lead-in of the first.
    """

    def __init__(self, policy: str, passages: Sequence[Passage]) -> None:
        self._policy, self.passages = policy, passages
        self._runs: list[Span] = []
        for place, part in enumerate(passages):
            if place and part.number == passages[place - 1].number + 1:
                self._runs[-1] = self._runs[-1][0], part.end
            else:
                self._runs.append((part.start, part.end))
        self.text = "\n\n".join(policy[start:end] for start, end in self._runs)
        self.above = f"{passages[0].heading}\n{passages[0].lead_in}".strip()

    def locate(self, quotes: Sequence[str]) -> list[Span | None]:
        """Quotes come in order, so of words that stand twice, the first after the last quote is meant."""
        spans: list[Span | None] = []
        last = (0, 0)
        for quote in quotes:
            found = self._occurrences(quote)
            span = next((each for each in found if each > last), found[0] if found else None)
            spans.append(span)
            last = span or last
        return spans

    def _occurrences(self, quote: str) -> list[Span]:
        if not any(character.isalpha() for character in quote):
            return []
        pattern = f"{_GAP}+".join(re.escape(word) for word in re.split(f"{_GAP}+", quote) if word)
        # Text without spaces may be wrapped between any two characters.
        pattern = re.sub(r"(?<=[\u3000-\u9fff])(?=[\u3000-\u9fff])", lambda _: r"\s*", pattern)
        edged = re.compile(rf"(?<![A-Za-z0-9]){pattern}(?![A-Za-z0-9])", re.IGNORECASE)
        return [
            match.span() for start, end in self._runs for match in edged.finditer(self._policy, start, end)
        ]

    def words_at(self, start: int, end: int) -> dict[str, str]:
        """A clause's quote with all that it is read with, so that no choice of words loses a "not"."""
        quote = self._policy[start:end]
        touched = [each for each in self.passages if each.start < end and start < each.end]
        if not touched:
            return {"quote": quote}
        words = {"quote": quote} | touched[0].context
        words["lead_in"] = "\n".join(
            line for line in touched[0].lead_in.splitlines() if not letters(quote).startswith(letters(line))
        )
        notes = (line for each in touched for line in each.footnotes.splitlines())
        words["footnotes"] = "\n".join(dict.fromkeys(notes))
        before, after = self._policy[touched[0].start : start], self._policy[end : touched[-1].end]
        if any(map(str.isalnum, before + after)):
            words["sentence"] = squeezed(before + quote + after)
        return words
