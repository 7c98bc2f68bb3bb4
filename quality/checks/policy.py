"""`policy`: no gold action breaks a rule, and the gold and the refusals are those that the rules give."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from clausewalk.policies.core.ask import Fact
from clausewalk.policies.core.clause import GENERAL
from clausewalk.policies.core.climb import Climb, Unsound
from clausewalk.policies.core.facts import cells_of, changed_since, deciding_cells
from clausewalk.policies.core.rule import Breach, Context
from clausewalk.policies.core.tool import Call
from clausewalk.quality.checks import decisions
from clausewalk.quality.checks.subject import Subject
from clausewalk.quality.finding import Finding
from clausewalk.task.record import Case

# More than this is no believable conversation.
MAX_REQUESTS = 4
MAX_CONDUCT_VIOLATIONS = 1


def check(subject: Subject) -> Iterator[Finding] | None:
    return _findings(subject) if subject.replayable and subject.pack.domain.rules else None


def _findings(subject: Subject) -> Iterator[Finding]:
    for number, step in enumerate(subject.played, 1):
        for breach in () if step.error else step.breaches:
            quote = subject.pack.clause[breach.clause].text
            because, changed = _deciding_facts(subject, number - 1, breach)
            detail = f'Gold action {number}, {step.call.name}, breaks the policy: "{quote}"'
            yield Finding(
                check="policy", clause=breach.clause, detail=detail, because=because, changed=changed
            )
    if isinstance(subject.outcome, Unsound):
        yield Finding(check=subject.outcome.check, detail=str(subject.outcome))
    elif subject.outcome and subject.task.case:
        yield from _against_case(subject, subject.task.case, subject.outcome)


def _deciding_facts(subject: Subject, position: int, breach: Breach) -> tuple[list[Fact], list[Fact]]:
    """At the opening, and those changed since. Under the case's claims, or else the plainest."""
    pack, opening = subject.pack, subject.task.rows
    earlier, call = subject.played[:position], subject.played[position].call
    plainest = (pack.domain.claims.get(call.name) or [{}])[0]
    claims = next((claims for due, claims in subject.due if due == call), plainest)
    done = tuple(step.call for step in earlier if pack.writes(step.call) and not step.error)
    db = earlier[-1].after if earlier else opening
    rules = [breach.rule] if breach.rule else []
    cells = deciding_cells(pack, rules, call, db, Context(claims, opening, done))
    return cells_of(opening, cells), changed_since(opening, db, cells)


def _difference(actions: Sequence[Call], due: Sequence[Call]) -> str:
    pairs = list(zip_longest(actions, due))
    number = next(number for number, (given, right) in enumerate(pairs, 1) if given != right)
    given, right = pairs[number - 1]
    if not (given and right and given.name == right.name):
        names = [call.name if call else "nothing" for call in (given, right)]
        return f"Gold action {number} is {names[0]}, where the rules give {names[1]} for the case."
    ours, theirs = given.arguments, right.arguments
    key = next(
        key for key in ours | theirs if key not in ours or key not in theirs or ours[key] != theirs[key]
    )
    return (
        f"Gold action {number}, {given.name}, has {key} = {ours.get(key)!r}, "
        f"where the rules give {theirs.get(key)!r} for the case."
    )


def _against_case(subject: Subject, case: Case, climbed: Climb) -> Iterator[Finding]:
    for ladder, recorded, found in zip(case.ladders, case.verdicts, climbed.verdicts, strict=False):
        for ask, claimed, verdict in zip(ladder.asks, recorded, found, strict=False):
            if claimed != verdict:
                detail = f'The case has "{ask.act}" {claimed.result}; by the rules it is {verdict.result}'
                grounds = f" under {', '.join(verdict.clauses)}." if verdict.clauses else "."
                clause = next(iter((*verdict.clauses, *claimed.clauses)), None)
                yield Finding(check="policy", clause=clause, detail=detail + grounds)
                break
    actions, due = subject.task.actions or [], [call for call, _ in subject.due]
    if actions != due:
        yield Finding(check="policy", detail=_difference(actions, due))
    if subject.task.decisions is not None and case.verdicts == climbed.verdicts:
        for detail in decisions.problems(subject.task, subject.task.decisions, climbed):
            yield Finding(check="policy", detail=detail)
    if len(case.ladders) > MAX_REQUESTS:
        yield Finding(
            check="policy", detail=f"The customer has more than {MAX_REQUESTS} requests. Drop some."
        )
    if sum(subject.pack.clause[each].flow == GENERAL for each in climbed.violations) > MAX_CONDUCT_VIOLATIONS:
        yield Finding(check="policy", detail="Several conduct clauses are violated. Keep one.")
