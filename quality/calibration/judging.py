"""A judge against what is known: another domain's policy, the cases, runs in tiers, and a person."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from clausewalk.quality.calibration.damage import Workers
from clausewalk.quality.calibration.detectors import Judge
from clausewalk.quality.calibration.results import Accuracy, Measures, Ordering
from clausewalk.quality.statistics import Agreement, agreement, mean, ordering_score, share
from clausewalk.task.record import Alignment, Task

# A person's column, and the measures that it is compared with. A plain score says nothing of what it rates.
COMPARED = {
    "score": ("description_alignment", "policy_alignment", "violations"),
    "description_alignment": ("description_alignment",),
    "policy_alignment": ("policy_alignment",),
    "violations": ("violations",),
}


@dataclass(frozen=True, slots=True)
class Rating:
    """What one rater gives one task. None is not measured."""

    description: float | None
    policy: float | None
    violations: set[str] | None

    @property
    def numbers(self) -> dict[str, float | None]:
        count = None if self.violations is None else len(self.violations)
        return {
            "description_alignment": self.description,
            "policy_alignment": self.policy,
            "violations": count,
        }


def rate(
    judge: Judge, tasks: Sequence[Task], stage: str, workers: Workers, *, whole: bool = True
) -> list[Rating]:
    """Without `whole`, only the measures that depend on the policy."""

    def one(task: Task) -> Rating:
        return Rating(
            judge.description(task) if whole else None, judge.compliance(task), judge.violations(task)
        )

    return workers.map(stage, one, tasks)


def recorded(task: Task) -> Rating:
    """What the task's own record holds, from its case or from the judges that it was made with."""
    scores = task.alignment or Alignment()
    violations = set(task.violations) if task.assurance else None
    return Rating(scores.description, scores.policy, violations)


def measures(ratings: Sequence[Rating], clauses: int, k: int) -> Measures:
    found = [each.violations for each in ratings if each.violations is not None]
    counts = Counter(clause for each in found for clause in each)
    return Measures(
        description_alignment=mean(each.description for each in ratings),
        policy_alignment=mean(each.policy for each in ratings),
        violations_per_task=mean(map(len, found)),
        coverage=share(sum(count >= k for count in counts.values()), clauses) if found else None,
    )


def accuracy(tasks: Sequence[Task], ratings: Sequence[Rating]) -> Accuracy:
    pairs = [
        (set(task.violations), rating.violations)
        for task, rating in zip(tasks, ratings, strict=True)
        if task.case and rating.violations is not None
    ]
    right = sum(len(true & found) for true, found in pairs)
    return Accuracy(
        tasks=len(pairs),
        precision=share(right, sum(len(found) for _, found in pairs)),
        recall=share(right, sum(len(true) for true, _ in pairs)),
    )


def ordering(tiers: list[dict[str, Measures]]) -> Ordering:
    scores = {
        name: ordering_score([[getattr(each, name) for each in tier.values()] for tier in tiers])
        for name in Measures.model_fields
    }
    pairs = sum(len(better) * len(worse) for better, worse in combinations(tiers, 2))
    return Ordering(pairs=pairs, score=mean(scores.values()), scores=scores, tiers=tiers)


def agreements(given: Sequence[Mapping[str, float]], ratings: Sequence[Rating]) -> dict[str, Agreement]:
    """`given` has a person's numbers for each task, by column. A key reads "column vs measure"."""
    found = {}
    for column, names in COMPARED.items():
        for name in names:
            both = ((row.get(column), each.numbers[name]) for row, each in zip(given, ratings, strict=True))
            if pairs := [(one, other) for one, other in both if one is not None and other is not None]:
                found[f"{column} vs {name}"] = agreement(pairs)
    return found
