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
    # The harness keeps none of a pack's invariants, so someone else's task still runs without them.
    before = subject.broken_invariants(subject.in_play) if subject.foreign else []
    after = subject.row_problems(subject.in_play_after, subject.in_play) if subject.replayable else []
    details = [f"Its rows break an invariant of the domain: {each}" for each in before]
    details += [f"The gold leaves bad rows: {each}" for each in after if each not in before]
    return [Finding(check="rows", detail=f"{each.rstrip('.')}.", severity=subject.doubt) for each in details]
