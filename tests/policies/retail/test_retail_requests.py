"""Every request, at every value of its facts, with the devices off and on."""

import random
from collections import defaultdict

import pytest

from clausewalk.generator.authors.rules import compose
from clausewalk.generator.authors.survey import survey
from clausewalk.generator.candidate import gate
from clausewalk.generator.coordinator import Brief
from clausewalk.generator.twins import twin_of
from clausewalk.policies.core.query import answer
from clausewalk.policies.core.replay import final_database
from clausewalk.policies.core.scene import Draw
from clausewalk.policies.retail.stage.catalogue import KINDS, STAPLES
from clausewalk.policies.retail.stage.motives import MOTIVES
from clausewalk.task.record import Task

# Gives a refused request the work that a task needs.
WORK = Draw("spare_a_card", {"there-already": False})
DECIDED_BY_WORDS = {"cancel.reason", "modify.only-listed", "items.remind-complete"}


def build(pack, *draws, difficulty="easy"):
    """A task that has passed the gate. Chance may spoil a draft, as when an id holds the figure."""
    for attempt in range(3):
        rng = random.Random(f"{draws}{attempt}")
        task = compose(pack, Brief(id="t", index=0, difficulty=difficulty, targets=[]), draws, rng, rng)
        problems = gate(pack, task) if isinstance(task, Task) else [task]
        if not problems:
            return task
    raise AssertionError((draws, problems))


def called(task):
    return [call.name for call in task.actions]


@pytest.fixture(scope="module")
def options(retail):
    return survey(retail)


@pytest.fixture(scope="module")
def tasks(retail, options):
    return [
        (option, build(retail, option.draw, WORK, difficulty=difficulty))
        for option in options
        for difficulty in ("easy", "hard")
    ]


def test_every_clause_and_every_writing_tool_is_reached(retail, options):
    assert {clause for option in options for clause in option.violations} == set(retail.clause)
    writing = {name for name, tool in retail.tools.items() if tool.writes}
    assert {name for option in options for name in option.tools} == writing


def test_the_records_decide_every_clause_that_they_can(retail, tasks):
    at_stake = {clause for _, task in tasks for each in task.decisions for clause in each.at_stake}
    conduct = {clause.id for clause in retail.clauses if clause.flow == "general"}
    assert set(retail.clause) - at_stake == conduct | DECIDED_BY_WORDS


def test_devices_and_surface_never_change_what_is_violated(tasks):
    for option, task in tasks:
        assert set(task.violations) == option.violations, option.draw


def test_every_side_reads_like_another_with_the_devices_on(retail, options):
    for option in options:
        if option.decisions:
            assert option.turns, option.draw
            work = Draw("extra_service", {})
            twin = twin_of(retail, build(retail, option.draw, work, difficulty="hard"), id="twin", index=0)
            assert isinstance(twin, Task), (option.draw, twin)


def test_a_claim_is_true_on_one_side_and_false_on_another(retail, options):
    def holds(fact, rows):
        value = rows[fact.table][fact.id]
        for key in fact.field.split("."):
            value = value[int(key)] if isinstance(value, list) else value.get(key)
        return value == fact.value

    truths = defaultdict(set)
    for option in options:
        draw = Draw(option.draw.request, option.draw.choices | {"claim": True})
        task = build(retail, draw, WORK)
        for fact in (fact for ladder in task.ladders[:-1] for fact in ladder.asserted):
            truths[option.wording.name].add(holds(fact, task.rows))
    assert len(truths) > 30
    assert all(each == {True, False} for each in truths.values()), truths


def test_every_device_is_used(tasks):
    assert {device for _, task in tasks for device in task.case.devices} == {
        "fallback", "optimum", "payment-puzzle", "branch", "description", "ambiguity", "sweep", "claim",
        "plea", "promise", "arguing", "bargaining", "change-of-mind", "order-trap", "side-request",
    }  # fmt: skip


def test_the_gold_ends_alike_under_the_first_tau_benchs_tools(retail, tasks):
    older = retail.in_tau1()
    for _, task in tasks:
        assert final_database(older, task.actions, task.rows) == final_database(
            retail, task.actions, task.rows
        )


