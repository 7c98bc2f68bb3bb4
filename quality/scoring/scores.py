"""What `gen score` reports. None always means unknown or not measured."""

from typing import Any, Literal

from pydantic import BaseModel

from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.tool import Arguments

# The one cause in `AgentScore.failures` that is not the agent's.
LEFT_EARLY = "the customer left early"


class Broken(BaseModel):
    """A clause that a call broke or, if the tool `rejected` the call, tried to break.

    `alternatives` are clauses that the same call breaks under other claims that the customer may have
    made by then. `in_gold` says that the task's own answer breaks the clause too. `message` is the place of
    the call in the conversation, from 0 and without the system prompt.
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
    message: int = 0


class Lapse(BaseModel):
    """Work in a failed conversation that does not match the gold.

    A write is `missing`, done with `different` arguments, or `extra`; or a figure is left `unsaid`. In any
    conversation, a figure may be only `listed` among other numbers, and a hand-over `extra` or `missing`.
    `message` is as for `Broken`, and the last one for what never happened.
    """

    task: str
    trial: int
    kind: Literal["missing", "different", "extra", "unsaid", "listed"]
    tool: str | None
    detail: str
    message: int = 0


class Rate(BaseModel):
    tasks: int
    pass_rate: float


class AgentScore(BaseModel):
    """One results file. `interval` is at 95% for pass^1; `mean` and `deviation` are over trials.

    `strict` is pass^1 with only faultless passes. Conversations that were `cut_off` or ended in
    `agent_errors` are failures. Those that `crashed` through no fault of the agent are counted by cause in
    `crashes`, and as failures only in `pass_with_crashes`. Those in which the customer `left_early` are
    failures but for `pass_without_early_leaves`. `endings` has the harness's own words for all but those.

    `replayed` conversations with `replayed_calls` are behind `breaches`, and in `diverged` of them a write
    fared otherwise than in the harness. `replay_errors` has a line for each on which the pack's code
    crashed. `failures` counts failed conversations by their first cause.
    """

    name: str
    model: str | None
    source: str
    tasks: int
    conversations: int
    cut_off: int
    agent_errors: int
    crashed: int
    crashes: dict[str, int]
    left_early: int
    endings: dict[str, int]
    pass_hat_k: dict[int, float]
    pass_at_k: dict[int, float]
    strict: float | None
    pass_with_crashes: float | None
    pass_without_early_leaves: float | None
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
    replayed_calls: int
    diverged: int
    replay_errors: list[str]
    breaches: list[Broken] | None
    breaches_by_clause: dict[ClauseId, int] | None
    undone: list[Lapse] | None
    extra: list[Lapse] | None
    listed: list[Lapse] | None
    failures: dict[str, int] | None
    by_clause: dict[ClauseId, Rate]
    by_flow: dict[str, Rate]
    by_difficulty: dict[str, Rate]

    @property
    def mostly_crashed(self) -> bool:
        return 2 * self.crashed >= self.conversations


class Comparison(BaseModel):
    """A paired test. `difference` is the first's pass^1 less the second's, on the tasks that both ran.

    `p` is corrected for the number of pairs. `unlike` names the conditions that differ, and `terms` has
    those of the second's policy that are not the first's.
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
    terms: dict[str, Any] = {}


class TwinPairs(BaseModel):
    """The first ran tasks and the second their twins. The four shares of the pairs say which passed."""

    first: str
    second: str
    pairs: int
    both: float
    only_task: float
    only_twin: float
    neither: float


class Change(BaseModel):
    before: float
    after: float


class Regression(BaseModel):
    """What got worse, worst first, on the tasks that the baseline ran too.

    `tasks` and `clauses` have pass rates, and `breaches` the share of conversations that broke a clause.
    """

    agent: str
    pass_rate: Change
    p: float
    tasks: dict[str, Change]
    clauses: dict[ClauseId, Change]
    breaches: dict[ClauseId, Change]


class Thresholds(BaseModel):
    """What `--min-pass` and `--baseline` found. `failures` has a sentence for each that was not met."""

    passed: bool
    min_pass: float | None
    baseline: str | None
    failures: list[str]
    regressions: list[Regression]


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
    twins: list[TwinPairs]
    separation: list[Separation]
    quotes: dict[ClauseId, str]
    warnings: list[str]
    thresholds: Thresholds | None = None
    report: str | None = None

    @property
    def passed(self) -> bool:
        """False if a threshold was asked for and not met."""
        return self.thresholds is None or self.thresholds.passed
