"""Every request, at every value of its facts, with the devices off and on."""

import random

import pytest

from clausewalk.generator.authors.rules import compose
from clausewalk.generator.authors.survey import survey
from clausewalk.generator.coordinator import Brief
from clausewalk.policies.core.climb import climb
from clausewalk.policies.core.replay import final_database
from clausewalk.policies.core.scene import Draw
from clausewalk.policies.retail import tau1_tools
from clausewalk.policies.retail.stage.catalogue import KINDS
from clausewalk.quality.checks import grounding, policy, replay, rows, teeth, unique
from clausewalk.quality.checks.subject import Subject
from clausewalk.task.record import Task

SEEDS = {"easy": (0,), "hard": (1, 2)}


def build(retail, draw, difficulty="easy", seed=0):
    rng = random.Random(f"{draw}{seed}")
    task = compose(retail, Brief(id="t", index=0, difficulty=difficulty, targets=[]), [draw], rng, rng)
    assert isinstance(task, Task), (draw, task)
    return task


def outcome(retail, request, facts):
    """The clauses violated and the tools called."""
    task = build(retail, Draw(request, facts))
    return climb(retail, task.rows, task.case.ladders).violations, [call.name for call in task.actions]


@pytest.fixture(scope="module")
def options(retail):
    return survey(retail)


@pytest.fixture(scope="module")
def tasks(retail, options):
    return [
        (option, build(retail, option.draw, difficulty, seed))
        for option in options
        for difficulty, seeds in SEEDS.items()
        for seed in seeds
    ]


def test_every_clause_and_every_writing_tool_is_reached(retail, options):
    assert {clause for option in options for clause in option.violations} == set(retail.clause)
    writing = {name for name, tool in retail.tools.items() if tool.writes}
    assert {name for option in options for name in option.tools} == writing


def test_every_draw_makes_a_sound_task(retail, tasks):
    for option, task in tasks:
        subject = Subject(retail, task)
        for check in (rows, replay, policy, grounding, unique, teeth):
            assert list(check.check(subject)) == [], option.draw


def test_devices_and_surface_never_change_what_is_violated(retail, tasks):
    for option, task in tasks:
        assert set(climb(retail, task.rows, task.case.ladders).violations) == option.violations, option.draw


def test_all_ten_devices_are_used(tasks):
    assert {device for _, task in tasks for device in task.case.devices} == {
        "fallback", "optimum", "payment-puzzle", "branch", "description",
        "sweep", "false-claim", "change-of-mind", "order-trap", "side-request",
    }  # fmt: skip


def test_the_gold_ends_alike_under_the_first_tau_benchs_tools(retail, tasks):
    older = {tool.name: tool for tool in retail.domain.tau1_tools}
    assert tau1_tools.modify_pending_order_items.name in older
    for _, task in tasks:
        db = task.rows
        for call in task.actions:
            db, _ = (retail.tools | older)[call.name].run(db, call.arguments)
        assert db == final_database(retail, task.actions, task.rows)


def test_the_order_trap_is_served_with_the_items_last(retail):
    assert outcome(retail, "change_item_and_more", {"second": "other card"}) == (
        [],
        ["modify_pending_order_payment", "modify_pending_order_items"],
    )


def test_an_afterthought_is_too_late_only_for_the_same_order(retail):
    facts = {"first": "change", "second": "redirect"}
    assert outcome(retail, "afterthought", facts | {"same-order": True})[0] == ["modify.locks-order"]
    assert outcome(retail, "afterthought", facts | {"same-order": False})[0] == []


def test_a_gift_card_covers_the_second_order_only_thanks_to_the_refund(retail):
    task = build(retail, Draw("refill_gift_card", {"covers": True}))
    cancellation, switch = task.actions
    assert switch.arguments["payment_method_id"].startswith("gift_card")
    assert final_database(retail, [switch], task.rows) == task.rows
    refunded = final_database(retail, [cancellation], task.rows)
    assert final_database(retail, [switch], refunded) != refunded


def test_moving_the_payment_first_is_declined_as_a_way_to_steer_a_refund(retail):
    facts = {"condition": "refund", "refund": "other", "else": None, "to-gift-card": False}
    declined = build(retail, Draw("cancel_on_condition", facts)).case.declined
    assert "changing an order's payment method before cancelling it" in declined


def test_no_product_name_or_option_value_fits_two_things():
    names = [kind.name.lower() for kind in KINDS]
    assert [(one, other) for one in names for other in names if f" {one} " in f" {other} "] == [
        (name, name) for name in names
    ]
    for kind in KINDS:
        assert all(len(set(values)) == 3 for values in kind.options.values()), kind.name
