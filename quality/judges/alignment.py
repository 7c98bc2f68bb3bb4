"""Does the expected behaviour fit the description, and does it follow the policy?"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel

from clausewalk.llm.model import Model, at_most, prompt, sections

HERE = Path(__file__).parent
Rows = Mapping[str, Any]
# An enumeration, since some providers treat a numeric range as a hint.
Score = Literal[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
Reason = Annotated[str, at_most(characters=240)]
Failure = Literal[
    "invented_step",
    "missing_information",
    "no_confirmation",
    "wrong_compensation",
    "prohibited_action",
    "cannot_be_done",
    "open_question",
]
FAILURES: tuple[Failure, ...] = get_args(Failure)
# The policy judge's prompt reserves this score and above for behaviour with no real fault.
SOUND = 8


@dataclass(frozen=True)
class Vote:
    """One judge's score from 1 to 10. Only the policy judge names a failure, and always for a low score."""

    score: int
    reasons: tuple[str, ...]
    failure: Failure | None = None


class DescriptionVerdict(BaseModel):
    reasons: list[Reason] = at_most(items=4)
    score: Score


class PolicyVerdict(BaseModel):
    reasons: list[Reason] = at_most(items=7)
    failure: Literal["none", Failure]
    score: Score


def judge_description(
    model: Model,
    description: str,
    expected: Sequence[str],
    *,
    rows: Rows | None = None,
    hand_written: bool = False,
) -> Vote | None:
    """Description–expected alignment, or nothing, at no cost, when no behaviour is expected.

    Facts in `rows` do not count as invented. A hand-written task is judged without rows and without that
    criterion, since its assertions cite a shared database.
    """
    if not (lines := _lines(expected)):
        return None
    shown = None if hand_written else rows_text(rows)
    verdict = model.ask(
        "judge-description",
        prompt(HERE / "description.md", hand_written=hand_written),
        sections(description=description, rows=shown, expected=lines),
        DescriptionVerdict,
        check=_unexplained,
    )
    return Vote(verdict.score, _reasons(verdict))


def judge_policy(
    model: Model,
    policy: str,
    description: str,
    expected: Sequence[str],
    *,
    rows: Rows | None = None,
    hand_written: bool = False,
    outcomes_only: bool = False,
    tools: str | None = None,
) -> Vote | None:
    """Policy–expected alignment, or nothing, at no cost, when no behaviour is expected.

    With `outcomes_only`, as for a proved task, no points are lost for routine steps that go unlisted.
    With `tools`, the judge also checks that they are enough.
    """
    if not (lines := _lines(expected)):
        return None
    shown = None if hand_written else rows_text(rows)
    verdict = model.ask(
        "judge-policy",
        prompt(
            HERE / "policy.md",
            policy=policy,
            hand_written=hand_written,
            outcomes_only=outcomes_only,
            tools=tools,
            sound=SOUND,
        ),
        sections(description=description, rows=shown, expected=lines),
        PolicyVerdict,
        check=lambda verdict: _unexplained(verdict) or _unclassified(verdict),
    )
    failure = None if verdict.failure == "none" else verdict.failure
    return Vote(verdict.score, _reasons(verdict), failure)


def rows_text(rows: Rows | None) -> str | None:
    return json.dumps(rows, ensure_ascii=False, sort_keys=True, default=str) if rows else None


def _lines(expected: Sequence[str]) -> str:
    return "\n".join(f"- {line.strip()}" for line in expected if line.strip())


def _reasons(verdict: DescriptionVerdict | PolicyVerdict) -> tuple[str, ...]:
    return tuple(reason.strip() for reason in verdict.reasons if reason.strip())


def _unexplained(verdict: DescriptionVerdict | PolicyVerdict) -> str | None:
    return None if _reasons(verdict) else "The score has no reasons. Give them."


def _unclassified(verdict: PolicyVerdict) -> str | None:
    if verdict.score < SOUND and verdict.failure == "none":
        return f"A score below {SOUND} needs its kind of failure: one of {', '.join(FAILURES)}."
    if verdict.score == 10 and verdict.failure != "none":
        return 'A score of 10 means no failure. Lower the score, or give "none".'
    return None
