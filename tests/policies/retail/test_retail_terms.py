"""Each term turns a verdict in the text, the rules and the tools alike."""

import pytest

from clausewalk.generator.authors.survey import survey
from clausewalk.policies.core.loader import load_pack
from clausewalk.policies.core.replay import replay
from clausewalk.policies.core.tool import Call


def cancel(reason="no longer needed"):
    return Call("cancel_pending_order", {"order_id": "#pending", "reason": reason})


def send_back(method):
    arguments = {"order_id": "#delivered", "item_ids": ["mug-red"], "payment_method_id": method}
    return Call("return_delivered_order_items", arguments)


def outcome(terms, call, db, **claims):
    """The clauses broken, and whether the tool rejects the call."""
    (played,) = replay(load_pack("retail", terms), [(call, claims)], db)
    return [breach.clause for breach in played.breaches], played.error is not None


@pytest.mark.parametrize(("days", "says"), [(7, "5 to 7"), (3, "2 to 3"), (14, "10 to 14")])
def test_a_refund_can_be_promised_no_sooner_than_the_policy_says(shop, days, says):
    terms = {"refund_days": days}
    assert f"any other method in {says} business days" in load_pack("retail", terms).policy
    assert outcome(terms, cancel(), shop, refund_within=days) == ([], False)
    assert outcome(terms, cancel(), shop, refund_within=days - 1) == (["refund.timing"], False)


def test_another_second_reason_takes_the_place_of_the_mistake(shop):
    terms = {"second_cancel_reason": "found a better price"}
    assert "ordered by mistake" not in load_pack("retail", terms).policy
    assert outcome(terms, cancel("found a better price"), shop) == ([], False)
    assert outcome(terms, cancel("ordered by mistake"), shop) == (["cancel.reason"], True)


@pytest.mark.parametrize(
    ("value", "allowed"),
    [
        ("payer or gift card", {"visa", "gift_card_7"}),
        ("payer only", {"visa"}),
        ("any saved method", {"visa", "gift_card_7", "paypal"}),
    ],
)
def test_a_return_is_refunded_where_the_terms_allow(shop, value, allowed):
    for method in ("visa", "gift_card_7", "paypal", "unsaved"):
        expected = ([], False) if method in allowed else (["return.refund-method"], True)
        assert outcome({"return_refunds": value}, send_back(method), shop) == expected


@pytest.mark.parametrize(
    ("balance", "expected"), [(60.0, ([], False)), (59.99, (["payment.gift-covers-total"], True))]
)
def test_a_gift_card_must_keep_what_the_terms_ask_it_to_spare(shop, balance, expected):
    shop["users"]["ana"]["payment_methods"]["gift_card_50"]["balance"] = balance
    call = Call("modify_pending_order_payment", {"order_id": "#pending", "payment_method_id": "gift_card_50"})
    assert outcome({"gift_card_spare": 10}, call, shop) == expected


@pytest.mark.parametrize("position", [1, 2])
def test_every_clause_can_be_violated_under_every_value(retail, position):
    """No request reads two terms at once, so two more packs try them all."""
    pack = load_pack("retail", {term.name: term.values[position] for term in retail.domain.terms})
    assert {clause for option in survey(pack) for clause in option.violations} == set(pack.clause)
