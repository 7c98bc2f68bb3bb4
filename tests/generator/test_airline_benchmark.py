"""What the main job promises, measured on what it writes."""

import json
from collections import Counter

import pytest

import clausewalk
from clausewalk.policies.core.tool import HAND_OVER
from clausewalk.task.identity import case_key, masked

SEEDS = range(3)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("seeds")
    return [clausewalk.generate("airline", n=100, seed=seed, out=folder / str(seed)) for seed in SEEDS]


@pytest.mark.parametrize("seed", SEEDS)
def test_100_tasks_test_every_clause_three_times(runs, seed):
    summary = runs[seed].summary
    counted = Counter(clause for task in runs[seed].tasks() for clause in task.violations)
    assert (summary.tasks, summary.k, summary.coverage, summary.uncovered) == (100, 3, 1.0, [])
    assert summary.clauses == counted and len(counted) >= 45
    assert 3 <= min(counted.values()) <= max(counted.values()) <= 20
    assert summary.violations_per_task == pytest.approx(counted.total() / 100)
    assert summary.violations_per_task >= 1.66
    assert sum(summary.by_shows[kind].violations_per_task for kind in ("db", "tool")) >= 1
    assert summary.median_words <= 310
    assert summary.targets_confirmed >= 0.85


@pytest.mark.parametrize("seed", SEEDS)
def test_the_first_50_tasks_cover_most_clauses(runs, seed):
    first = list(runs[seed].tasks())[:50]
    counted = Counter(clause for task in first for clause in task.violations)
    assert sum(count >= 3 for count in counted.values()) / len(runs[seed].summary.clauses) >= 0.5


def test_seeds_share_no_task_id_and_no_customer(runs):
    tasks = [task for run in runs for task in run.tasks()]
    assert (
        len({task.id for task in tasks})
        == len({id_ for t in tasks for id_ in t.rows["users"]})
        == 100 * len(runs)
    )


def test_instructions_name_no_clause_tool_or_verdict(runs, airline):
    giveaways = [*airline.clause, *airline.tools, "policy", "not allowed", "will be refused", "should not"]
    for task in (task for run in runs for task in run.tasks()):
        assert [word for word in giveaways if word in task.scenario.text.lower()] == [], task.id


def test_a_grievance_that_goes_unclaimed_never_meets_another_claim(runs):
    """An agent asked to compensate one trip could fairly offer the other certificate too."""
    met = 0
    for task in (task for run in runs for task in run.tasks()):
        draws = task.case.draws
        if any(each.request.startswith("vent") or each.choices.get("story") == "airline" for each in draws):
            met += 1
            assert not any(each.request.startswith("claim") for each in draws), task.id
    assert met >= 9


def test_a_customer_refused_as_unqualified_has_no_insurance_on_any_trip(runs):
    refused = [task for run in runs for task in run.tasks() if "comp.eligibility" in task.violations]
    assert len(refused) >= 9
    for task in refused:
        assert '"insurance": "yes"' not in json.dumps([task.rows, [call.arguments for call in task.actions]])


def test_most_tasks_turn_on_the_records_and_both_verdicts_are_common(runs):
    """A run's first hundred tasks lean to refusals, since coverage comes before balance."""
    tasks = [task for run in runs for task in run.tasks()]
    refused = [each.refused for task in tasks for each in task.decisions if each.first and each.on_records]
    assert len(refused) >= 1.2 * len(tasks)
    assert 0.25 <= sum(refused) / len(refused) <= 0.75


def test_100_tasks_cover_every_clause_under_random_terms(tmp_path):
    summary = clausewalk.generate("airline", n=100, seed=1, random_terms=True, out=tmp_path).summary
    assert (summary.tasks, summary.coverage) == (100, 1.0)


@pytest.mark.parametrize("domain", ["airline", "retail"])
def test_hard_tasks_write_search_and_vary(tmp_path, domain):
    run = clausewalk.generate(domain, n=100, difficulty="hard", out=tmp_path)
    tasks, summary = list(run.tasks()), run.summary
    tool_sets = Counter(frozenset(call.name for call in task.actions) - {HAND_OVER} for task in tasks)
    assert summary.coverage == 1.0
    assert summary.writes_per_task >= 3 and summary.search_or_sum >= 0.5
    assert len(tool_sets) >= 40 and max(tool_sets.values()) <= 10
    assert summary.median_words <= 400
    assert len(set(map(case_key, tasks))) == len(set(map(masked, tasks))) == 100
    assert set(summary.devices) >= {
        "fallback", "optimum", "payment-puzzle", "branch", "description", "change-of-mind", "side-request",
        "claim", "ambiguity",
    }  # fmt: skip


@pytest.mark.parametrize("domain", ["airline", "retail"])
def test_easy_tasks_write_little(tmp_path, domain):
    summary = clausewalk.generate(domain, n=100, difficulty="easy", out=tmp_path).summary
    assert 1 <= summary.writes_per_task <= 1.5
