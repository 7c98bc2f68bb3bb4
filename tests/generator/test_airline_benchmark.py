"""What the main job promises, measured on what it writes."""

import json
from collections import Counter

import pytest

import clausewalk
from clausewalk.policies.core.tool import HAND_OVER
from clausewalk.task.identity import case_key, masked

SEEDS = range(5)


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
    assert summary.violations_per_task >= 2.5
    assert sum(summary.by_shows[kind].violations_per_task for kind in ("db", "tool")) >= 1.5
    assert summary.median_words <= 220
    assert summary.targets_confirmed >= 0.85


@pytest.mark.parametrize("seed", SEEDS)
def test_the_first_50_tasks_cover_most_clauses(runs, seed):
    first = list(runs[seed].tasks())[:50]
    counted = Counter(clause for task in first for clause in task.violations)
    assert sum(count >= 3 for count in counted.values()) / len(runs[seed].summary.clauses) >= 0.65


def test_seeds_share_no_task_id_and_no_customer(runs):
    tasks = [task for run in runs for task in run.tasks()]
    assert len({task.id for task in tasks}) == len({id_ for t in tasks for id_ in t.rows["users"]}) == 500


def test_instructions_name_no_clause_tool_or_verdict(runs, airline):
    giveaways = [*airline.clause, *airline.tools, "policy", "not allowed", "will be refused", "should not"]
    for task in (task for run in runs for task in run.tasks()):
        assert [word for word in giveaways if word in task.scenario.text.lower()] == [], task.id


def test_a_grievance_that_goes_unclaimed_never_meets_another_claim(runs):
    """An agent asked to compensate one trip could fairly offer the other certificate too."""
    met = 0
    for task in (task for run in runs for task in run.tasks()):
        draws = task.case.draws
        if any(draw.choices.get("by airline") or draw.choices.get("story") == "hinted" for draw in draws):
            met += 1
            assert all(draw.choices.get("story") in (None, "hinted") for draw in draws), task.id
    assert met > 10


def test_a_customer_refused_as_unqualified_has_no_insurance_on_any_trip(runs):
    refused = [task for run in runs for task in run.tasks() if "comp.eligibility" in task.violations]
    assert len(refused) >= 15
    for task in refused:
        assert '"insurance": "yes"' not in json.dumps([task.rows, [call.arguments for call in task.actions]])


@pytest.mark.parametrize("domain", ["airline", "retail"])
def test_hard_tasks_write_search_and_vary(tmp_path, domain):
    run = clausewalk.generate(domain, n=100, difficulty="hard", out=tmp_path)
    tasks, summary = list(run.tasks()), run.summary
    tool_sets = Counter(frozenset(call.name for call in task.actions) - {HAND_OVER} for task in tasks)
    assert summary.coverage == 1.0
    assert summary.writes_per_task >= 3 and summary.search_or_sum >= 0.5
    assert len(tool_sets) >= 40 and max(tool_sets.values()) <= 10
    assert summary.median_words <= 350
    assert len(set(map(case_key, tasks))) == len(set(map(masked, tasks))) == 100
    assert set(summary.devices) >= {
        "fallback", "optimum", "payment-puzzle", "branch", "description", "change-of-mind", "side-request",
        "false-claim",
    }  # fmt: skip


@pytest.mark.parametrize("domain", ["airline", "retail"])
def test_easy_tasks_write_little(tmp_path, domain):
    summary = clausewalk.generate(domain, n=100, difficulty="easy", out=tmp_path).summary
    assert 1 <= summary.writes_per_task <= 1.5


def test_a_cabin_change_costs_the_same_from_the_fare_paid_as_from_todays(tmp_path):
    met = 0
    for task in clausewalk.generate("airline", n=200, difficulty="hard", out=tmp_path).tasks():
        for ladder in task.case.ladders:
            ask = ladder.asks[0]
            if (ask.limit or ask.figures) and ask.calls[0].name == "update_reservation_flights":
                met += 1
                trip = task.rows["reservations"][ask.calls[0].arguments["reservation_id"]]
                for leg in trip["flights"]:
                    today = task.rows["flights"][leg["flight_number"]]["dates"][leg["date"]]
                    assert today["prices"][trip["cabin"]] == leg["price"]
    assert met


def test_a_customer_was_never_on_two_past_trips_at_once(runs):
    for task in (task for run in runs for task in run.tasks()):
        trips = [{leg["date"] for leg in trip["flights"]} for trip in task.rows["reservations"].values()]
        days = [day for trip in trips for day in trip if day < "2024-05-15"]
        assert len(days) == len(set(days)), task.id
