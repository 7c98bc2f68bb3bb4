"""What agents' failures point at: the clauses and the tools to test more."""

from collections import defaultdict
from fractions import Fraction

from clausewalk.formats.results.record import Trial
from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.pack import Pack
from clausewalk.quality.scoring.agent import score_agent
from clausewalk.quality.scoring.agent_run import AgentRun
from clausewalk.task.record import Task


class Failures:
    """Each conversation has one vote for each clause that it broke or tried to break.

    One that failed with no breach shares a vote among the clauses that its task violates.
    """

    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        self._clauses: dict[ClauseId, Fraction] = defaultdict(Fraction)
        self.tools: dict[str, int] = defaultdict(int)

    def add(self, agent_run: AgentRun) -> int:
        """Count an agent's failures, and return how many of them lacked the rows to be replayed on."""
        score = score_agent(agent_run)
        breaches = score.breaches or ()
        for *_, clause in {(each.task, each.trial, each.clause) for each in breaches}:
            self._clauses[clause] += 1
        for lapse in (*(score.undone or ()), *(score.extra or ())):
            if lapse.tool:
                self.tools[lapse.tool] += 1
        explained = {(each.task, each.trial) for each in breaches if not each.rejected}
        unreplayed = 0
        for trial in agent_run.graded:
            if trial.passed or (trial.task, trial.trial) in explained:
                continue
            task = agent_run.tasks[trial.task]
            for clause in task.violations:
                self._clauses[clause] += Fraction(1, len(task.violations))
            if self._pack.tools and trial.conversation.turns and not agent_run.has_rows(trial.task):
                unreplayed += 1
                for name in _unlike_gold(trial, task):
                    self.tools[name] += 1
        return unreplayed

    def focus(self) -> dict[ClauseId, float]:
        """The votes or, if no clause got one, the clauses about the writes that went wrong."""
        pack = self._pack
        if votes := {id_: float(count) for id_, count in self._clauses.items() if id_ in pack.clause}:
            return votes
        wrong = {name: n for name, n in self.tools.items() if name in pack.tools and pack.tools[name].writes}
        shares = {
            clause.id: sum(wrong.get(name, 0) for name in clause.tools) / len(clause.tools)
            for clause in pack.clauses
            if clause.tools
        }
        return {id_: share for id_, share in shares.items() if share}


def _unlike_gold(trial: Trial, task: Task) -> set[str]:
    made = [(each.name, each.arguments) for each in trial.conversation.attempts if each.error is None]
    due = [(call.name, call.arguments) for call in task.actions or ()]
    return {call[0] for call in (*made, *due) if (call in made) != (call in due)}
