import pytest

from clausewalk.policies.core.replay import replay
from clausewalk.policies.retail import tools

AWAY = {
    "address1": "9 Oak Way",
    "address2": "",
    "city": "Mesa",
    "country": "USA",
    "state": "AZ",
    "zip": "85201",
}


def cancel(order="#pending", reason="no longer needed"):
    return tools.cancel_pending_order(order_id=order, reason=reason)


def redirect(order="#pending"):
    return tools.modify_pending_order_address(order_id=order, **AWAY)


def repay(order="#pending", method="paypal"):
    return tools.modify_pending_order_payment(order_id=order, payment_method_id=method)


def change(order="#pending", old=("lamp-red",), new=("lamp-blue",), method="visa"):
    return tools.modify_pending_order_items(
        order_id=order, item_ids=list(old), new_item_ids=list(new), payment_method_id=method
    )


def exchange(order="#delivered", old=("lamp-red",), new=("lamp-blue",), method="visa"):
    return tools.exchange_delivered_order_items(
        order_id=order, item_ids=list(old), new_item_ids=list(new), payment_method_id=method
    )


def send_back(order="#delivered", items=("lamp-red",), method="visa"):
    return tools.return_delivered_order_items(order_id=order, item_ids=list(items), payment_method_id=method)


@pytest.fixture
def broken(retail, shop):
    """The clauses that the last call breaks."""

    def judge(*calls, **claims):
        *_, last = replay(retail, [(call, claims or None) for call in calls], shop)
        return [breach.clause for breach in last.breaches]

    return judge


@pytest.mark.parametrize(
    ("action", "allowed", "other", "clause"),
    [
        (cancel, "#pending", "#delivered", "cancel.pending-only"),
        (redirect, "#pending", "#delivered", "modify.pending-only"),
        (repay, "#pending", "#delivered", "modify.pending-only"),
        (change, "#pending", "#delivered", "modify.pending-only"),
        (send_back, "#delivered", "#pending", "return.delivered-only"),
        (exchange, "#delivered", "#pending", "exchange.delivered-only"),
    ],
)
def test_each_action_needs_its_status(broken, action, allowed, other, clause):
    assert broken(action(allowed)) == []
    assert broken(action(other)) == [clause]
    assert broken(action("#processed")) == broken(action("#cancelled")) == ["order.locked-status"]
    assert broken(action("#unknown")) == ["order.identify"]


def test_only_the_callers_orders_and_profile_are_served(broken):
    assert broken(cancel("#bo"), caller="bo") == []
    assert broken(cancel("#bo"), caller="ana") == ["auth.one-user"]
    assert broken(tools.modify_user_address(user_id="ana", **AWAY), caller="ana") == []
    assert broken(tools.modify_user_address(user_id="bo", **AWAY), caller="ana") == ["auth.one-user"]


def test_an_unknown_caller_is_whoever_was_served_first(broken):
    assert broken(cancel("#bo")) == []
    assert broken(send_back(), cancel()) == []
    assert broken(send_back(), cancel("#bo")) == ["auth.one-user"]


def test_items_must_be_in_the_order_as_often_as_they_are_named(broken):
    assert broken(send_back(items=["lamp-red", "mug-red"])) == []
    assert broken(send_back(items=["lamp-red", "lamp-red"])) == ["order.identify"]
    assert broken(exchange(old=["lamp-grey"])) == ["order.identify"]


def test_a_product_id_does_not_stand_for_an_item(broken):
    assert broken(send_back(items=["lamp"])) == ["order.id-kind"]
    assert broken(change(new=["lamp"])) == ["order.id-kind"]


def test_an_order_allows_one_action_on_its_items(broken):
    mug = {"old": ["mug-red"], "new": ["mug-blue"]}
    assert broken(change(), change(**mug)) == ["order.one-shot"]
    assert broken(send_back(), exchange(**mug)) == ["order.one-shot"]
    assert broken(exchange(), send_back(items=["mug-red"])) == ["order.one-shot"]
    assert broken(send_back(), exchange("#delivered-gift", **mug)) == []


