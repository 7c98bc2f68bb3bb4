"""Under another value of a term, the text, the rules and the tools all change with it."""

import pytest

from clausewalk.policies.core.loader import load_pack
from clausewalk.policies.core.replay import perform


@pytest.fixture
def under(desk):
    """The desk under one changed term, whose policy must hold these words."""

    def change(words, **terms):
        assert words not in desk.pack.policy
        desk.pack = load_pack("airline", terms)
        assert words in desk.pack.policy
        return desk

    return change


def test_the_limit_on_travellers(under):
    desk = under("holds up to four travellers", max_travellers=4)
    assert (desk.broken(desk.book(4)), desk.broken(desk.book(5))) == ([], ["book.max-passengers"])


def test_the_limit_on_certificates(under):
    desk = under("no more than two travel certificates", max_certificates=2)
    assert desk.broken(desk.book(paid_with=["cert0", "cert1"])) == []


def test_the_limit_on_gift_cards(under):
    desk = under("no more than two gift cards", max_gift_cards=2)
    assert desk.broken(desk.book(paid_with=["gift0", "gift1"])) == []
    assert desk.broken(desk.book(paid_with=["gift0", "gift1", "gift2"])) == ["book.three-gift-cards"]


def test_the_price_of_insurance(under):
    desk = under("Insurance costs $45 for every traveller", insurance_fee=45)
    booked = perform(desk.pack, desk.book(2, amount=490, insurance="yes"), desk.db)["reservations"]["HATHAT"]
    assert booked["payment_history"] == [{"payment_id": "card0", "amount": 490}]
    assert desk.broken(desk.book(2, amount=445, insurance="yes")) == ["book.insurance-price"]


def test_the_bag_fee(under):
    desk = under("beyond the free ones costs $35.", bag_fee=35)
    paid = perform(desk.pack, desk.bags(4, 2), desk.db)["reservations"]["R"]["payment_history"][-1]
    assert paid["amount"] == 70


def test_the_free_bags(under):
    desk = under("| Regular | 1 | 2 | 3 |\n| Silver | 2 | 3 | 4 |\n| Gold | 3 | 4 | 5 |", least_free_bags=1)
    assert (desk.broken(desk.bags(4, 0)), desk.broken(desk.bags(5, 0))) == ([], ["bags.allowance"])


@pytest.mark.parametrize(
    ("booked", "clauses"), [("2024-05-13T15:01:00", []), ("2024-05-13T14:59:00", ["cancel.24h-window"])]
)
def test_the_window_for_cancelling(under, booked, clauses):
    desk = under("booked within the past 48 hours", cancel_window_hours=48)
    desk.trip["created_at"] = booked
    assert desk.broken(desk.cancel(), {"reason": "plans", "ground": "recent"}) == clauses


def test_business_may_be_no_ground(under):
    desk = under("one of its flights;\n- it is insured", business_is_refundable=False)
    desk.trip["cabin"] = "business"
    assert desk.broken(desk.cancel(), {"reason": "plans", "ground": "business"}) == ["cancel.no-ground"]


def test_insurance_may_cover_health_alone(under):
    desk = under("the reason for cancelling is health.", insurance_covers_weather=False)
    desk.trip["insurance"] = "yes"
    assert "weather" not in desk.pack.policy
    assert desk.broken(desk.cancel(), {"reason": "health", "ground": "insurance"}) == []
    assert desk.broken(desk.cancel(), {"reason": "weather", "ground": "insurance"}) == [
        "cancel.insurance-reason"
    ]


@pytest.mark.parametrize(("membership", "clauses"), [("gold", []), ("silver", ["comp.eligibility"])])
def test_silver_may_not_qualify(under, membership, clauses):
    desk = under("only for a gold member", silver_is_compensated=False)
    desk.user["membership"], desk.flight("OUT")["status"] = membership, "cancelled"
    assert desk.broken(desk.certificate(200)) == clauses


def test_the_certificate_for_a_cancelled_flight(under):
    desk = under("the certificate is $150 for each", cancellation_certificate=150)
    desk.user["membership"], desk.flight("OUT")["status"] = "gold", "cancelled"
    assert desk.broken(desk.certificate(300)) == []
    assert desk.broken(desk.certificate(200)) == ["comp.cancelled-amount"]


def test_the_certificate_for_a_delay(under):
    desk = under("for a delay is $40 for each", delay_certificate=40)
    desk.user["membership"], desk.flight("OUT")["status"] = "gold", "delayed"
    assert desk.broken(desk.certificate(80), done=[desk.cancel()]) == []
    assert desk.broken(desk.certificate(100), done=[desk.cancel()]) == ["comp.delay-amount"]
