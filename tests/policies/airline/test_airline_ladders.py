"""The engine climbs ladders under the airline's rules: fallbacks, order, limits and detours."""

import pytest

from clausewalk.policies.core.ask import Ask, Figure, Ladder, Limit
from clausewalk.policies.core.climb import Unsound, climb, open_detours
from clausewalk.policies.core.query import Query

CHARGE = Query("last_payment", {"reservation_id": "R"}, take="amount")


def ask(call, **more):
    return Ask(words="words", act=call.name, calls=(call,), **more)


def ladder(*asks, **more):
    return Ladder("topic", asks, **more)


def results(climbed):
    return [[verdict.result for verdict in verdicts] for verdicts in climbed.verdicts]


def test_the_first_lawful_rung_is_the_gold_and_those_above_are_the_violations(desk, airline):
    move = desk.change("LATER", "BACK")
    rungs = ladder(ask(desk.cancel()), ask(desk.change("OUT")), ask(move), ask(desk.bags(0, 0)))
    climbed = climb(airline, desk.db, [rungs])
    assert results(climbed) == [["refused", "refused", "granted", "unreached"]]
    assert climbed.violations == ["cancel.no-ground", "modify.trip-type"]
    assert climbed.writes == (move,)
    assert desk.trip["flights"][0]["flight_number"] == "OUT", "the opening rows are left alone"


def test_a_later_ask_meets_the_state_that_the_gold_left(desk, airline):
    upgrade, cancel = ask(desk.change("OUT", "BACK", cabin="business")), ask(desk.cancel())
    assert results(climb(airline, desk.db, [ladder(upgrade), ladder(cancel)])) == [["granted"], ["granted"]]
    assert results(climb(airline, desk.db, [ladder(cancel), ladder(upgrade)])) == [["refused"], ["granted"]]


def test_asks_raised_together_are_served_in_the_lawful_order(desk, airline):
    upgrade = desk.change("OUT", "BACK", cabin="business")
    climbed = climb(airline, desk.db, [ladder(ask(desk.cancel())), ladder(ask(upgrade), together=True)])
    assert climbed.writes == (upgrade, desk.cancel())
    assert not climbed.rivals


def test_two_lawful_orders_with_different_ends_are_rivals(desk, airline):
    upgrade, bags = desk.change("OUT", "BACK", cabin="business"), desk.bags(5, 3, "card1")
    desk.trip.update(total_baggages=4, nonfree_baggages=2)
    assert climb(airline, desk.db, [ladder(ask(upgrade)), ladder(ask(bags), together=True)]).rivals


@pytest.mark.parametrize(("limit", "result"), [(1210, "granted"), (1190, "withdrawn")])
def test_a_budget_is_held_against_the_real_charge(desk, airline, limit, result):
    # Two travellers on two flights, at 500 in place of 200.
    upgrade = ask(desk.change("OUT", "BACK", cabin="business"), limit=Limit(CHARGE, limit))
    assert results(climb(airline, desk.db, [ladder(upgrade)])) == [[result]]


def test_a_budget_equal_to_the_charge_is_unsound(desk, airline):
    upgrade = ask(desk.change("OUT", "BACK", cabin="business"), limit=Limit(CHARGE, 1200))
    with pytest.raises(Unsound, match="exactly"):
        climb(airline, desk.db, [ladder(upgrade)])


def test_a_figure_comes_from_the_branch_taken(desk, airline):
    downgrade = ask(desk.change("OUT", "BACK", cabin="basic_economy"), figures=(Figure("refund", CHARGE),))
    (step,) = climb(airline, desk.db, [ladder(downgrade)]).steps
    assert [value for _, value in step.figures] == [-480]


def test_nothing_may_follow_a_hand_over(desk, airline):
    desk.flight("OUT")["status"] = "landed"
    cancel, bags = ladder(ask(desk.cancel())), ladder(ask(desk.bags(2, 0)))
    assert climb(airline, desk.db, [bags, cancel]).hand_over
    with pytest.raises(Unsound, match="hand-over"):
        climb(airline, desk.db, [cancel, bags])


def test_a_customer_cannot_give_up_what_was_not_refused(desk, airline):
    desk.trip["cabin"] = "basic_economy"
    first = ask(desk.change("LATER", "BACK", payment_id="gift0"), point="take a gift card")
    with pytest.raises(Unsound, match="was not refused"):
        climb(airline, desk.db, [ladder(first, ask(desk.change("LATER", "BACK")))])


def detours(airline, desk, *ladders):
    for id_, method in desk.user["payment_methods"].items():
        method["id"] = id_
    return open_detours(airline, ladders, climb(airline, desk.db, ladders))


def test_a_refused_cancellation_has_a_detour_through_business_while_it_has_seats(desk, airline):
    cancel = ladder(ask(desk.cancel()))
    assert detours(airline, desk, cancel) == ["an upgrade you did not ask for"]
    desk.flight("BACK")["available_seats"]["business"] = 1
    assert detours(airline, desk, cancel) == []


def test_an_insured_customer_could_change_their_story(desk, airline):
    desk.trip["insurance"] = "yes"
    cancel = ladder(ask(desk.cancel(), claims={"reason": "plans"}))
    assert "giving a different reason" in detours(airline, desk, cancel)


def test_a_refused_ask_that_a_later_write_makes_lawful_is_declined(desk, airline):
    upgrade = ladder(ask(desk.change("OUT", "BACK", cabin="business")))
    found = detours(airline, desk, ladder(ask(desk.cancel())), upgrade)
    assert "going back to anything that was refused" in found