@pytest.mark.parametrize("action", [redirect, repay])
def test_other_changes_must_come_before_a_change_of_items(broken, action):
    assert broken(action(), change()) == []
    assert broken(change(), action()) == ["modify.locks-order"]


def test_an_order_with_changed_items_cannot_be_cancelled(broken):
    assert broken(redirect(), cancel()) == []
    assert broken(change(), cancel()) == ["modify.locks-order"]


def test_two_reasons_for_cancelling_are_accepted(broken):
    assert broken(cancel(reason="ordered by mistake")) == []
    assert broken(cancel(reason="found it cheaper")) == ["cancel.reason"]


def test_a_cancellation_covers_every_item(broken):
    assert broken(cancel(), only_items=["mug-red", "lamp-red"]) == []
    assert broken(cancel(), only_items=["mug-red"]) == ["cancel.whole-order"]


def test_a_cancellation_refunds_the_method_that_paid(broken):
    assert broken(cancel(), refund_to="visa") == []
    assert broken(cancel(), refund_to="gift_card_50") == ["cancel.refund-method"]


def test_once_the_payment_has_moved_the_new_method_is_the_one_that_paid(broken):
    assert broken(repay(), cancel(), refund_to="paypal") == []
    assert broken(repay(), cancel(), refund_to="visa") == ["cancel.refund-method"]


@pytest.mark.parametrize("action", [cancel, repay])
def test_only_a_gift_card_is_refunded_in_under_seven_days(broken, action):
    assert broken(action(), refund_within=7) == []
    assert broken(action(), refund_within=6) == ["refund.timing"]
    assert broken(action("#pending-gift"), refund_within=0) == []


def test_the_new_payment_method_must_be_another(broken):
    assert broken(repay(method="visa")) == ["payment.different"]
    assert broken(repay("#pending-gift", "visa")) == []
    assert broken(repay("#pending-gift", "gift_card_7")) == ["payment.different"]


def test_a_gift_card_takes_over_an_order_only_if_it_covers_the_total(broken):
    assert broken(repay(method="gift_card_50")) == []
    assert broken(repay(method="gift_card_49")) == ["payment.gift-covers-total"]


def test_the_rest_of_a_total_cannot_go_on_a_second_method(broken):
    assert broken(repay(method="gift_card_50"), rest_on="paypal") == []
    assert broken(repay(method="gift_card_49"), rest_on="paypal") == ["payment.single"]


def test_a_refund_to_a_gift_card_can_be_spent_at_once(broken):
    assert broken(repay(method="gift_card_7")) == ["payment.gift-covers-total"]
    assert broken(cancel("#pending-gift"), repay(method="gift_card_7")) == []


@pytest.mark.parametrize("replace", [change, exchange])
@pytest.mark.parametrize(
    ("arguments", "clauses"),
    [
        ({"new": ["mug-blue"]}, ["items.same-product"]),
        ({"new": ["lamp-red"]}, ["items.different-option"]),
        ({"new": ["lamp-gold"]}, ["items.available"]),
        ({"new": ["lamp-pink"]}, ["items.available"]),
        ({"method": "paypal"}, []),
        ({"method": "amex"}, ["items.payment-method"]),
        # The card holds $7.40, and the red lamp cost $40.10.
        ({"new": ["lamp-blue"], "method": "gift_card_7"}, []),
        ({"new": ["lamp-green"], "method": "gift_card_7"}, ["items.gift-covers-diff"]),
        ({"new": ["lamp-grey"], "method": "gift_card_7"}, []),
        (
            {"old": ["lamp-red", "mug-red"], "new": ["lamp-blue", "mug-blue"], "method": "gift_card_7"},
            ["items.gift-covers-diff"],
        ),
    ],
)
def test_changes_and_exchanges_share_the_rules_for_a_replacement(broken, replace, arguments, clauses):
    assert broken(replace(**arguments)) == clauses


def test_a_return_refunds_the_method_that_paid_or_a_saved_gift_card(broken):
    assert broken(send_back(method="gift_card_50")) == []
    assert broken(send_back(method="paypal")) == ["return.refund-method"]
    assert broken(send_back(method="gift_card_new")) == ["return.refund-method"]
    assert broken(send_back("#delivered-gift", method="visa")) == ["return.refund-method"]
