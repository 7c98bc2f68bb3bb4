"""Whether a build may go on: a least pass rate, and no regression from a baseline."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from statistics import fmean

from clausewalk.plumbing.errors import InputError
from clausewalk.policies.core.clause import ClauseId
from clausewalk.quality.scoring import statistics
from clausewalk.quality.scoring.agent_run import AgentRun, Key
from clausewalk.quality.scoring.comparison import Scored
from clausewalk.quality.scoring.scores import Change, Regression, Thresholds

# On fewer tasks, the paired test would call even a fall from 1 to 0 noise, so there any fall counts.
FEWEST_TESTED = 8
# So that 7 of 10 meets 0.7, whatever the rounding of a mean.
_ROUNDING = 1e-9


def check_min_pass(min_pass: float | None) -> None:
    if min_pass is not None and not 0 <= min_pass <= 1:
        raise InputError(f"--min-pass is a share from 0 to 1, such as 0.8, not {min_pass:g}.")


def thresholds(scored: Sequence[Scored], min_pass: float | None, baseline: Scored | None) -> Thresholds:
    """Every agent but the baseline must meet both."""
    if baseline and baseline[1].mostly_crashed:
        raise InputError(f"{baseline[1].source}: the baseline mostly crashed. Run it again, or give another.")
    failures, regressions = [], []
    for agent_run, agent in scored:
        if agent.mostly_crashed:
            failures.append(f"{agent.name}: {agent.crashed} of {agent.conversations} conversations crashed.")
            continue
        if min_pass is not None and agent.pass_hat_k[1] < min_pass - _ROUNDING:
            failures.append(f"{agent.name}: pass^1 is {agent.pass_hat_k[1]:.3f}, below {min_pass:g}.")
        if baseline and (regression := _regression((agent_run, agent), baseline)):
            regressions.append(regression)
            failures.append(
                f"{agent.name}: worse than {baseline[1].name}. On the tasks that both ran, pass^1 fell from "
                f"{regression.pass_rate.before:.3f} to {regression.pass_rate.after:.3f}."
            )
    return Thresholds(
        passed=not failures,
        min_pass=min_pass,
        baseline=baseline[1].name if baseline else None,
        failures=failures,
        regressions=regressions,
    )


def _regression(new: Scored, baseline: Scored) -> Regression | None:
    before, after = baseline[0].rates, new[0].rates
    shared = [key for key in after if key in before]
    if not shared:
        raise InputError(
            f"{baseline[1].source} has no task in common with {new[1].source}. Give one on the same run."
        )
    differences = [after[key] - before[key] for key in shared]
    p = statistics.paired_p(differences)
    if sum(differences) >= 0 or (p >= statistics.PAIR_LEVEL and len(shared) >= FEWEST_TESTED):
        return None
    worse = sorted((key for key in shared if after[key] < before[key]), key=lambda k: after[k] - before[k])
    broken_before, broken_after = _broken(baseline, set(shared)), _broken(new, set(shared))
    more_broken = {
        clause: Change(before=broken_before.get(clause, 0), after=share)
        for clause, share in broken_after.items()
        if share > broken_before.get(clause, 0)
    }
    lower = {
        clause: change
        for clause, keys in _tasks_by_clause(new[0], set(shared)).items()
        if (change := _change(keys, before, after)).after < change.before
    }
    return Regression(
        agent=new[1].name,
        pass_rate=_change(shared, before, after),
        p=p,
        tasks={key[0]: _change([key], before, after) for key in worse},
        clauses=dict(sorted(lower.items(), key=lambda item: item[1].after - item[1].before)),
        breaches=dict(sorted(more_broken.items(), key=lambda item: item[1].before - item[1].after)),
    )


def _change(keys: Collection[Key], before: dict[Key, Fraction], after: dict[Key, Fraction]) -> Change:
    return Change(before=fmean(before[key] for key in keys), after=fmean(after[key] for key in keys))


def _tasks_by_clause(agent_run: AgentRun, shared: set[Key]) -> dict[ClauseId, list[Key]]:
    groups = defaultdict(list)
    for id_ in _ids(agent_run, shared):
        for clause in agent_run.tasks[id_].violations:
            groups[clause].append(agent_run.keys[id_])
    return groups


def _broken(scored: Scored, shared: set[Key]) -> dict[ClauseId, float]:
    """For each clause, the share of the conversations on these tasks that broke it or tried to."""
    agent_run, agent = scored
    ids = set(_ids(agent_run, shared))
    found = {(each.task, each.trial, each.clause) for each in agent.breaches or () if each.task in ids}
    conversations = sum(len(agent_run.passes[id_]) for id_ in ids)
    counts = Counter(clause for *_, clause in sorted(found))
    return {clause: count / conversations for clause, count in counts.items()}


def _ids(agent_run: AgentRun, shared: set[Key]) -> Iterator[str]:
    return (id_ for id_, key in agent_run.keys.items() if key in shared)
