"""How the coordinator and the planner answer a crowded space and a leaning run."""

import random
from dataclasses import replace

import pytest

from clausewalk.generator.authors.plan import Planner
from clausewalk.generator.authors.survey import option_for, survey
from clausewalk.generator.balance import add_to
from clausewalk.generator.coordinator import Brief, Committed, Counts, Limits
from clausewalk.generator.crowding import Crowding
from clausewalk.generator.manifest import Goal

CLAUSE = "cancel.24h-window"


@pytest.fixture(scope="module")
def plans(airline):
    planner = Planner(survey(airline))

    def plans(brief):
        drawn = (planner.plan(brief, random.Random(seed)) for seed in range(40))
        return [[option_for(airline, draw) for draw in draws] for draws in drawn]

    return plans


def test_duplicates_grow_only_their_own_kind_and_only_while_they_last():
    crowding = Crowding()
    crowding.add("a", "easy", repeated=True)
    assert crowding.extra("a", "easy") == 0
    crowding.add("a", "easy", repeated=True)
    assert [crowding.extra(*kind) for kind in (("a", "easy"), ("a", "hard"), ("b", "easy"))] == [1, 0, 0]
    for _ in range(20):
        crowding.add("a", "easy", repeated=False)
    assert crowding.extra("a", "easy") == 0


def test_a_plan_has_the_extra_requests_that_its_brief_asks_for(plans):
    brief = Brief(0, "t", "easy", [CLAUSE])
    added = [
        len(more) - len(usual)
        for usual, more in zip(plans(brief), plans(replace(brief, extra=1)), strict=True)
    ]
    assert set(added) <= {0, 1} and sum(added) >= 30


def test_a_target_that_leans_to_refusal_gives_way_unless_it_is_needed(airline, plans):
    balance = {}
    for option in survey(airline):
        if CLAUSE in option.violations:
            add_to(balance, {key: 10 for key, lean in option.leanings["easy"].items() if lean > 0})
    brief = Brief(0, "t", "easy", [CLAUSE], balance=balance)

    def violations(brief):
        return [frozenset().union(*(option.violations for option in plan)) for plan in plans(brief)]

    assert all(each and CLAUSE not in each for each in violations(brief))
    assert all(CLAUSE in each for each in violations(replace(brief, needed=frozenset([CLAUSE]))))


def test_a_covered_clause_that_gives_way_has_had_its_turn_and_is_not_given_up():
    counts = Counts(Goal(kind="generate", k=1), ["a", "b", "c"], {}, Limits(1, give_up_after=2, recent=9))
    counts.add(Committed(0, "a", ("a",), frozenset(), leaning={}), this_step=True)
    for index, lead in enumerate("aacc", 1):
        counts.add(Committed(index, lead, ("b",), frozenset(), "missed", leaning={}), this_step=True)
    assert counts.turns == {"a": 3, "b": 4, "c": 0}
    assert counts.counts["a"] == 1 and list(counts.given_up) == ["c"]
