"""Paired tests: one agent against another, and an agent on a run against itself on the run's variation."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import combinations, permutations
from statistics import fmean
from typing import Any

from clausewalk.quality.scoring import statistics
from clausewalk.quality.scoring.agent_run import AgentRun
from clausewalk.quality.scoring.scores import AgentScore, Comparison
from clausewalk.quality.scoring.twins import paired_rates

Scored = tuple[AgentRun, AgentScore]


def compare(scored: Sequence[Scored]) -> list[Comparison]:
    """Every pair, but for those where one ran a variation, or the twins, of the other's tasks."""
    pairs = []
    for one, other in combinations(scored, 2):
        ours, theirs = one[0].rates, other[0].rates
        differences = [rate - theirs[key] for key, rate in ours.items() if key in theirs]
        if differences or not (_derived(one[0], other[0]) or _derived(other[0], one[0])):
            pairs.append(_paired(one[1], other[1], differences))
    for pair in _decided(pairs):
        if pair.difference is None:
            pair.verdict = "not compared: no task in common (if one ran a variation, give that with --run)"
        elif pair.different:
            pair.verdict = f"{pair.first if pair.difference > 0 else pair.second} is better"
        else:
            pair.verdict = "no real difference"
    return pairs


def variations(scored: Sequence[Scored]) -> list[Comparison]:
    """Each agent on a run against itself on that run's variation."""
    pairs = []
    for source, varied in permutations(scored, 2):
        if source[0].same_agent(varied[0]) and (drops := _drops(source[0], varied[0])):
            terms = _other_terms(source[0], varied[0])
            pairs.append(
                _paired(source[1], varied[1], drops, apart=("tasks", "prompt") if terms else ("tasks",))
            )
            pairs[-1].terms = terms
    for pair in _decided(pairs):
        if pair.terms:
            pair.verdict = _under_other_terms(pair)
        elif not pair.different:
            pair.verdict = "no real difference, so no sign of memorised tasks"
        elif (pair.difference or 0) < 0:
            pair.verdict = "better on the variation, so no sign of memorised tasks"
        elif pair.unlike:
            pair.verdict = "a real drop, from memorised tasks or from the other conditions"
        else:
            pair.verdict = "a real drop: a sign of memorised tasks"
    return pairs


def _under_other_terms(pair: Comparison) -> str:
    terms = ", ".join(f"{name}={value}" for name, value in pair.terms.items())
    if not pair.different:
        return f"no real difference under other terms ({terms})"
    if (pair.difference or 0) < 0:
        return f"better under other terms ({terms})"
    return f"a real drop under other terms ({terms}): it may follow a policy that it knows, not the one given"


def _other_terms(source: AgentRun, varied: AgentRun) -> dict[str, Any]:
    if not (source.pack and varied.pack):
        return {}
    return {name: value for name, value in varied.pack.terms.items() if source.pack.terms.get(name) != value}


def _derived(source: AgentRun, other: AgentRun) -> bool:
    return bool(_drops(source, other) or paired_rates(source, other))


def _drops(source: AgentRun, varied: AgentRun) -> list[Fraction]:
    originals = source.rates_by_id
    return [
        originals[task.varied_from] - varied.rates_by_id[task.id]
        for task in varied.tasks.values()
        if task.varied_from in originals and not task.twin_of
    ]


def _paired(
    one: AgentScore, other: AgentScore, differences: Sequence[Fraction], apart: Sequence[str] = ()
) -> Comparison:
    unlike = [name for name, value in one.conditions.items() if value != other.conditions[name]]
    pair = Comparison(first=one.name, second=other.name, tasks=len(differences))
    pair.unlike = [name for name in unlike if name not in apart]
    if differences:
        pair.difference = fmean(differences)
        pair.interval = statistics.paired_interval(differences)
        pair.p = statistics.paired_p(differences)
    return pair


def _decided(pairs: list[Comparison]) -> list[Comparison]:
    tested = [(pair, pair.p) for pair in pairs if pair.p is not None]
    for (pair, _), p in zip(tested, statistics.corrected([p for _, p in tested]), strict=True):
        pair.p, pair.different = p, p < statistics.PAIR_LEVEL
    return pairs


def unlike_conditions(pairs: Sequence[Comparison], agents: Mapping[str, AgentScore]) -> list[str]:
    """One warning for each condition that differs within any pair, with who had what."""
    holders: dict[str, dict[str, dict[str, None]]] = {}
    for pair in pairs:
        for condition in pair.unlike:
            for name in (pair.first, pair.second):
                value = agents[name].conditions[condition] or "unknown"
                holders.setdefault(condition, {}).setdefault(value, {})[name] = None
    return [
        f"The runs differ in {condition}, so their figures may not compare: "
        + "; ".join(f"{' and '.join(names)}: {value}" for value, names in values.items())
        + "."
        for condition, values in holders.items()
    ]
