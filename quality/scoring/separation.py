"""Which tasks tell agents apart, and whether what the gate measured of a task foretells that."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from clausewalk.policies.core.pack import Pack
from clausewalk.quality.scoring.agent_run import AgentRun, Key
from clausewalk.quality.scoring.scores import Predictor, Separation
from clausewalk.quality.statistics import kendall
from clausewalk.task.record import Task

_RANK = {"easy": 0, "medium": 1, "hard": 2}
# A rank correlation of fewer points has no p-value.
FEWEST_TASKS = 3


def separation(agent_runs: Sequence[AgentRun]) -> list[Separation]:
    """One for each group of two or more agents with tasks in common."""
    groups: list[tuple[list[AgentRun], set[Key]]] = []
    for agent_run in agent_runs:
        for members, shared in groups:
            if not shared.isdisjoint(agent_run.rates):
                members.append(agent_run)
                shared.intersection_update(agent_run.rates)
                break
        else:
            groups.append(([agent_run], set(agent_run.rates)))
    return [_separate(members, shared) for members, shared in groups if len(members) > 1]


def _separate(members: list[AgentRun], shared: set[Key]) -> Separation:
    lead = members[0]
    tasks = {key: lead.tasks[id_] for id_, key in lead.keys.items() if key in shared}
    rates = {task.id: [float(member.rates[key]) for member in members] for key, task in tasks.items()}
    spreads = {id_: round(max(each) - min(each), 9) for id_, each in rates.items()}
    points: dict[str, list[tuple[float, float, float]]] = {}
    for task in tasks.values():
        for measure, value in _measures(task, lead.pack):
            if value is not None:
                points.setdefault(measure, []).append((value, spreads[task.id], fmean(rates[task.id])))
    return Separation(
        agents=[member.name for member in members],
        separating={id_: rates[id_] for id_ in sorted(rates, key=lambda id_: -spreads[id_]) if spreads[id_]},
        all_pass=[id_ for id_, each in rates.items() if min(each) == 1],
        all_fail=[id_ for id_, each in rates.items() if max(each) == 0],
        tied=[id_ for id_, each in rates.items() if not spreads[id_] and 0 < each[0] < 1],
        predictors=[_predictor(measure, each) for measure, each in points.items()],
    )


def _measures(task: Task, pack: Pack | None) -> Iterator[tuple[str, float | None]]:
    if task.assurance:
        yield "violations", len(task.violations)
    if task.assurance and pack:
        shows = [pack.clause[clause].shows for clause in task.violations if clause in pack.clause]
        yield "db violations", shows.count("db")
    if pack and pack.tools and task.actions is not None:
        yield "writes", sum(map(pack.writes, task.actions))
    yield "difficulty", _RANK.get(task.difficulty or "")
    if task.alignment:
        yield "description alignment", task.alignment.description
        yield "policy alignment", task.alignment.policy


def _predictor(measure: str, points: list[tuple[float, float, float]]) -> Predictor:
    values, spreads, means = zip(*points, strict=True)
    found = Predictor(measure=measure, tasks=len(points))
    if len(points) >= FEWEST_TASKS:
        found.spread, found.spread_p = kendall(values, spreads) or (None, None)
        found.pass_rate, found.pass_rate_p = kendall(values, means) or (None, None)
    return found
