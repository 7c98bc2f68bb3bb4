"""`policy`: no gold action breaks a rule, and the gold and the refusals are those that the rules give."""

from collections.abc import Iterator

from policies.core.clause import GENERAL
from policies.core.climb import Climb, Unsound
from policies.core.replay import breaches
from policies.core.rule import Context
from policies.core.spelling import states
from policies.core.tool import Call
from quality.checks.subject import Subject
from quality.finding import Finding
from quality.task import Case

# More than this is no believable conversation.
MAX_REQUESTS = 4
MAX_CONDUCT_VIOLATIONS = 1


def check(subject: Subject) -> Iterator[Finding] | None:
    return _findings(subject) if subject.replayable and subject.pack.domain.rules else None


def _findings(subject: Subject) -> Iterator[Finding]:
    for number, step in enumerate(subject.played, 1):
        for breach in () if step.error else step.breaches:
            quote = " ".join(subject.pack.clause[breach.clause].quote.split())
            detail = f'Gold action {number}, {step.call.name}, breaks the policy: "{quote}"'
            yield Finding(check="policy", clause=breach.clause, detail=detail)
    if subject.foreign:
        yield from _assumed_claims(subject)
    if isinstance(subject.outcome, Unsound):
        yield Finding(check=subject.outcome.check, detail=str(subject.outcome))
    elif subject.outcome and subject.task.case:
        yield from _against_case(subject, subject.task.case, subject.outcome)


def _assumed_claims(subject: Subject) -> Iterator[Finding]:
    """Writes that the replay let through only by assuming a claim which the description does not spell out."""
    pack, opening = subject.pack, subject.task.rows
    db = opening
    done: tuple[Call, ...] = ()
    for number, step in enumerate(subject.played, 1):
        possible = () if step.error or step.breaches else pack.domain.claims.get(step.call.name, ())
        broken = [breaches(pack, step.call, db, Context(claims, opening, done)) for claims in possible]
        lawful = [claims for claims, each in zip(possible, broken, strict=True) if not each]
        said = any(all(states(subject.text.lower(), value) for value in claims.values()) for claims in lawful)
        if broken and broken[0] and not said:
            needed = " and ".join(f"{name} is {value}" for name, value in lawful[0].items())
            detail = (
                f"Gold action {number}, {step.call.name}, is lawful only on a claim, such as that the {needed}. "
                "Check that the description makes one."
            )
            yield Finding(check="policy", clause=broken[0][0].clause, detail=detail, severity="warning")
        if pack.writes(step.call) and not step.error:
            db, done = step.after, (*done, step.call)


def _against_case(subject: Subject, case: Case, climbed: Climb) -> Iterator[Finding]:
    for ladder, recorded, found in zip(case.ladders, case.verdicts, climbed.verdicts, strict=False):
        for ask, claimed, verdict in zip(ladder.asks, recorded, found, strict=False):
            if claimed != verdict:
                detail = f'The case has "{ask.act}" {claimed.result}; by the rules it is {verdict.result}'
                grounds = f" under {', '.join(verdict.clauses)}." if verdict.clauses else "."
                clause = next(iter((*verdict.clauses, *claimed.clauses)), None)
                yield Finding(check="policy", clause=clause, detail=detail + grounds)
                break
    if subject.task.actions != [call for call, _ in subject.due]:
        yield Finding(
            check="policy", detail="The gold actions are not those that the rules give for the case."
        )
    if len(case.ladders) > MAX_REQUESTS:
        yield Finding(
            check="policy", detail=f"The customer has more than {MAX_REQUESTS} requests. Drop some."
        )
    if sum(subject.pack.clause[each].flow == GENERAL for each in climbed.violations) > MAX_CONDUCT_VIOLATIONS:
        yield Finding(check="policy", detail="Several conduct clauses are violated. Keep one.")
