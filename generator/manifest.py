"""What a run was asked to do: the content of `manifest.json` and the run's other records."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from clausewalk.policies.core.clause import Clause, ClauseId, Shows
from clausewalk.policies.core.terms import TermValue
from clausewalk.quality.finding import Finding
from clausewalk.task.record import Task

# All that version 2 added has a default, so version 1 reads as it is.
FORMAT = 2
MIN_SCORE = 8.0
Mix = Literal["easy", "mixed", "hard"]


class Settings(BaseModel):
    """What must stay the same for a run to be resumed or extended. `terms` are those off their defaults."""

    model_config = ConfigDict(frozen=True)

    domain: str
    seed: int = 0
    k: int = 3
    difficulty: Mix = "mixed"
    model: str | None = None
    judges: tuple[str, ...] = ()
    min_score: float = MIN_SCORE
    terms: dict[str, TermValue] = {}


@dataclass(frozen=True)
class Steering:
    """The weights of a `Goal` that come from agents' results or from real traffic."""

    focus: dict[ClauseId, float] = field(default_factory=dict)
    favour: dict[ClauseId, float] = field(default_factory=dict)
    tools: dict[str, float] = field(default_factory=dict)


class Goal(BaseModel):
    """One generate, fill or vary step, which began at candidate `start`.

    It ends when the run holds `n` tasks or, without `n`, when `coverage` of the `clauses` in scope (all,
    if none are named) are violated `k` times. With `focus`, each task must violate one of its clauses,
    however often they were tested, and walks start there by weight. `favour` multiplies a clause's
    need, and `tools` the chance of permitted work that writes with a tool.

    `more` is the number of tasks that a fill was asked to add. A `closed` step is never resumed: the same
    command begins another. A step without `n` also goes on until the run holds `at_least` tasks.
    A vary step with `twins` writes each task's twin.
    """

    kind: Literal["generate", "fill", "vary"]
    start: int = 0
    n: int | None = None
    k: int = 3
    coverage: float = 1.0
    clauses: list[ClauseId] = []
    focus: dict[ClauseId, float] = {}
    favour: dict[ClauseId, float] = {}
    tools: dict[str, float] = {}
    more: int | None = None
    closed: bool = False
    at_least: int = 0
    twins: bool = False

    def steer(self, steering: Steering) -> None:
        self.focus, self.favour, self.tools = steering.focus, steering.favour, steering.tools


class PackRecord(BaseModel):
    """Enough of the pack to export the run without running the pack's code.

    `terms` has every term, and `now` is the policy's clock. `kept_policy` says that the run's policy is
    that of an earlier release of this built-in pack. `not_beside` is never stored: it says that the pack was
    not where the way from the run leads, and that `reference` is where it last was.
    """

    reference: str
    digest: str
    stock: bool = False
    tables: list[str] = []
    terms: dict[str, TermValue] = {}
    now: str | None = None
    kept_policy: bool = False
    not_beside: bool = Field(default=False, exclude=True)


class Manifest(BaseModel):
    """`canary` is a string to search training data for. Nothing here depends on the clock.

    `document` is the policy file of a run that keeps its own pack. `own_server` says that --api-base was
    given. The address is not kept: it may hold a password, and a folder must not say where keys are sent.
    """

    format: int = FORMAT
    tool: Literal["clausewalk"] = "clausewalk"
    settings: Settings
    steps: list[Goal] = []
    versions: dict[str, str] = {}
    pack: PackRecord
    canary: str
    given_up: dict[ClauseId, str] = {}
    document: str | None = None
    own_server: bool = False

    @property
    def k(self) -> int:
        """The K that coverage is reported at: the highest that was asked of the whole policy."""
        return max([self.settings.k, *(step.k for step in self.steps if not step.clauses)])


class Edition(BaseModel):
    """A policy and its clauses as they were before an edit."""

    policy: str
    clauses: tuple[Clause, ...]


class Node(BaseModel):
    id: ClauseId
    flow: str
    challenge: int
    shows: Shows


class Edge(BaseModel):
    source: ClauseId
    target: ClauseId
    weight: float = Field(gt=0, allow_inf_nan=False)


class Graph(BaseModel):
    """`graph.json`, in NetworkX's node-link form."""

    multigraph: Literal[False] = False
    nodes: list[Node]
    edges: list[Edge]


class Rejection(BaseModel):
    """A line of `rejected.jsonl`. The first finding is the one that the rejection is counted under."""

    index: int
    targets: list[ClauseId]
    findings: list[Finding] = Field(min_length=1)
    repairs: int = 0


Candidate = Task | Rejection


class TaskVerdict(BaseModel):
    """A line of `verdicts.jsonl`: a later word on an accepted task. The last `status` for a task stands.

    Tasks that are `rejected` (by a person) or `set-aside` (their clause was edited) stay in the log but
    leave the exports and the coverage. `held_under` names the last edition that a task held under, and
    `restored` takes back its setting aside.
    """

    task: str
    status: Literal["confirmed", "rejected", "set-aside", "restored", "open"] | None = None
    score: float | None = None
    note: str = ""
    held_under: str | None = Field(default=None, pattern=r"^[0-9a-f]+$")
