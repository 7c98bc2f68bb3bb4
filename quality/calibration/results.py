"""What a calibration finds. Figures are keyed by who gave them: the checks, or a judge's name."""

from pydantic import BaseModel

from clausewalk.quality.calibration.defects import Part
from clausewalk.quality.statistics import Agreement

ByName = dict[str, float | None]


class SwapStep(BaseModel):
    share: float
    swapped: int
    pass_rate: ByName
    description_alignment: ByName


class Defect(BaseModel):
    """`caught` is a number of tasks, and `share` that number over `planted`."""

    kind: str
    part: Part
    how: str
    planted: int
    caught: dict[str, int]
    share: ByName


class Measures(BaseModel):
    description_alignment: float | None = None
    policy_alignment: float | None = None
    violations_per_task: float | None = None
    coverage: float | None = None


class PolicySwap(BaseModel):
    other_policy: str
    own: Measures
    other: Measures


class Accuracy(BaseModel):
    """A judge's violations against the cases', over all clauses of `tasks` tasks with a usable reply."""

    tasks: int
    precision: float | None
    recall: float | None


class Ordering(BaseModel):
    """`scores` has the ordering score of each measure, and `score` is their mean."""

    pairs: int
    score: float | None
    scores: ByName
    tiers: list[dict[str, Measures]]


class Calibration(BaseModel):
    """None and an empty mapping mean not measured. `problems` says who failed which test."""

    tasks: int
    swaps: list[SwapStep]
    defects: list[Defect]
    gold_and_data_caught: ByName
    policy_swap: dict[str, PolicySwap] = {}
    violations: dict[str, Accuracy] = {}
    ordering: dict[str, Ordering] = {}
    agreement: dict[str, dict[str, Agreement]] = {}
    problems: list[str] = []
    model_calls: int = 0
