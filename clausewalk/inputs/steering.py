"""Steering generation by what agents failed, or by what real customers ask for."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from clausewalk.formats.results.files import LOG_SUFFIXES, read_calls, results_files
from clausewalk.generator.manifest import Steering
from clausewalk.generator.store import Store
from clausewalk.inputs.agent_runs import KnownTasks, open_agent_runs
from clausewalk.plumbing.errors import InputError, notices
from clausewalk.policies.core.pack import Pack
from clausewalk.quality.scoring.failures import Failures
from clausewalk.quality.scoring.flows import tool_flows

# What nobody asked for or failed keeps this much of the greatest weight, so that it still turns up.
FLOOR = 0.02
# The walk evens out its clauses, and most tasks span several flows. Both blunt a weight, so the shares of the
# traffic are raised to these powers, with which the mix of 200 tasks came near to that of three unlike logs.
CLAUSE_POWER, TOOL_POWER = 6, 2
LEAST_FAVOUR = 1e-4


def failure_focus(store: Store, pack: Pack, results: Sequence[Path]) -> Steering:
    """Aim at the clauses that agents broke, and at the work that they got wrong.

    The results may be of other tasks in the same domain. If those carry no rows, a db.json beside them does.
    """
    failures = Failures(pack)
    for agent_run in open_agent_runs(results, [KnownTasks(store.path, store.all_tasks, pack)]):
        if agent_run.pack is None or agent_run.pack.name != pack.name:
            raise InputError(
                f"{agent_run.results.path}: these are not results on the {pack.name} domain of {store.path}. "
                "Check --from."
            )
        if unreplayed := failures.add(agent_run):
            notices.warning(
                "%s: %s failed conversations cannot be replayed without their database, so only the tools "
                "that they called are a guide. Put that database beside the results, as db.json.",
                agent_run.results.path,
                unreplayed,
            )
    if not (focus := failures.focus()):
        raise InputError(
            f"{', '.join(map(str, results))}: no failure there points at a clause, so there is nothing to "
            "aim at. For more tasks use gen fill --k, or generate with --difficulty hard."
        )
    return Steering(focus=_scaled(focus, floor=0), tools=_tool_weights(pack, failures.tools))


def traffic_mix(pack: Pack, results: Sequence[Path]) -> Steering:
    """Follow the mix of flows in conversations. Only counts of the pack's own tool names leave the files."""
    flow_of = tool_flows(pack)
    tools: Counter[str] = Counter()
    flows: Counter[str] = Counter()
    # A conversation counts once for a tool or a flow, however often the agent retried.
    for names in _tool_names(results):
        tools.update(names & flow_of.keys())
        flows.update({flow_of[name] for name in names & flow_of.keys()})
    if not flows:
        known = f"such as {min(flow_of)}" if flow_of else "and its clauses name none"
        raise InputError(
            f"{', '.join(map(str, results))}: no conversation calls a writing tool of the {pack.name} "
            f"domain, {known}. Give --like conversations with tool calls in this domain."
        )
    sizes = Counter(clause.flow for clause in pack.clauses)
    per_clause = {flow: flows[flow] / sizes[flow] for flow in flow_of.values()}
    # Tool calls say nothing of the clauses on conduct, which keep the place of an average clause.
    usual = flows.total() / sum(sizes[flow] for flow in per_clause)
    favour = {clause.id: per_clause.get(clause.flow, usual) ** CLAUSE_POWER for clause in pack.clauses}
    return Steering(
        favour=_scaled(favour, LEAST_FAVOUR),
        tools=_tool_weights(pack, {name: count**TOOL_POWER for name, count in tools.items()}),
    )


def _tool_names(paths: Sequence[Path]) -> Iterator[set[str]]:
    for file in results_files(paths, LOG_SUFFIXES):
        for attempts in read_calls(file):
            yield {attempt.name for attempt in attempts}


def _tool_weights(pack: Pack, counts: Mapping[str, float]) -> dict[str, float]:
    weights = {name: counts.get(name, 0) for name, tool in pack.tools.items() if tool.writes}
    return _scaled(weights, FLOOR) if any(weights.values()) else {}


def _scaled(weights: Mapping[str, float], floor: float) -> dict[str, float]:
    """Sorted and rounded, because they go into the manifest, and the same files must give the same bytes."""
    greatest = max(weights.values())
    return {name: float(f"{max(weights[name] / greatest, floor):.4g}") for name in sorted(weights)}
