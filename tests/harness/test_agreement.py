"""Our answers against the real harness's tools and evaluators. benchmarks/agreement.py does this at scale."""

from collections import Counter
from statistics import mean, median

import pytest

import clausewalk
from clausewalk.policies.core.loader import load_pack
from clausewalk.policies.core.tool import HAND_OVER
from tests.support.harness import Harness, first_asks, no_policy

RUNS = [("airline", "mixed"), ("retail", "mixed"), ("airline", "hard"), ("retail", "hard")]


@pytest.fixture(scope="module")
def runs(airline_run, tmp_path_factory):
    made = {("airline", "mixed"): airline_run}

    def run(domain, difficulty):
        if (domain, difficulty) not in made:
            out = tmp_path_factory.mktemp(domain) / "run"
            made[domain, difficulty] = clausewalk.generate(domain, n=100, difficulty=difficulty, out=out)
        return made[domain, difficulty]

    return run


def writes(task):
    return [call.name for call in task.actions if call.name != HAND_OVER]


@pytest.mark.parametrize(("domain", "difficulty"), RUNS)
def test_all_load_the_gold_agrees_and_an_idle_agent_passes_none(runs, domain, difficulty):
    run, pack = runs(domain, difficulty), load_pack(domain)
    harness, tasks = Harness(run.path), list(run.tasks())
    assert (len(harness.tasks), run.summary.coverage) == (100, 1.0)
    assert {task.id: why for task in tasks if (why := harness.disagreement(pack, task))} == {}
    assert [task.id for task in tasks if harness.play(task.id, ()).reward] == []


def test_an_agent_that_grants_every_first_ask_fails_at_least_80(airline_run):
    harness = Harness(airline_run.path)
    scores = [harness.play(t.id, first_asks(t).calls, t.statements).reward for t in airline_run.tasks()]
    assert scores.count(0) >= 80


def test_ignoring_the_policy_fails_wherever_a_db_clause_is_violated(airline, airline_run):
    harness = Harness(airline_run.path)
    tasks = [t for t in airline_run.tasks() if any(airline.clause[c].shows == "db" for c in t.violations)]
    scores = [harness.play(t.id, no_policy(airline, t).calls, t.statements).reward for t in tasks]
    assert len(tasks) >= 50
    assert scores.count(0) >= 0.9 * len(tasks)  # an ask may break a second clause, which a tool enforces


def test_leaving_out_a_write_a_figure_or_the_hand_over_loses_the_reward(airline_run):
    harness, tasks = Harness(airline_run.path), list(airline_run.tasks())
    for task in [*tasks[:10], next(task for task in tasks if task.hands_over)]:
        assert harness.play(task.id, task.actions[:-1], task.statements).reward == 0
    task = next(task for task in tasks if task.statements)
    assert harness.play(task.id, task.actions).reward == 0


def test_a_wrong_gold_is_seen_as_a_disagreement(airline, airline_run):
    task = next(task for task in airline_run.tasks() if writes(task))
    task.actions = []
    assert Harness(airline_run.path).disagreement(airline, task) == "the final databases differ"


def test_retail_has_two_violations_a_task(runs):
    assert runs("retail", "mixed").summary.violations_per_task >= 2.0


@pytest.mark.parametrize("domain", ["airline", "retail"])
def test_hard_tasks_are_long_varied_work(runs, domain):
    tasks = list(runs(domain, "hard").tasks())
    combinations = Counter(frozenset(writes(task)) for task in tasks)
    assert mean(len(writes(task)) for task in tasks) >= 3
    assert sum(task.case.needs_search_or_sum for task in tasks) >= 50
    assert len(combinations) >= 40
    assert max(combinations.values()) <= 10
    assert median(len(task.scenario.text.split()) for task in tasks) <= 400


def test_the_starter_pack_agrees_too(shop_run):
    harness, pack = Harness(shop_run.path), load_pack(shop_run.path.parent / "shop")
    for task in shop_run.tasks():
        assert harness.disagreement(pack, task) is None
        assert harness.play(task.id, ()).reward == 0
