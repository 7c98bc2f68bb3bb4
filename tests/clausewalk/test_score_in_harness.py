"""Scripted agents, played by the real harness. benchmarks/diagnosis.py does the same for every clause."""

import pytest

from clausewalk.api.score import score
from tests.support.scripted_agents import ignoring, run_agents

pytest.importorskip("tau2", reason="needs the test extra")
# Two that only the customer's claims tell apart, one that the call alone shows, and one due a hand-over.
CLAUSES = "cancel.24h-window", "cancel.insurance-reason", "bags.no-removal", "cancel.flown-segment"


def test_agents_that_ignore_one_clause_are_diagnosed_with_it(airline, airline_run, own_run, tmp_path):
    every = list(airline_run.tasks())
    tasks = {t.id: t for clause in CLAUSES for t in [t for t in every if clause in t.violations][:3]}
    agents = {clause: {id_: [ignoring(airline, t, clause)] for id_, t in tasks.items()} for clause in CLAUSES}
    files = run_agents(own_run, agents, tmp_path / "agents")
    for agent in score(list(files.values()), run=own_run).agents:
        assert list(agent.breaches_by_clause) == [agent.name]
        assert agent.failures == {"broke a clause": agent.breaches_by_clause[agent.name]}
        assert (agent.diverged, agent.well_formed) == (0, 1)
    (as_saved,) = score(own_run).agents
    assert as_saved.name == "played" and as_saved.p95_seconds > 0
