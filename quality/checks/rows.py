"""`rows`: the rows fit the schema and the domain's invariants, before and after the gold."""

from quality.checks.subject import Subject
from quality.finding import Finding


def check(subject: Subject) -> list[Finding] | None:
    if not (subject.pack.row_types or subject.pack.domain.invariants):
        return None
    if subject.malformed:
        return [Finding(check="rows", detail=f"Fix the rows: {problem}.") for problem in subject.malformed]
    after = subject.row_problems(subject.final, subject.task.rows) if subject.replayable else []
    return [Finding(check="rows", detail=f"The gold leaves bad rows: {problem}.") for problem in after]
