"""Where a paragraph may be cut. In doubt it is not: a clause of two sentences still means what they do."""

import re
from bisect import bisect_left
from collections.abc import Iterator

STOPS = ".!?。！？؟।۔։።"
COLONS = ":："
FOOTNOTE_MARK = r"\[\^[^\]\s]+\]|[⁰¹²³⁴-⁹†‡]+|(?:\\\*)+"
# A quotation mark that is not closed within this many characters opens nothing.
MAX_QUOTATION = 1500

_PAIRS = ("“”", "„“”", "‚‘’", "«»", "»«»", "‹›", "「」", "『』", "《》", "()", "（）", "””")
_ENCLOSED = re.compile(
    "|".join(
        [
            *(rf"[{each[0]}][^{each}]{{1,{MAX_QUOTATION}}}[{each[1:]}]" for each in _PAIRS),
            rf'(?<![A-Za-z0-9])"(?=\S)[^"]{{1,{MAX_QUOTATION}}}"',
            # An apostrophe stands between letters, and neither opens nor closes.
            rf"(?<!\w)['‘](?=\w)(?:[^'‘’]|['’](?=\w)){{1,{MAX_QUOTATION}}}['’](?!\w)",
            r"`[^`\n]+`",
        ]
    )
)
# A stop that a closing quotation mark follows is none: the sentence round the quotation may go on.
_AFTER_STOP = rf"(?:[*_)）]|{FOOTNOTE_MARK})*"
_END = re.compile(rf"(?:[.!?؟।۔։።]{_AFTER_STOP}\s+|[。！？]{_AFTER_STOP}\s*)(?![\s」』”’»\"'。！？])")
# Initials, ordinals, short titles and words without a vowel: "e.g.", "am 3. Tag", "Sra.", "ggf.".
_ABBREVIATION = re.compile(
    r"(?:\b[^\W\d]|\s\d\d?|\b[A-Z][a-z]{1,2}|\b[B-DF-HJ-NP-TV-XZb-df-hj-np-tv-xz][b-df-hj-np-tv-xz]{1,3}"
    r"|\b(?i:approx|aprox|incl|excl|inkl|exkl|zzgl|evtl|max|máx|min|mín|mind|etc|usw|ca|env|ej|ex|esp|resp"
    r"|prof|dept|corp|sept|tel|núm|pág|art|sec|ref|руб|тел|см|ул|им))\.\s+$"
)
# The openings of a sentence that limits or continues the one before it.
_DEPENDS = re.compile(
    r"[\W_]*(?:(?:however|but|otherwise|else|then|instead|unless|except|exceptions?|or|afterwards|after that"
    r"|if (?:so|not|yes)|in (?:that|this|such|these|those|either|both|any other|all other) (?:a )?cases?"
    r"|(?:this|that)(?: \w+)? (?:does not|doesn.t|only|also|applies|excludes|includes|is|means|will)"
    r"|the only exception|if it (?:is|does)(?: not|n.t)?(?=,)|in other cases"
    r"|sin embargo|no obstante|pero|salvo|excepto|excepción|de lo contrario|esto|luego|entonces"
    r"|en (?:ese|este|tal|cualquier otro) caso|en caso contrario"
    r"|cependant|toutefois|mais|sinon|sauf|ensuite|dans ce cas|cela|ceci"
    r"|jedoch|aber|allerdings|andernfalls|ansonsten|sonst|ausnahmen?|außer|dann|dies|das gilt|in diesem fall"
    r"|porém|no entanto|caso contrário|exceto|nesse caso|tuttavia|altrimenti|tranne|in tal caso"
    r"|echter|anders|tenzij|однако|но|иначе|в (?:этом|противном) случае|단|다만|그러나|하지만)\b"
    r"|但|否则|否則|除非|然而|此时|ただし|しかし|その場合|この場合|それ以外)",
    re.IGNORECASE,
)
_CONDITION = re.compile(
    r"[\W_]*(?:(?:if|when|whenever|once|in case|si|cuando|lorsque|quand|wenn|falls|se|quando|caso|als|indien"
    r"|если|когда)\b|如果|若|もし)",
    re.IGNORECASE,
)
# Words by which a sentence points at what stands below it.
_POINTS_AHEAD = re.compile(
    r"\b(?:follow\w*|below|these|those|here|table|listed|shown|siguientes?|continuación|est[ao]s|tabla|cuadro"
    r"|suivante?s?|dessous|ces|tableau|folg\w+|nachstehend\w*|diese\w?|tabelle|seguintes?|seguir|abaixo|estes"
    r"|tabela|seguent[ei]|quest[ei]|tabella|volgende?|onderstaande?|deze|tabel|следующ\w+|ниже|эти|таблиц\w+)\b",
    re.IGNORECASE,
)
# Words that begin with the same so many letters are taken for forms of one.
STEM = 3


class Quotations:
    """The stretches of a text that stand in quotation marks or brackets."""

    def __init__(self, text: str) -> None:
        spans = [match.span() for match in _ENCLOSED.finditer(text)]
        self._starts, self._ends = [start for start, _ in spans], [end for _, end in spans]

    def hold(self, place: int) -> bool:
        before = bisect_left(self._starts, place) - 1
        return before >= 0 and place < self._ends[before]


def sentences(policy: str, start: int, end: int, quotations: Quotations) -> Iterator[tuple[int, int]]:
    for stop in _END.finditer(policy, start, end):
        if stop.end() == end:
            break
        cut, following = stop.start() + len(stop[0].rstrip()), policy[stop.end()]
        is_latin_stop = stop[0][0] == "."
        goes_on = following.islower() or (is_latin_stop and (following.isdigit() or following in "$€£¥§#("))
        tail = policy[max(start, stop.start() - 10) : stop.end()]
        if not (goes_on or quotations.hold(cut) or _ABBREVIATION.search(tail)):
            yield start, cut
            start = stop.end()
    yield start, end


def depends_on_previous(sentence: str) -> bool:
    """As "However, …" and "Otherwise, …" do, in the dozen languages whose words for that are listed."""
    return bool(_DEPENDS.match(sentence))


def states_condition(sentence: str) -> bool:
    return bool(_CONDITION.match(sentence))


def is_about(sentence: str, table: str) -> bool:
    """Whether it points at the table or shares a word with it. In doubt it does: without a Latin stop."""
    if last_character(sentence) != "." or _POINTS_AHEAD.search(sentence):
        return True
    return not _stems(sentence).isdisjoint(_stems(table))


def _stems(text: str) -> set[str]:
    return {word[:STEM] for word in re.findall(r"[^\W\d_]+", text.casefold()) if len(word) >= STEM}


def last_character(text: str) -> str:
    """Of its words, before any emphasis or footnote mark."""
    return re.sub(rf"(?:[*_\s]|{FOOTNOTE_MARK})+$", "", text[-40:])[-1:] or " "
