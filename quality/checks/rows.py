"""`rows`: the rows fit the schema and the domain's invariants, before and after the gold."""

from clausewalk.quality.checks.subject import Subject
from clausewalk.quality.finding import Finding


def check(subject: Subject) -> list[Finding] | None:
    if not (subject.pack.row_types or subject.pack.domain.invariants):
        return None
    if subject.malformed:
        return [
            Finding(check="rows", detail=f"Fix the rows: {each.rstrip('.')}.") for each in subject.malformed
        ]
    return [Finding(check="rows", detail=gold_leaves(each)) for each in subject.final_row_problems]


def gold_leaves(problem: str) -> str:
    return f"The gold leaves bad rows: {problem.rstrip('.')}."
