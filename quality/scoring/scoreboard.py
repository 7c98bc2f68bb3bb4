"""All the agents' scores, side by side."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count

from quality.scoring.agent import score_agent
from quality.scoring.comparison import compare, unlike_conditions, variations
from quality.scoring.entrant import Entrant
from quality.scoring.scores import AgentScore, Scores
from quality.scoring.separation import separation


def scoreboard(entrants: Sequence[Entrant], progress: Callable[[int, int], None] | None = None) -> Scores:
    done, total = count(1), sum(len(entrant.transcribed) for entrant in entrants)
    tick = (lambda: progress(next(done), total)) if progress else None
    scored = [(entrant, score_agent(entrant, tick)) for entrant in entrants]
    agents = {agent.name: agent for _, agent in scored}
    comparisons, drops = compare(scored), variations(scored)
    ranked = sorted(
        (agent for agent in agents.values() if agent.tasks), key=lambda agent: -agent.pass_hat_k[1]
    )
    return Scores(
        agents=list(agents.values()),
        ranking=[agent.name for agent in ranked],
        comparisons=comparisons,
        variations=drops,
        separation=separation(entrants),
        quotes={
            clause.id: clause.quote
            for entrant, agent in scored
            for clause in (entrant.pack.clauses if entrant.pack else ())
            if clause.id in agent.by_clause or clause.id in (agent.breaches_by_clause or ())
        },
        warnings=[
            *unlike_conditions([*comparisons, *drops], agents),
            *(f"{agent.name}: {gap}" for entrant, agent in scored for gap in _gaps(entrant, agent)),
        ],
    )


def _gaps(entrant: Entrant, agent: AgentScore) -> Iterator[str]:
    """What was not measured, or not well, and what would mend that."""
    graded, pack = len(entrant.transcribed), entrant.pack
    if entrant.withdrawn:
        yield f"{entrant.withdrawn} tasks have since been rejected or set aside, and count in no figure."
    if agent.crashed:
        yield f"{agent.crashed} of {agent.conversations} conversations crashed, and count in no figure."
    if silent := len(entrant.graded) - graded:
        yield f"{silent} conversations were saved with no turn of the agent, so only their rewards count."
    if not graded:
        return
    if pack is None:
        yield "breaches are not measured. Give --run RUN, or --domain with --db."
    elif not pack.domain.rules:
        yield f"breaches are not measured, since the {pack.name} pack has no rules."
    elif rowless := graded - agent.replayed - len(agent.replay_errors):
        share = f" in {rowless} of {graded} conversations" if rowless < graded else ""
        yield f"breaches are not measured{share}: the results hold no rows. Give --run RUN or --db FILE."
    if agent.breaches is not None and (caseless := sum(not task.case for task in entrant.tasks.values())):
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
