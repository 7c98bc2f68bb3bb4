"""One agent's row: its pass rates, its costs, and what went wrong."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import groupby
from statistics import fmean, stdev

from clausewalk.formats.results.messages import Attempt
from clausewalk.formats.results.record import CONDITIONS, NOT_THE_AGENTS, Trial, fingerprint
from clausewalk.plumbing.errors import PackError
from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.tool import ToolError
from clausewalk.quality.scoring import statistics
from clausewalk.quality.scoring.agent_run import AgentRun
from clausewalk.quality.scoring.diagnosis import Diagnosis, diagnose
from clausewalk.quality.scoring.flows import task_flows, tool_flows
from clausewalk.quality.scoring.scores import LEFT_EARLY, AgentScore, Broken, Rate
from clausewalk.task.record import Task

# How the harnesses answer a call to no tool, or one that does not fit the tool's signature.
_MALFORMED = re.compile(
    r"^Unknown action|Tool '.*' not found|unexpected keyword argument"
    r"|missing \d+ required|validation errors? for"
)
_DIFFICULTIES = ("easy", "medium", "hard")

Diagnosed = list[tuple[Trial, Diagnosis]]


def score_agent(agent_run: AgentRun, tick: Callable[[], None] | None = None) -> AgentScore:
    """k runs up to the fewest graded trials of any task, as in the harness. `tick` follows each replay."""
    trials, graded, pack = agent_run.results.trials, agent_run.graded, agent_run.pack
    tasks = list(agent_run.passes.values())
    ks = range(1, min(map(len, tasks), default=0) + 1)
    by_trial = defaultdict(list)
    for trial in graded:
        by_trial[trial.trial].append(trial.passed)
    trial_rates = [fmean(passes) for passes in by_trial.values()]
    costs = [trial.cost for trial in graded if trial.cost is not None]
    attempts = [attempt for trial in graded for attempt in trial.conversation.attempts]
    diagnosed, errors = _diagnose(agent_run, tick)
    breaches = _breaches(agent_run, diagnosed) if diagnosed and pack and pack.domain.rules else None
    broken_in = Counter(clause for *_, clause in {(b.task, b.trial, b.clause) for b in breaches or ()})
    most_first = sorted(broken_in.items(), key=lambda item: (-item[1], item[0]))
    lapses = [lapse for _, diagnosis in diagnosed for lapse in diagnosis.lapses]
    causes = Counter(_cause(trial, diagnosis) for trial, diagnosis in diagnosed if not trial.passed)
    left_early = {(trial.task, trial.trial) for trial, diagnosis in diagnosed if diagnosis.left_early}
    flows = tool_flows(pack) if pack else {}
    difficulties = _rates(agent_run, lambda task: [task.difficulty] if task.difficulty else [])
    return AgentScore(
        name=agent_run.name,
        model=agent_run.results.model,
        source=str(agent_run.results.path),
        tasks=len(tasks),
        conversations=len(trials),
        cut_off=sum(trial.ending == "cut off" for trial in trials),
        agent_errors=sum(trial.ending == "agent error" for trial in trials),
        crashed=len(trials) - len(graded),
        crashes=Counter(trial.ending for trial in trials if trial.ending in NOT_THE_AGENTS),
        left_early=len(left_early),
        endings=Counter(trial.reason for trial in trials if trial.ending != "finished"),
        pass_hat_k={k: statistics.pass_hat(tasks, k) for k in ks},
        pass_at_k={k: statistics.pass_at(tasks, k) for k in ks},
        strict=None if breaches is None else _strict(graded, diagnosed),
        pass_with_crashes=_pass_rate((t.task, t.passed and t.ending not in NOT_THE_AGENTS) for t in trials),
        pass_without_early_leaves=_pass_rate(
            (trial.task, trial.passed) for trial in graded if (trial.task, trial.trial) not in left_early
        ),
        mean=fmean(trial_rates) if trial_rates else None,
        deviation=stdev(trial_rates) if len(trial_rates) > 1 else None,
        interval=statistics.interval(tasks) if tasks else None,
        # The harness writes a cost of 0 for a model whose price it does not know.
        cost_per_task=fmean(costs) if any(costs) else None,
        p95_seconds=statistics.p95([each.seconds for each in graded if each.seconds is not None]),
        p95_reply_seconds=statistics.p95([s for each in graded for s in each.conversation.reply_seconds]),
        tool_calls=len(attempts),
        well_formed=fmean(_well_formed(attempt, pack) for attempt in attempts) if attempts else None,
        conditions=_conditions(agent_run),
        replayed=len(diagnosed),
        replayed_calls=sum(len(trial.conversation.attempts) for trial, _ in diagnosed),
        diverged=sum(diagnosis.diverged for _, diagnosis in diagnosed),
        replay_errors=errors,
        breaches=breaches,
        breaches_by_clause=None if breaches is None else dict(most_first),
        undone=[lapse for lapse in lapses if lapse.kind not in ("extra", "listed")] if diagnosed else None,
        extra=[lapse for lapse in lapses if lapse.kind == "extra"] if diagnosed else None,
        listed=[lapse for lapse in lapses if lapse.kind == "listed"] if diagnosed else None,
        failures=dict(causes.most_common()) if diagnosed else None,
        by_clause=_rates(agent_run, lambda task: task.violations),
        by_flow=_rates(agent_run, lambda task: task_flows(task, pack, flows) if pack else ()),
        by_difficulty={name: difficulties[name] for name in _DIFFICULTIES if name in difficulties},
    )


def _pass_rate(outcomes: Iterable[tuple[str, bool]]) -> float | None:
    """Pass^1, from a task's id and whether it passed, for each conversation."""
    tasks = defaultdict(list)
    for id_, passed in outcomes:
        tasks[id_].append(passed)
    return statistics.pass_hat(list(tasks.values()), 1) if tasks else None


