"""Rows that other people wrote: whatever the harness takes is judged, and nothing crashes."""

import random

import pytest

from clausewalk.policies.core.database import clone
from clausewalk.policies.core.replay import replay
from clausewalk.policies.retail import records, tools

from .test_retail_tools import random_arguments

CLAIMS = {"caller": "ana", "only_items": [], "refund_to": "visa", "refund_within": 1, "rest_on": "paypal"}


def judged(retail, db, call):
    (played,) = replay(retail, [(call, None)], db)
    return [breach.clause for breach in played.breaches], played.error


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("Variant", "Variant"), ("Product", "Product"), ("Name", "UserName"), ("Address", "UserAddress"),
        ("CreditCard", "CreditCard"), ("PayPal", "Paypal"), ("GiftCard", "GiftCard"), ("User", "User"),
        ("OrderedItem", "OrderItem"), ("Shipment", "OrderFullfilment"), ("Transaction", "OrderPayment"),
        ("Order", "Order"),
    ],
)  # fmt: skip
def test_a_row_needs_the_fields_that_the_harness_needs(ours, theirs):
    fields = getattr(pytest.importorskip("tau2.domains.retail.data_model"), theirs).model_fields
    kind = getattr(records, ours)
    assert kind.__required_keys__ == {name for name, field in fields.items() if field.is_required()}
    assert kind.__optional_keys__ == {name for name, field in fields.items() if not field.is_required()}


def test_the_nulls_that_the_harness_writes_are_taken(retail, shop):
    order = shop["orders"]["#pending"] | dict.fromkeys(records.Order.__optional_keys__)
    retail.row_types["orders"].validate_python(order, strict=True)


def test_an_item_may_have_the_id_of_a_product(retail, shop):
    lamps = shop["products"]["lamp"]["variants"]
    lamps["lamp"] = lamps.pop("lamp-red") | {"item_id": "lamp"}
    lamps["mug"] = lamps.pop("lamp-blue") | {"item_id": "mug"}
    shop["orders"]["#delivered"]["items"][0]["item_id"] = "lamp"
    arguments = {"order_id": "#delivered", "item_ids": ["lamp"], "payment_method_id": "visa"}
    assert judged(retail, shop, tools.return_delivered_order_items(**arguments)) == ([], None)
    exchange = tools.exchange_delivered_order_items(**arguments, new_item_ids=["mug"])
    assert judged(retail, shop, exchange) == ([], None)
    not_held = tools.return_delivered_order_items(**arguments | {"item_ids": ["mug"]})
    assert judged(retail, shop, not_held)[0] == ["order.identify"]


def test_a_second_payment_of_the_same_amount_does_not_change_who_paid(retail, shop):
    history = shop["orders"]["#pending"]["payment_history"]
    history.append(history[0] | {"payment_method_id": "paypal"})
    call = tools.cancel_pending_order(order_id="#pending", reason="no longer needed")
    (played,) = replay(retail, [(call, {"refund_to": "visa"})], shop)
    assert played.breaches == ()


def test_a_return_may_refund_the_first_payer_after_the_payment_was_moved(retail, shop):
    history = shop["orders"]["#delivered"]["payment_history"]
    history += [history[0] | {"payment_method_id": "paypal"}, history[0] | {"transaction_type": "refund"}]
    call = tools.return_delivered_order_items(order_id="#delivered", item_ids=[], payment_method_id="visa")
    assert judged(retail, shop, call) == ([], None)


def _each_order(**fields):
    return lambda db: [order.update(clone(fields)) for order in db["orders"].values()]


ODDITIES = {
    "no payments": _each_order(payment_history=[]),
    "only a refund": _each_order(
        payment_history=[{"transaction_type": "refund", "amount": 5, "payment_method_id": "visa"}]
    ),
    "paid by a card since removed": _each_order(
        payment_history=[{"transaction_type": "payment", "amount": 50, "payment_method_id": "gone"}]
    ),
    "no items": _each_order(items=[]),
    "an unknown owner": _each_order(user_id="nobody"),
    "no products": lambda db: db["products"].clear(),
    "no variants": lambda db: db["products"]["lamp"]["variants"].clear(),
    "no payment methods": lambda db: db["users"]["ana"]["payment_methods"].clear(),
}


@pytest.mark.parametrize("oddity", ODDITIES)
def test_no_rule_or_tool_crashes_on_odd_rows(retail, shop, oddity):
    rng, db = random.Random(oddity), clone(shop)
    ODDITIES[oddity](db)
    writing = [tool for tool in retail.tools.values() if tool.writes]
    accepted = 0
    for tool in writing * 25:
        call = tool(**random_arguments(rng, tool, shop))
        for claims in (None, CLAIMS):
            (played,) = replay(retail, [(call, claims)], db)
            accepted += played.error is None
    assert accepted
