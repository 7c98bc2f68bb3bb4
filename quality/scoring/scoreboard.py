"""All the agents' scores, side by side."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path

from clausewalk.quality.scoring.agent import score_agent
from clausewalk.quality.scoring.agent_run import AgentRun
from clausewalk.quality.scoring.comparison import compare, unlike_conditions, variations
from clausewalk.quality.scoring.scores import AgentScore, Scores
from clausewalk.quality.scoring.separation import separation
from clausewalk.quality.scoring.thresholds import thresholds
from clausewalk.quality.scoring.twins import twin_pairs


def scoreboard(
    agent_runs: Sequence[AgentRun],
    given: Sequence[Path] = (),
    progress: Callable[[int, int], None] | None = None,
    *,
    min_pass: float | None = None,
    baseline: AgentRun | None = None,
) -> Scores:
    """`given` are the runs that the user said the agents ran on. The `baseline` is one of `agent_runs`."""
    where = " or ".join(map(str, given))
    unknown = [each.name for each in agent_runs if given and not each.known]
    done, total = count(1), sum(len(agent_run.transcribed) for agent_run in agent_runs)
    tick = (lambda: progress(next(done), total)) if progress else None
    scored = [(agent_run, score_agent(agent_run, tick)) for agent_run in agent_runs]
    agents = {agent.name: agent for _, agent in scored}
    comparisons, drops = compare(scored), variations(scored)
    ranked = sorted(
        (agent for agent in agents.values() if agent.tasks), key=lambda agent: -agent.pass_hat_k[1]
    )
    judged = [each for each in scored if each[0] is not baseline]
    standard = next((each for each in scored if each[0] is baseline), None)
    return Scores(
        agents=list(agents.values()),
        ranking=[agent.name for agent in ranked],
        comparisons=comparisons,
        variations=drops,
        twins=twin_pairs(agent_runs),
        thresholds=thresholds(judged, min_pass, standard) if min_pass is not None or standard else None,
        separation=separation(agent_runs),
        quotes={
            clause.id: clause.text
            for agent_run, agent in scored
            for clause in (agent_run.pack.clauses if agent_run.pack else ())
            if clause.id in agent.by_clause or clause.id in (agent.breaches_by_clause or ())
        },
        warnings=[
            *(f"{name}: none of its tasks is in {where}. Check --run." for name in unknown),
            *unlike_conditions([*comparisons, *drops], agents),
            *(f"{agent.name}: {gap}" for agent_run, agent in scored for gap in _gaps(agent_run, agent)),
        ],
    )


def _endings(agent_run: AgentRun, agent: AgentScore) -> Iterator[str]:
    if agent.crashed:
        causes = ", ".join(f"{cause} {count}" for cause, count in agent.crashes.items())
        errors = (t.error for t in agent_run.results.trials if t.error and t.ending in agent.crashes)
        first = next((f" The first error: {error.rstrip('.')}." for error in errors), "")
        yield (
            f"{agent.crashed} of {agent.conversations} conversations crashed, and count in no figure "
            f"({causes.replace('crashed', 'unknown cause')}). With them as failures, pass^1 is "
            f"{agent.pass_with_crashes:.3f}.{first}"
        )
    if agent.agent_errors:
        own = (t.error for t in agent_run.results.trials if t.error and t.ending == "agent error")
        first = next((f" The first: {error.rstrip('.')}." for error in own), "")
        yield f"{agent.agent_errors} conversations ended in its own error, and count as failures.{first}"
    if agent.left_early:
        rate = agent.pass_without_early_leaves
        yield (
            f"in {agent.left_early} failed conversations the customer ended the chat in the message that "
            "gave the yes, so the agent had no turn to write. Without them, pass^1 is "
            f"{'unknown' if rate is None else f'{rate:.3f}'}."
        )


def _gaps(agent_run: AgentRun, agent: AgentScore) -> Iterator[str]:
    """What was not measured, or not well, and what would mend that."""
    graded, pack = len(agent_run.transcribed), agent_run.pack
    if agent_run.withdrawn:
        yield f"{agent_run.withdrawn} tasks have since been rejected or set aside, and count in no figure."
    yield from _endings(agent_run, agent)
    if silent := sum(not t.conversation.turns and t.ending != "agent error" for t in agent_run.graded):
        yield f"{silent} conversations were saved with no turn of the agent, so only their rewards count."
    if unread := [trial.conversation.unread for trial in agent_run.graded if trial.conversation.unread]:
        yield (
            f"breaches are not measured in {len(unread)} conversations, whose tool calls stand in the "
            f"agent's text as {unread[0]}, and are not read."
        )
    if not graded:
        return
    if pack is None:
        yield "breaches are not measured. Give --run RUN, or --domain with --db."
    elif not pack.domain.rules:
        yield f"breaches are not measured, since the {pack.name} pack has no rules."
    elif rowless := graded - agent.replayed - len(agent.replay_errors):
        share = f" in {rowless} of {graded} conversations" if rowless < graded else ""
        yield f"breaches are not measured{share}: the results hold no rows. Give --run RUN or --db FILE."
    if agent.breaches is not None and (caseless := sum(not task.case for task in agent_run.tasks.values())):
        yield (
            f"for {caseless} of {agent.tasks} tasks no run records what the customer claimed, so only "
            "breaches that no claim excuses are listed."
        )
    if agent.replay_errors:
        yield (
            f"{len(agent.replay_errors)} conversations could not be replayed, so their breaches are not "
            f"measured. The first is {agent.replay_errors[0]}"
        )
    if agent.diverged:
        yield (
            f"in {agent.diverged} of {agent.replayed} conversations a write fared otherwise in the replay "
            "than in the harness. Check that the database and the domain are those that the agent ran on."
        )
