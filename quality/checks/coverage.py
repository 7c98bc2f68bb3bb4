"""`coverage`: a task violates something, and something that the run still needs."""

from collections.abc import Collection

from clausewalk.policies.core.clause import ClauseId
from clausewalk.quality.finding import Finding


def check(violations: Collection[ClauseId], needed: Collection[ClauseId]) -> Finding | None:
    if not violations:
        return Finding(check="coverage", detail="It violates no clause. Have the customer ask for more.")
    if needed and not any(clause in needed for clause in violations):
        return Finding(check="coverage", detail="It violates only clauses that the run does not need now.")
    return None
