"""How often each part of the policy is tested: its clauses, and the sentences that are in none."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from clausewalk.policies.core.clause import Clause, locate
from clausewalk.report.listing import Listing

# The wording is all there is to go by, so a policy in another language has only "other text".
_PERMISSION = re.compile(r"\b(can|may)\b(?! ?not| never| only)", re.IGNORECASE)
_RULE = re.compile(r"\b(must|never|only|always|cannot|not|no|should|required)\b", re.IGNORECASE)
_HEADING = re.compile(r"^#+ ", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Ranked:
    """`kept` counts the tasks in which the clause is at stake and the records allow the request.

    It is None where the tasks store no decisions.
    """

    clause: Clause
    violated: int
    kept: int | None


@dataclass(frozen=True, slots=True)
class Unquoted:
    """The sentences in no clause. A permission has the number of tasks that do the work of its section."""

    rules: list[str]
    permissions: list[tuple[str, int]]
    other: list[str]


def ranked_clauses(listing: Listing, counts: dict[str, int]) -> list[Ranked]:
    """The least tested first, since those are what an owner acts on."""
    ranked = [
        Ranked(each, counts.get(each.id, 0), listing.kept[each.id] if listing.has_decisions else None)
        for each in listing.clauses
    ]
    return sorted(ranked, key=lambda each: (each.violated, each.kept or 0))


def sort_unquoted(policy: str, sentences: Sequence[str], listing: Listing) -> Unquoted:
    headings = [match.start() for match in _HEADING.finditer(policy)]

    def section_of(text: str) -> int:
        start, _ = locate(policy, text) or (0, 0)
        return sum(heading <= start for heading in headings)

    tools: dict[int, set[str]] = {}
    for clause in listing.clauses:
        tools.setdefault(section_of(clause.quote), set()).update(clause.tools)
    found = Unquoted([], [], [])
    for sentence in sentences:
        text = " · ".join(cell.strip() for cell in sentence.split("|") if cell.strip())
        if _RULE.search(sentence):
            found.rules.append(text)
        elif _PERMISSION.search(sentence):
            found.permissions.append((text, listing.tasks_calling(tools.get(section_of(sentence), set()))))
        else:
            found.other.append(text)
    return found
