"""An agent's results, joined with all that is known of the tasks behind them."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from clausewalk.formats.databases import merged
from clausewalk.formats.results.record import NOT_THE_AGENTS, RecordedTask, Results, Trial, fingerprint
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.pack import Pack
from clausewalk.quality.episode.gold import Gold
from clausewalk.task.record import Scenario, Task

# A task's id and a hash of its content: two benchmarks may well use the same ids.
Key = tuple[str, str]


@dataclass(frozen=True)
class AgentRun:
    """`known` holds the tasks from a run, by their id in the results. `base` is a shared database.

    `withdrawn` counts the tasks whose results were dropped, since they have left their run.
    """

    name: str
    results: Results
    known: dict[str, Task]
    pack: Pack | None = None
    base: Database | None = None
    withdrawn: int = 0

    @cached_property
    def graded(self) -> list[Trial]:
        return [trial for trial in self.results.trials if trial.ending not in NOT_THE_AGENTS]

    @cached_property
    def transcribed(self) -> list[Trial]:
        """An agent whose turns were not saved, or whose calls are not read, must not pass for an idle one."""
        return [trial for trial in self.graded if trial.conversation.turns and not trial.conversation.unread]

    @cached_property
    def passes(self) -> dict[str, list[bool]]:
        passes = defaultdict(list)
        for trial in self.graded:
            passes[trial.task].append(trial.passed)
        return dict(passes)

    @cached_property
    def tasks(self) -> dict[str, Task]:
        return {id_: self.known.get(id_) or self._recorded(id_) for id_ in self.passes}

    @cached_property
    def keys(self) -> dict[str, Key]:
        keys = {}
        for id_, task in self.tasks.items():
            gold = [(call.name, call.arguments) for call in task.actions or ()]
            keys[id_] = task.id, fingerprint([task.scenario.text, gold])
        return keys

    @cached_property
    def rates(self) -> dict[Key, Fraction]:
        return {self.keys[id_]: Fraction(sum(trials), len(trials)) for id_, trials in self.passes.items()}

    @cached_property
    def rates_by_id(self) -> dict[str, Fraction]:
        """By the id that a task has in its run, which is how a twin or a variation names it."""
        return {id_: rate for (id_, _), rate in self.rates.items()}

    def same_agent(self, other: "AgentRun") -> bool:
        """Results are of one agent if they name the same model, or if either names none."""
        return len({self.results.model, other.results.model} - {None}) < 2

    def has_rows(self, id_: str) -> bool:
        return any(self.tasks[id_].rows.values()) or any((self.base or {}).values())

    def gold(self, id_: str) -> Gold | None:
        """The task's gold on the database that it began with, if that and the tools are known."""
        if not self.pack or not self.pack.tools or not self.has_rows(id_):
            return None
        empty: Database = {table: {} for table in self.pack.domain.tables}
        return Gold(self.pack, self.tasks[id_], merged(empty | (self.base or {}), self.tasks[id_].rows))

    def _recorded(self, id_: str) -> Task:
        recorded = self.results.tasks.get(id_, RecordedTask())
        return Task(
            id=id_,
            scenario=Scenario(task_instructions=recorded.instructions),
            actions=recorded.actions,
            statements=recorded.statements,
            rows=recorded.rows or {},
        )
