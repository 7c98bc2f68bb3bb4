"""Several judges as one. A judge whose reply is unusable has passed nothing."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Concatenate, ParamSpec, TypeVar

from clausewalk.llm.model import Model, UnusableReply
from clausewalk.plumbing.errors import InputError
from clausewalk.policies.core.clause import Clause, ClauseId
from clausewalk.quality.judges.alignment import Failure, Rows, Vote, judge_description, judge_policy
from clausewalk.quality.judges.rewording import judge_rewording
from clausewalk.quality.judges.violations import Violation, judge_violations

T = TypeVar("T")
P = ParamSpec("P")


@dataclass(frozen=True)
class PanelScore:
    """`votes` and `unusable` (what was wrong with the reply) are by the judge's name."""

    votes: Mapping[str, Vote]
    unusable: Mapping[str, str]

    @property
    def score(self) -> float | None:
        """The mean, or nothing unless every judge gave a score: the missing one might have been low."""
        return None if self.unusable else fmean(vote.score for vote in self.votes.values())

    @property
    def reasons(self) -> tuple[str, ...]:
        """Every judge's reasons, the harshest judge's first."""
        return tuple(dict.fromkeys(reason for vote in self._harshest_first() for reason in vote.reasons))

    @property
    def failure(self) -> Failure | None:
        """The kind named most often; the harshest judge breaks a tie."""
        kinds = Counter(vote.failure for vote in self._harshest_first() if vote.failure)
        return kinds.most_common(1)[0][0] if kinds else None

    @property
    def complaint(self) -> str:
        """What a finding says of a low score."""
        kind = f" ({self.failure.replace('_', ' ')})" if self.failure else ""
        return f"It scores {self.score:.3g} of 10{kind}. {' '.join(self.reasons)}"

    def passes(self, min_score: float) -> bool:
        """No score makes up for a task that any judge finds impossible, or open to two answers."""
        possible = all(
            vote.failure not in ("cannot_be_done", "open_question") for vote in self.votes.values()
        )
        return possible and self.score is not None and self.score >= min_score

    def _harshest_first(self) -> list[Vote]:
        return sorted(self.votes.values(), key=lambda vote: vote.score)


@dataclass(frozen=True)
class PanelViolations:
    """`votes` and `unusable` (what was wrong with the reply) are by the judge's name."""

    votes: Mapping[str, tuple[Violation, ...]]
    unusable: Mapping[str, str]

    @property
    def violations(self) -> tuple[Violation, ...]:
        """Those that more than half of the whole panel found, each with the first judge's evidence."""
        found: dict[ClauseId, list[Violation]] = {}
        for vote in self.votes.values():
            for violation in vote:
                found.setdefault(violation.clause, []).append(violation)
        judges = len(self.votes) + len(self.unusable)
        return tuple(agreed[0] for agreed in found.values() if 2 * len(agreed) > judges)


def _by_every_judge(
    judge: Callable[Concatenate[Model, P], Vote | None],
) -> Callable[Concatenate["Panel", P], PanelScore | None]:
    """A method of the panel that takes the arguments of `judge`, less the model."""

    def score(panel: "Panel", /, *args: P.args, **options: P.kwargs) -> PanelScore | None:
        votes, unusable = panel._poll(lambda model: judge(model, *args, **options))
        return PanelScore(votes, unusable) if votes or unusable else None

    return score


class Panel:
    """Each method costs one call a model, and lets `ProviderError` through. A repeated name counts once."""

    def __init__(self, models: Sequence[Model]) -> None:
        if not models:
            raise InputError("A panel needs at least one judge. Name a model with --judge.")
        self.models = {model.name: model for model in models}

    description = _by_every_judge(judge_description)
    policy = _by_every_judge(judge_policy)

    def violations(
        self,
        clauses: Sequence[Clause],
        description: str,
        *,
        rows: Rows | None = None,
        policy: str | None = None,
    ) -> PanelViolations:
        return PanelViolations(
            *self._poll(lambda model: judge_violations(model, clauses, description, rows=rows, policy=policy))
        )

    def rewording(self, original: str, reworded: str) -> tuple[list[str], dict[str, str]]:
        """Every difference in meaning that any judge found, and by name the judges with no usable reply."""
        votes, unusable = self._poll(lambda model: judge_rewording(model, original, reworded))
        return list(dict.fromkeys(each for vote in votes.values() for each in vote)), unusable

    def _poll(self, judge: Callable[[Model], T | None]) -> tuple[dict[str, T], dict[str, str]]:
        votes, unusable = {}, {}
        for name, model in self.models.items():
            try:
                if (vote := judge(model)) is not None:
                    votes[name] = vote
            except UnusableReply as error:
                unusable[name] = str(error)
        return votes, unusable