def _strict(graded: list[Trial], diagnosed: Diagnosed) -> float | None:
    """Not measured unless every pass was replayed."""
    clean = {(t.task, t.trial): each.grade.faultless for t, each in diagnosed}
    if any(trial.passed and (trial.task, trial.trial) not in clean for trial in graded):
        return None
    return _pass_rate((trial.task, trial.passed and clean[trial.task, trial.trial]) for trial in graded)


def _conditions(agent_run: AgentRun) -> dict[str, str | None]:
    trials = agent_run.results.trials
    found = agent_run.results.conditions | {
        "tasks": f"{len(agent_run.rates)}, set {fingerprint(sorted(agent_run.rates))}",
        "trials": str(max(Counter(trial.task for trial in trials).values(), default=0)),
    }
    return {name: found.get(name) or None for name in CONDITIONS}


def _well_formed(attempt: Attempt, pack: Pack | None) -> bool:
    """A tool that the pack lacks may be the harness's own, so only the harness can say that it is none."""
    if attempt.arguments is None or not attempt.name or _MALFORMED.search(attempt.error or ""):
        return False
    if pack and attempt.name in pack.tools:
        try:
            pack.tools[attempt.name].parse(attempt.arguments)
        except ToolError:
            return False
    return True


def _diagnose(agent_run: AgentRun, tick: Callable[[], None] | None) -> tuple[Diagnosed, list[str]]:
    """Agents make calls that nobody foresaw. One that crashes the pack costs only its conversation."""
    diagnosed: Diagnosed = []
    errors = []
    for id_, trials in groupby(agent_run.transcribed, key=lambda trial: trial.task):
        if not (agent_run.pack and agent_run.pack.tools and agent_run.has_rows(id_)):
            continue
        gold = None
        for trial in trials:
            try:
                gold = gold or agent_run.gold(id_)
                assert gold
                diagnosed.append((trial, diagnose(gold, trial, by_harness=agent_run.results.rewarded)))
            except PackError as error:
                errors.append(f"task {id_}, trial {trial.trial}: {error}")
            if tick:
                tick()
    return diagnosed, errors


def _breaches(agent_run: AgentRun, diagnosed: Diagnosed) -> list[Broken]:
    """A clause is listed once for a call, however often the agent repeated it."""
    suspicion = _suspicion(agent_run, diagnosed)
    found: dict[tuple[str, int, ClauseId, str], Broken] = {}
    for trial, diagnosis in diagnosed:
        for offence in diagnosis.offences:
            readings, call = offence.judgement.readings, offence.call
            likeliest = max(readings, key=lambda clauses: min(suspicion[clause] for clause in clauses))
            for clause in likeliest:
                found[trial.task, trial.trial, clause, fingerprint([call.name, call.arguments])] = Broken(
                    task=trial.task,
                    trial=trial.trial,
                    clause=clause,
                    tool=call.name,
                    arguments=call.arguments,
                    rejected=offence.rejected,
                    claims="recorded" if offence.judgement.recorded else "unknown",
                    alternatives=sorted({each for reading in readings for each in reading} - {*likeliest}),
                    in_gold=clause in diagnosis.gold_breaks,
                    message=offence.message,
                )
    return list(found.values())


def _suspicion(agent_run: AgentRun, diagnosed: Diagnosed) -> dict[ClauseId, float]:
    """For each clause, the share of the conversations that put it at stake in which it may have been broken.

    A customer can press for the same call with one story and then another, and the call does not show
    which the agent fell for. How it fares with each story elsewhere does.
    """
    at_stake: Counter[ClauseId] = Counter()
    suspected: Counter[ClauseId] = Counter()
    for trial, diagnosis in diagnosed:
        clauses = {c for each in diagnosis.offences for reading in each.judgement.readings for c in reading}
        suspected.update(clauses)
        at_stake.update(clauses.union(agent_run.tasks[trial.task].violations))
    # One more conversation in which it held keeps a clause met once from outranking one met often.
    return {clause: count / (at_stake[clause] + 1) for clause, count in suspected.items()}


def _cause(trial: Trial, diagnosis: Diagnosis) -> str:
    kinds = {lapse.kind for lapse in diagnosis.lapses}
    # What the gold breaks too cannot be why the conversation failed.
    readings = (one for each in diagnosis.offences if not each.rejected for one in each.judgement.readings)
    causes = {
        "cut off": trial.ending == "cut off",
        "ended in its own error": trial.ending == "agent error",
        LEFT_EARLY: diagnosis.left_early,
        "broke a clause": any(not diagnosis.gold_breaks.issuperset(clauses) for clauses in readings),
        "left work undone": "missing" in kinds,
        "did work differently": "different" in kinds,
        "did work not asked for": "extra" in kinds,
        "left a figure unsaid": "unsaid" in kinds,
        "failed an assertion": trial.failed_assertion,
        "left out a gold call that breaks a clause": bool(diagnosis.gold_breaks),
    }
    return next((cause for cause, holds in causes.items() if holds), "unexplained")


def _rates(agent_run: AgentRun, groups_of: Callable[[Task], Iterable[str]]) -> dict[str, Rate]:
    """Pass^1 in each group of tasks, the worst first."""
    groups = defaultdict(list)
    for id_, trials in agent_run.passes.items():
        for group in groups_of(agent_run.tasks[id_]):
            groups[group].append(fmean(trials))
    rates = {group: Rate(tasks=len(each), pass_rate=fmean(each)) for group, each in groups.items()}
    return dict(sorted(rates.items(), key=lambda item: (item[1].pass_rate, item[0])))
