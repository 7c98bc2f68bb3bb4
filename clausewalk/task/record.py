"""The task record: one line of `tasks.jsonl`."""

from typing import Any, Literal

from pydantic import BaseModel

from clausewalk.policies.core.ask import Fact as Fact
from clausewalk.policies.core.ask import Ladder
from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.climb import Verdict
from clausewalk.policies.core.scene import Choices, Difficulty, Draw
from clausewalk.policies.core.tool import HAND_OVER, Call
from clausewalk.task.contrast import Contrast

Assurance = Literal["judged", "replayed", "compiled", "proved"]


class Scenario(BaseModel):
    """The description: all that the simulated customer is told."""

    persona: str = ""
    reason_for_call: str = ""
    known_info: str = ""
    unknown_info: str = ""
    task_instructions: str = ""

    @property
    def text(self) -> str:
        parts = self.persona, self.reason_for_call, self.known_info, self.unknown_info, self.task_instructions
        return "\n\n".join(part for part in parts if part)


class Recipe(BaseModel):
    """What it takes, beside a case's traits and draws, to build its task again word for word.

    `difficulty` is the one that was asked for, and `avoided` are ids that came up and were passed over.
    """

    seed: int
    difficulty: Difficulty
    avoided: list[str] = []


class Case(BaseModel):
    """The structure from which a proved task's text and gold are both made.

    `verdicts` has one entry for each ask of each ladder. `cue` is the sentence that fixes the order of
    the requests, and `declined` the ways round a refusal that the customer turns down. `wordings`
    names each draw's wording: the draws of its request that read the same.
    """

    traits: Choices
    draws: list[Draw]
    ladders: list[Ladder]
    verdicts: tuple[tuple[Verdict, ...], ...]
    cue: str
    declined: list[str]
    devices: list[str]
    wordings: list[str] = []
    recipe: Recipe | None = None

    @property
    def declared(self) -> set[ClauseId]:
        """The violated clauses that only an ask's `talk` label names. Rules derived all the others."""
        named: set[ClauseId] = set()
        derived: set[ClauseId] = set()
        for ladder, verdicts in zip(self.ladders, self.verdicts, strict=False):
            for ask, verdict in zip(ladder.asks, verdicts, strict=False):
                labels = 1 if ask.talk else 0  # a verdict lists the label before what the rules found
                named.update(verdict.clauses[:labels])
                derived.update(verdict.clauses[labels:])
        return named - derived

    @property
    def needs_search_or_sum(self) -> bool:
        """Whether the agent must rank candidates, or work out a figure to state or to branch on."""
        return any(
            ladder.figures
            or any(source.query and source.query.by for source in ladder.sources)
            or any(
                ask.limit or ask.figures
                for ask, verdict in zip(ladder.asks, verdicts, strict=True)
                if verdict.result in ("granted", "withdrawn")
            )
            for ladder, verdicts in zip(self.ladders, self.verdicts, strict=True)
        )


class Decision(BaseModel):
    """An ask that the gold reaches: `case.ladders[ladder].asks[rung]`.

    `words` are the ask's and its fallback's, and `first` is false for a fallback. `clauses` are those that
    it breaks. It is `on_records` if other rows would turn its verdict with the same words: `at_stake` are
    then the clauses that decide, and `because` the facts that they go by, as the opening rows have them.
    `changed` has those facts that earlier calls changed or added, as they are when the ask is judged.
    """

    words: str
    first: bool
    refused: bool
    clauses: list[ClauseId]
    on_records: bool
    because: list[Fact]
    changed: list[Fact] = []
    at_stake: list[ClauseId] = []
    ladder: int
    rung: int


class Alignment(BaseModel):
    """What judges said: scores from 1 to 10, and for each violated clause the words that show it."""

    description: float | None = None
    policy: float | None = None
    reasons: list[str] = []
    evidence: dict[ClauseId, str] = {}


class Task(BaseModel):
    """A description, the expected behaviour, and the rows that the database starts with.

    `actions` is the gold (None if there is none to compare with), and `statements` are strings that the
    agent must say. `assurance` is None for a task from elsewhere. `original` keeps the proved wording
    where a model reworded `scenario`. `passed` lists the checks that applied. A twin names its source in
    `twin_of`, has that task's `split`, and says in `contrast` how the two differ.
    """

    id: str
    index: int = 0
    domain: str = ""
    difficulty: Difficulty | None = None
    assurance: Assurance | None = None
    targets: list[ClauseId] = []
    violations: list[ClauseId] = []
    scenario: Scenario
    expected: list[str] = []
    actions: list[Call] | None = None
    statements: list[str] = []
    rows: dict[str, dict[str, Any]] = {}
    case: Case | None = None
    decisions: list[Decision] | None = None
    original: Scenario | None = None
    alignment: Alignment | None = None
    passed: list[str] = []
    repairs: int = 0
    varied_from: str | None = None
    twin_of: str | None = None
    contrast: Contrast | None = None
    split: Literal["train", "test"] | None = None

    @property
    def ladders(self) -> list[Ladder]:
        return self.case.ladders if self.case else []

    @property
    def hands_over(self) -> bool:
        return any(call.name == HAND_OVER for call in self.actions or ())
