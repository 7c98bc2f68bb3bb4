"""What `gen score` reports. None always means unknown or not measured."""

from typing import Literal

from pydantic import BaseModel

from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.tool import Arguments


class Broken(BaseModel):
    """A clause that a call broke or, if the tool `rejected` the call, tried to break.

    `alternatives` are clauses that the same call breaks under other claims that the customer may have
    made by then. `in_gold` says that the task's own answer breaks the clause too.
    """

    task: str
    trial: int
    clause: ClauseId
    tool: str
    arguments: Arguments
    rejected: bool
    claims: Literal["recorded", "unknown"]
    alternatives: list[ClauseId] = []
    in_gold: bool = False


class Lapse(BaseModel):
    """Work in a failed conversation that does not match the gold.

    A write is `missing`, done with `different` arguments, or `extra`; or a figure is left `unsaid`.
    """

    task: str
    trial: int
    kind: Literal["missing", "different", "extra", "unsaid"]
    tool: str | None
    detail: str


class Rate(BaseModel):
    tasks: int
    pass_rate: float


class AgentScore(BaseModel):
    """One results file. `interval` is at 95% for pass^1; `mean` and `deviation` are over trials.

    `endings` counts the harness's reasons for the conversations that were cut off or crashed. `replayed`
    is the number of conversations behind `breaches`, and `diverged` that of those in which a write fared
    otherwise than in the harness. `replay_errors` has a line for each on which the pack's code crashed.
    `failures` counts failed conversations by their first cause.
    """

    name: str
    model: str | None
    source: str
    tasks: int
    conversations: int
    cut_off: int
    crashed: int
    endings: dict[str, int]
    pass_hat_k: dict[int, float]
    pass_at_k: dict[int, float]
    mean: float | None
    deviation: float | None
    interval: tuple[float, float] | None
    cost_per_task: float | None
    p95_seconds: float | None
    p95_reply_seconds: float | None
    tool_calls: int
    well_formed: float | None
    conditions: dict[str, str | None]
    replayed: int
    diverged: int
    replay_errors: list[str]
    breaches: list[Broken] | None
    breaches_by_clause: dict[ClauseId, int] | None
    undone: list[Lapse] | None
    extra: list[Lapse] | None
    failures: dict[str, int] | None
    by_clause: dict[ClauseId, Rate]
    by_flow: dict[str, Rate]
    by_difficulty: dict[str, Rate]


class Comparison(BaseModel):
    """A paired test. `difference` is the first's pass^1 less the second's, on the tasks that both ran.

    `p` is corrected for the number of pairs. `unlike` names the conditions that differ.
    """

    first: str
    second: str
    tasks: int
    difference: float | None = None
    interval: tuple[float, float] | None = None
    p: float | None = None
    different: bool | None = None
    verdict: str = ""
    unlike: list[str] = []


class Predictor(BaseModel):
    """Kendall's τ_b of a task measure with the spread of the agents' pass rates, and with their mean."""

    measure: str
    tasks: int
    spread: float | None = None
    spread_p: float | None = None
    pass_rate: float | None = None
    pass_rate_p: float | None = None


class Separation(BaseModel):
    """The tasks that these agents all ran. `separating` has each agent's pass rate, widest spread first."""

    agents: list[str]
    separating: dict[str, list[float]]
    all_pass: list[str]
    all_fail: list[str]
    tied: list[str]
    predictors: list[Predictor]


class Scores(BaseModel):
    """`agents` are in the order given, and `ranking` by pass^1.

    In `variations`, the first ran the source and the second its variation, so a difference is a drop.
    """

    agents: list[AgentScore]
    ranking: list[str]
    comparisons: list[Comparison]
    variations: list[Comparison]
    separation: list[Separation]
    quotes: dict[ClauseId, str]
    warnings: list[str]
    report: str | None = None
