"""Paired tests: one agent against another, and an agent on a run against itself on the run's variation."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import combinations, permutations
from statistics import fmean

from clausewalk.quality.scoring import statistics
from clausewalk.quality.scoring.agent_run import AgentRun
from clausewalk.quality.scoring.scores import AgentScore, Comparison

Scored = tuple[AgentRun, AgentScore]


def compare(scored: Sequence[Scored]) -> list[Comparison]:
    """Every pair, but for those where one ran a variation of the other's tasks."""
    pairs = []
    for one, other in combinations(scored, 2):
        ours, theirs = one[0].rates, other[0].rates
        differences = [rate - theirs[key] for key, rate in ours.items() if key in theirs]
        if differences or not (_drops(one[0], other[0]) or _drops(other[0], one[0])):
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
    """Results are of one agent if they name the same model, or if either names none."""
    pairs = [
        _paired(source[1], varied[1], drops, apart=("tasks",))
        for source, varied in permutations(scored, 2)
        if len({source[1].model, varied[1].model} - {None}) < 2 and (drops := _drops(source[0], varied[0]))
    ]
    for pair in _decided(pairs):
        if not pair.different:
            pair.verdict = "no real difference, so no sign of memorised tasks"
        elif (pair.difference or 0) < 0:
            pair.verdict = "better on the variation, so no sign of memorised tasks"
        elif pair.unlike:
            pair.verdict = "a real drop, from memorised tasks or from the other conditions"
        else:
            pair.verdict = "a real drop: a sign of memorised tasks"
    return pairs


def _drops(source: AgentRun, varied: AgentRun) -> list[Fraction]:
    originals = {task.id: source.rates[source.keys[id_]] for id_, task in source.tasks.items()}
    return [
        originals[task.varied_from] - varied.rates[varied.keys[id_]]
        for id_, task in varied.tasks.items()
        if task.varied_from in originals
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
