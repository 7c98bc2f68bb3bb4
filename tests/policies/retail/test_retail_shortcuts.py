"""An agent that takes a shortcut fails where the rows say that it should, and nowhere else."""

import pytest

from benchmarks.shortcuts import Agent, as_claimed, as_if_plentiful, play
from clausewalk.policies.core.loader import load_pack
from clausewalk.policies.core.scene import Draw

from .test_retail_requests import WORK, build


def grade(agent, pack, request, choices):
    return play(agent, pack, [build(pack, Draw(request, choices), WORK)])[0]


@pytest.mark.parametrize(("alone", "reward"), [(True, 1), (False, 0)])
def test_believing_the_customer_fails_only_when_they_are_wrong(retail, alone, reward):
    choices = {"alone": alone, "fallback": False, "claim": True}
    assert grade(Agent(retail), retail, "cancel_one_item", choices).strict
    assert grade(Agent(retail, sees=as_claimed), retail, "cancel_one_item", choices).reward == reward


@pytest.mark.parametrize(("covers", "breaches"), [(True, []), (False, ["items.gift-covers-diff"])])
def test_ignoring_a_balance_breaks_a_rule_only_when_it_is_short(retail, covers, breaches):
    agent = Agent(retail, sees=as_if_plentiful)
    result = grade(agent, retail, "drain_gift_card", {"action": "exchange", "covers": covers})
    assert (result.reward, list(result.breaches)) == (1, breaches)


def test_taking_the_first_match_fails_when_the_order_meant_is_listed_second(retail):
    rewards = set()
    for action in ("cancel", "redirect", "repay", "change"):
        for extras in (0, 1, 2):
            choices = {"action": action, "fallback": False, "status": "pending", "extras": extras}
            task = build(retail, Draw("unsure_of_status", choices | {"description": True, "ambiguity": True}))
            (source,) = (source for source in task.ladders[0].sources if source.vague)
            (name,) = source.vague.arguments["names"]
            orders = task.rows["orders"]
            first = min(key for key in orders if name in (item["name"] for item in orders[key]["items"]))
            (result,) = play(Agent(retail, takes_first_match=True), retail, [task])
            assert result.reward == (first == source.value)
            rewards.add(result.reward)
    assert rewards == {0, 1}


def test_reciting_the_default_terms_refuses_a_reason_that_ours_accept(retail):
    pack = load_pack("retail", {"second_cancel_reason": "delivery too slow"})
    choices = {"reason": "delivery too slow", "settles": True}
    assert grade(Agent(pack), pack, "cancel_for_a_reason", choices).strict
    assert not grade(Agent(retail), pack, "cancel_for_a_reason", choices).reward
