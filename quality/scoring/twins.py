"""An agent on tasks and on their twins. One that goes by the customer's words passes only one of a pair."""

from collections.abc import Sequence
from itertools import product
from statistics import fmean

from clausewalk.quality.scoring.agent_run import AgentRun
from clausewalk.quality.scoring.scores import TwinPairs


def twin_pairs(agent_runs: Sequence[AgentRun]) -> list[TwinPairs]:
    """A task and its twin may be in one results file, or in two of one agent."""
    found = []
    for source, twins in product(agent_runs, repeat=2):
        if source.same_agent(twins) and (rates := paired_rates(source, twins)):
            found.append(
                TwinPairs(
                    first=source.name,
                    second=twins.name,
                    pairs=len(rates),
                    both=fmean(one * other for one, other in rates),
                    only_task=fmean(one * (1 - other) for one, other in rates),
                    only_twin=fmean((1 - one) * other for one, other in rates),
                    neither=fmean((1 - one) * (1 - other) for one, other in rates),
                )
            )
    return found


def paired_rates(source: AgentRun, twins: AgentRun) -> list[tuple[float, float]]:
    """For each twin whose task was run too, the pass rates of the task and of the twin."""
    rates = source.rates_by_id
    return [
        (float(rates[task.twin_of]), float(twins.rates_by_id[task.id]))
        for task in twins.tasks.values()
        if task.twin_of in rates
    ]
