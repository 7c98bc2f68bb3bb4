"""Which clauses does a task violate, and which of its words show that?"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, create_model

from clausewalk.llm.model import Model, at_most, prompt, sections
from clausewalk.plumbing.errors import suggestion
from clausewalk.policies.core.clause import Clause, ClauseId
from clausewalk.policies.core.database import leaves
from clausewalk.quality.judges.alignment import Rows, rows_text

# More than one conversation can hold, and few enough for a small model to finish.
MAX_VIOLATIONS = 12
# Strict modes refuse large enumerations; beyond this the ids are only checked afterwards.
MAX_LISTED_IDS = 120
# Scripts written without spaces, where any character may start a word: Thai to Myanmar, Khmer, CJK.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")


@dataclass(frozen=True)
class Violation:
    clause: ClauseId
    evidence: str


class CitedClause(BaseModel):
    evidence: str = at_most(characters=200)
    clause: str


class ViolationsVerdict(BaseModel):
    violations: list[CitedClause] = at_most(items=MAX_VIOLATIONS)


def judge_violations(
    model: Model,
    clauses: Sequence[Clause],
    description: str,
    *,
    rows: Rows | None = None,
    policy: str | None = None,
) -> tuple[Violation, ...]:
    """The violated clauses, in the order of `clauses`. Give no rows for a hand-written task.

    `policy` is context for clauses that cannot be read alone. Evidence must occur in the description or
    the rows, whatever its case, spacing and punctuation.
    """
    ids = tuple(clause.id for clause in clauses)
    listing = "\n".join(f"{each.id} ({each.flow}): {each.text}" for each in clauses)
    shown = rows_text(rows)
    # JSON escapes line breaks, so a passage may be copied from a value as well as from the text shown.
    values = [value for _, value in leaves(rows) if isinstance(value, str)]
    sources = [_words(text) for text in (description, shown or "", *values)]

    def complaint(verdict: ViolationsVerdict) -> str | None:
        problems = []
        for cited in verdict.violations:
            words = _words(cited.evidence)
            if cited.clause not in ids:
                problems.append(f'No clause has the id "{cited.clause}".{suggestion(cited.clause, ids)}')
            elif not words.strip() or not any(words in source for source in sources):
                problems.append(
                    f'The evidence for "{cited.clause}" is in neither the description nor the rows. '
                    "Copy one passage exactly, or leave the clause out."
                )
        return " ".join(problems) or None

    verdict = model.ask(
        "judge-violations",
        prompt(Path(__file__).with_name("violations.md"), policy=policy, clauses=listing),
        sections(description=description, rows=shown),
        _verdict_type(ids),
        check=complaint,
    )
    evidence = {cited.clause: cited.evidence.strip() for cited in reversed(verdict.violations)}
    return tuple(Violation(clause, evidence[clause]) for clause in ids if clause in evidence)


@lru_cache(maxsize=8)
def _verdict_type(ids: tuple[ClauseId, ...]) -> type[ViolationsVerdict]:
    """The reply type with the ids in its schema, so that a server that enforces it cannot invent one."""
    if not 0 < len(ids) <= MAX_LISTED_IDS:
        return ViolationsVerdict
    listed = Annotated[str, Field(json_schema_extra={"enum": list(ids)})]
    cited: Any = create_model("CitedClause", __base__=CitedClause, clause=(listed, ...))
    violations = (list[cited], at_most(items=MAX_VIOLATIONS))
    return create_model("ViolationsVerdict", __base__=ViolationsVerdict, violations=violations)


def _words(text: str) -> str:
    """The words alone, padded so that a search for one such string in another matches whole words."""
    return f" {' '.join(_WORD.findall(unicodedata.normalize('NFKC', text).casefold()))} "
