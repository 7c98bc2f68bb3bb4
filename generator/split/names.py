"""Names for flows and clauses, in the policy's own script."""

import hashlib
import re
import unicodedata
from collections.abc import Container

from clausewalk.generator.split.sentences import FOOTNOTE_MARK
from clausewalk.policies.core.clause import ClauseId

# Enough to recognise a clause in a table, and short enough to type.
MAX_WORDS, MAX_CHARACTERS = 5, 32
# A script without spaces makes one word of a whole phrase.
MAX_WIDE_CHARACTERS = 12


def slug(text: str) -> str:
    """The first few words, hyphenated, without a section number. Empty if there is no letter."""
    folded = unicodedata.normalize("NFKC", re.sub(FOOTNOTE_MARK, "", text)).lower()
    words = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in folded).split()
    while words and words[0].isdigit():
        del words[0]
    del words[MAX_WORDS:]
    while len(words) > 1 and len("-".join(words)) > MAX_CHARACTERS:
        words.pop()
    name = "-".join(words)
    return name[: MAX_WIDE_CHARACTERS if is_wide(name) else MAX_CHARACTERS].rstrip("-")


def is_wide(text: str) -> bool:
    return any(unicodedata.east_asian_width(character) == "W" for character in text)


def squeezed(text: str) -> str:
    """The text as it is compared: wrapping it anew changes nothing."""
    return " ".join(text.split())


def letters(text: str) -> str:
    """The text as duplicates are compared: without case, emphasis or a last stop."""
    return squeezed(re.sub(r"[*_`]", "", text)).casefold().rstrip(".。;")


def id_from_quote(flow: str, quote: str, lead_in: str = "") -> ClauseId:
    """It depends on the clause alone, so no edit elsewhere can change it."""
    digest = hashlib.sha256(squeezed(f"{lead_in} {quote}").encode()).hexdigest()[:4]
    # "waive-the-fee" would be a misleading name for an item under "Never:".
    last = lead_in.rpartition("\n")[2]
    last = " ".join(last.split()[-2:]) if last.rstrip("*_").endswith((":", "：")) else ""
    return f"{flow}.{slug(f'{last} {quote}') or 'clause'}-{digest}"


def unused(wanted: ClauseId, taken: Container[ClauseId]) -> ClauseId:
    name, number = wanted, 1
    while name in taken:
        number += 1
        name = f"{wanted}-{number}"
    return name
