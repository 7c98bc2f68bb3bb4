"""Rewards for conversations that no harness has graded."""

from dataclasses import replace

from clausewalk.formats.results.record import Trial
from clausewalk.plumbing.errors import InputError
from clausewalk.quality.episode.grade import grade
from clausewalk.quality.scoring.agent_run import AgentRun
from clausewalk.quality.scoring.diagnosis import replayed


def with_rewards(agent_run: AgentRun) -> AgentRun:
    """The same run, with each trial passed or failed as τ²-bench would have it."""
    results = agent_run.results
    if results.rewarded:
        return agent_run
    trials = [replace(trial, passed=_passes(agent_run, trial)) for trial in results.trials]
    return replace(agent_run, results=replace(results, trials=trials))


def _passes(agent_run: AgentRun, trial: Trial) -> bool:
    where = f'{agent_run.results.path}: the task "{trial.task}"'
    if trial.task not in agent_run.known:
        raise InputError(f"{where} is in no run that was given. Give its run with --run, and its whole id.")
    gold = agent_run.gold(trial.task)
    if gold is None or gold.task.actions is None:
        raise InputError(
            f"{where} has no tools, rows or gold actions to grade a log by. Run it with run_tau2.py."
        )
    if form := trial.conversation.unread:
        raise InputError(f'{where} has tool calls written as {form}. Save them under "tool_calls".')
    return grade(gold, replayed(gold, trial.conversation, by_harness=False)).reward == 1
