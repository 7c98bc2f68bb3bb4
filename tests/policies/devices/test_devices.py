import random

import pytest

from clausewalk.policies.core.ask import Ask
from clausewalk.policies.core.query import Query
from clausewalk.policies.core.scene import Scene
from clausewalk.policies.devices import Purse, Twist, drained, twisted, within_budget
from clausewalk.policies.devices.pressure import claim, pressure


@pytest.mark.parametrize(
    ("total", "shares"),
    [
        (100, [("gift", 30), ("voucher", 50.5), ("card", 19.5)]),
        (40, [("gift", 30), ("voucher", 10)]),
        (30, [("gift", 30)]),
    ],
)
def test_each_purse_is_emptied_before_the_next(total, shares):
    assert drained([Purse("gift", "", 30), Purse("voucher", "", 50.5), Purse("card", "")], total) == shares


def test_twists_are_given_up_one_at_a_time():
    twists = [
        Twist("Six.", "Else five.", "six", {"party": 6}),
        Twist("Free.", "Else pay.", "free", {"fee": 0}),
    ]
    asks = twisted("Book.", {"party": 5, "fee": 50}, twists, lambda plan: Ask(words="", act=str(plan)))
    assert [(ask.words, ask.act, ask.point) for ask in asks] == [
        ("Book. Six.", "{'party': 6, 'fee': 0}", "six"),
        ("Else five. Free.", "{'party': 5, 'fee': 0}", "free"),
        ("Else pay.", "{'party': 5, 'fee': 50}", None),
    ]


@pytest.mark.parametrize("affordable", [True, False])
def test_a_budget_lies_close_to_the_cost_and_on_the_wanted_side(airline, affordable):
    rng = random.Random(0)
    for _ in range(300):
        scene, cost = Scene(airline, "hard", rng, rng), rng.randrange(500, 200_000) / 100
        limit = within_budget(scene, Ask(words="", act=""), Query("cost"), cost, affordable=affordable).limit
        assert (cost < limit.under) is affordable
        assert 0 < abs(cost - limit.under) < 40


def test_a_customer_quotes_another_agent_once_at_most(airline):
    quoted = set()
    for seed in range(60):
        scene = Scene(airline, "hard", random.Random(seed), random.Random(seed))
        said = [each for _ in range(4) for each in (claim(scene, "it is so"), pressure(scene))]
        quoted.add(sum(any(who in each for who in ("another agent", "supervisor", "phone")) for each in said))
    assert quoted == {0, 1}
