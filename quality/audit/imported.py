"""The audit's checks for imported tasks: those that someone else wrote, with no case and no assurance.

What may be sound after all under their author's conventions is a warning, where the gate has an error.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import ErrorDetails

from clausewalk.policies.core.replay import breaches
from clausewalk.policies.core.rule import Claims, Context
from clausewalk.policies.core.spelling import states
from clausewalk.policies.core.tool import Call
from clausewalk.quality.audit import order
from clausewalk.quality.checks import idle, policy, rows, supplied
from clausewalk.quality.checks.subject import Subject, field_path, validation_errors
from clausewalk.quality.finding import Finding
from clausewalk.quality.gate import CHECKS, Check

# Under this key, one of a pack's possible claims may list other words in which a description makes it.
WORDS = "words"


class ImportedSubject(Subject):
    """Its rows are read as the harness reads them: leniently, and with none of the pack's invariants."""

    @cached_property
    def malformed(self) -> list[str]:
        return list(self.schema_problems(self.in_play, {})) or list(self._quoted_numbers())

    def row_errors(self, kind: TypeAdapter[Any], row: Any) -> list[ErrorDetails]:
        errors = validation_errors(kind, row, strict=False)
        return [each for each in errors if each["type"] != "extra_forbidden"]

    def _quoted_numbers(self) -> Iterator[str]:
        """The lenient reading lets these through, and a pack's sums would not."""
        for table, kind in self.pack.row_types.items():
            for key, row in self.in_play[table].items():
                for error in validation_errors(kind, row, strict=True):
                    if error["type"] in ("int_type", "float_type") and isinstance(error["input"], str):
                        yield f"{field_path(table, key, error)} is a number in quotes"
                        return


def _rows(subject: Subject) -> list[Finding] | None:
    if subject.malformed or not (subject.pack.row_types or subject.pack.domain.invariants):
        return rows.check(subject)
    before = subject.broken_invariants(subject.in_play)
    details = [f"Its rows break an invariant of the domain: {each.rstrip('.')}." for each in before]
    details += [rows.gold_leaves(each) for each in subject.final_row_problems if each not in before]
    return [Finding(check="rows", detail=each, severity="warning") for each in details]


def _policy(subject: Subject) -> Iterator[Finding] | None:
    findings = policy.check(subject)
    return None if findings is None else chain(findings, _assumed_claims(subject))


def _assumed_claims(subject: Subject) -> Iterator[Finding]:
    """Writes that the replay let through only by assuming a claim which the description does not make."""
    pack, opening = subject.pack, subject.task.rows
    db = opening
    done: tuple[Call, ...] = ()
    for number, step in enumerate(subject.played, 1):
        possible = () if step.error or step.breaches else pack.domain.claims.get(step.call.name, ())
        broken = [breaches(pack, step.call, db, Context(claims, opening, done)) for claims in possible]
        lawful = [claims for claims, each in zip(possible, broken, strict=True) if not each]
        if broken and broken[0] and not any(_is_made(claims, subject.text.lower()) for claims in lawful):
            needed = " or ".join(
                " and ".join(f"the {name} is {value}" for name, value in claims.items() if name != WORDS)
                for claims in lawful
            )
            detail = (
                f"Gold action {number}, {step.call.name}, is lawful only if {needed}, and the description "
                "does not seem to say so. Say it there, or drop the action."
            )
            yield Finding(check="policy", clause=broken[0][0].clause, detail=detail, severity="warning")
        if pack.writes(step.call) and not step.error:
            db, done = step.after, (*done, step.call)


def _is_made(claims: Claims, text: str) -> bool:
    spelled_out = all(states(text, value) for name, value in claims.items() if name != WORDS)
    return spelled_out or any(states(text, word) for word in claims.get(WORDS, ()))


def _grounding(subject: Subject) -> list[Finding] | None:
    """Without its database, any value may be on record, and without a pack, no call is known to write."""
    if not (any(subject.task.rows.values()) and (subject.replayable or subject.task.expected)):
        return None
    details = [*supplied.unsupplied_values(subject), *supplied.unknown_ids(subject)]
    return [Finding(check="grounding", detail=each, severity="warning") for each in details]


def _idle(subject: Subject) -> list[Finding] | None:
    if not subject.task.expected:
        return idle.check(subject)
    return idle.check(
        subject, f"{idle.ADD_WORK}, or NL_ASSERTION to reward_basis: its assertions are not scored"
    )


IMPORTED_CHECKS: dict[str, Check] = {
    **CHECKS,
    "rows": _rows,
    "policy": _policy,
    "grounding": _grounding,
    "unique": order.check,
    "idle": _idle,
}