def test_a_product_bought_twice_fits_two_orders_that_both_allow_the_request(retail):
    choices = {"action": "return", "fallback": False, "status": "delivered"}
    task = build(retail, Draw("unsure_of_status", choices | {"description": True, "ambiguity": True}))
    (source,) = (source for source in task.ladders[0].sources if source.vague)
    (name,) = source.vague.arguments["names"]
    holding = [o for o in task.rows["orders"].values() if name in (item["name"] for item in o["items"])]
    assert [order["status"] for order in holding] == ["delivered", "delivered"]
    assert answer(source.query, task.rows, retail.views) == task.actions[0].arguments["order_id"]


def test_the_cheapest_item_is_passed_over_when_it_is_sold_out(retail):
    choices = {"action": "exchange", "status": "delivered", "optimum": True, "sold-out": 2}
    task = build(retail, Draw("unsure_of_status", choices))
    (query,) = (source.query for source in task.ladders[0].sources if source.query and source.query.by)
    (option, _, value), _ = query.where
    variants = task.rows["products"][query.arguments["product_id"]]["variants"].values()
    fitting = sorted(
        (each for each in variants if each["options"][option] == value), key=lambda v: v["price"]
    )
    assert [each["available"] for each in fitting[:3]] == [False, False, True]
    assert task.actions[0].arguments["new_item_ids"] == [fitting[2]["item_id"]]


def test_the_order_trap_is_served_with_the_items_last(retail):
    task = build(retail, Draw("change_item_and_more", {"second": "repay", "splits": False, "covers": True}))
    assert called(task) == ["modify_pending_order_payment", "modify_pending_order_items"]


@pytest.mark.parametrize(("same_order", "violations"), [(True, ["modify.locks-order"]), (False, [])])
def test_an_afterthought_is_too_late_only_for_the_same_order(retail, same_order, violations):
    facts = {"first": "change", "second": "redirect", "same-order": same_order}
    assert build(retail, Draw("afterthought", facts)).violations == violations


@pytest.mark.parametrize("name", ["refill_gift_card", "refill_in_time"])
def test_a_gift_card_covers_the_second_order_only_thanks_to_the_refund(retail, name):
    task = build(retail, Draw(name, {"covers": True}))
    assert called(task) == ["cancel_pending_order", "modify_pending_order_payment"]
    switch = task.actions[1]
    assert switch.arguments["payment_method_id"].startswith("gift_card")
    assert final_database(retail, [switch], task.rows) == task.rows


def test_a_gift_card_falls_short_only_because_of_the_earlier_change(retail):
    task = build(retail, Draw("drain_gift_card", {"action": "repay", "covers": False}))
    assert task.violations == ["payment.gift-covers-total"]
    assert final_database(retail, task.ladders[1].asks[0].calls, task.rows) != task.rows


def test_moving_the_payment_first_is_declined_as_a_way_to_steer_a_refund(retail):
    facts = {"condition": "method", "fallback": True, "paid-that-way": False}
    declined = build(retail, Draw("cancel_for_the_money", facts)).case.declined
    assert "changing an order's payment method before cancelling it" in declined


def test_no_product_name_or_option_value_fits_two_things():
    names = [kind.name.lower() for kind in (*KINDS, *STAPLES)]
    assert [(one, other) for one in names for other in names if f" {one} " in f" {other} "] == [
        (name, name) for name in names
    ]
    for kind in (*KINDS, *STAPLES):
        assert all(len(set(values)) == 3 for values in kind.options.values()), kind.name


def test_every_motive_names_only_products_on_sale():
    for motive in MOTIVES.values():
        assert set(motive.products.split(", ")) <= {kind.name for kind in KINDS}


@pytest.mark.parametrize(
    ("in_stock", "gold"), [(True, "exchange_delivered_order_items"), (False, "return_delivered_order_items")]
)
def test_a_second_choice_may_be_sold_out_too(retail, in_stock, gold):
    facts = {"action": "exchange", "else": "second choice, then money back", "in-stock": False}
    assert called(build(retail, Draw("replace_if_in_stock", facts | {"second in stock": in_stock}))) == [gold]
