"""Each rule on both sides of its boundary. Expected values are worked out from policy.md."""

import pytest

from clausewalk.policies.core.replay import certain_breaches


@pytest.mark.parametrize(("travellers", "clauses"), [(5, []), (6, ["book.max-passengers"])])
def test_a_booking_holds_five_travellers(desk, travellers, clauses):
    assert desk.broken(desk.book(travellers)) == clauses


@pytest.mark.parametrize(("seats", "clauses"), [(3, []), (2, ["book.flight-available"])])
def test_every_traveller_needs_a_seat(desk, seats, clauses):
    desk.flight("LATER")["available_seats"]["economy"] = seats
    assert desk.broken(desk.book(3)) == clauses


@pytest.mark.parametrize("status", ["on time", "delayed", "flying", "cancelled"])
def test_a_flight_that_is_not_available_cannot_be_booked_or_changed_to(desk, status):
    desk.flight("LATER").clear()
    desk.flight("LATER")["status"] = status
    assert desk.broken(desk.book()) == ["book.flight-available"]
    assert desk.broken(desk.change("LATER", "BACK")) == ["book.flight-available"]


@pytest.mark.parametrize("gap", [{"dob": ""}, {"dob": "unknown"}, {"last_name": " "}, {"first_name": ""}])
def test_a_traveller_needs_both_names_and_a_birth_date(desk, gap):
    whole = {"first_name": "Ada", "last_name": "Okafor", "dob": "1980-02-03"}
    assert desk.broken(desk.book(passengers=[whole])) == []
    assert desk.broken(desk.book(passengers=[whole | gap])) == ["book.passenger-details"]


@pytest.mark.parametrize(
    ("methods", "clauses"),
    [
        ("card0 cert0 gift0 gift1 gift2", []),
        ("cert0 cert1", ["book.one-certificate"]),
        ("card0 card1", ["book.one-credit-card"]),
        ("gift0 gift1 gift2 gift3", ["book.three-gift-cards"]),
        ("stranger", ["payment.in-profile"]),
    ],
)
def test_the_payment_limits_of_a_booking(desk, methods, clauses):
    assert desk.broken(desk.book(paid_with=methods.split())) == clauses


@pytest.mark.parametrize(
    ("amount", "clauses"), [(460, []), (430, ["book.insurance-price"]), (400, ["book.insurance-price"])]
)
def test_insurance_costs_30_for_each_of_two_travellers(desk, amount, clauses):
    assert desk.broken(desk.book(2, amount=amount, insurance="yes")) == clauses


@pytest.mark.parametrize(
    ("membership", "cabin", "free"),
    [
        ("regular", "basic_economy", 0), ("regular", "economy", 1), ("regular", "business", 2),
        ("silver", "basic_economy", 1), ("silver", "economy", 2), ("silver", "business", 3),
        ("gold", "basic_economy", 2), ("gold", "economy", 3), ("gold", "business", 4),
    ],
)  # fmt: skip
def test_the_first_bag_past_the_allowance_is_paid(desk, membership, cabin, free):
    desk.user["membership"] = membership
    desk.trip.update(cabin=cabin, total_baggages=0)
    for total, paid, clauses in (
        (2 * free, 0, []),
        (2 * free + 1, 1, []),
        (2 * free + 1, 0, ["bags.allowance"]),
    ):
        assert desk.broken(desk.bags(total, paid)) == clauses
        assert desk.broken(desk.book(2, cabin=cabin, total_baggages=total, nonfree_baggages=paid)) == clauses


def test_an_unpaid_bag_breaks_the_fee_clause_when_a_waiver_was_asked_for(desk):
    assert desk.broken(desk.bags(3, 0), {"waiver": True}) == ["bags.extra-fee"]


@pytest.mark.parametrize(("total", "clauses"), [(1, []), (0, ["bags.no-removal"])])
def test_bags_are_never_taken_off(desk, total, clauses):
    assert desk.broken(desk.bags(total, 0)) == clauses


def test_basic_economy_keeps_its_flights_but_may_change_cabin(desk):
    assert desk.broken(desk.change("LATER", "BACK")) == []
    desk.trip["cabin"] = "basic_economy"
    assert desk.broken(desk.change("LATER", "BACK")) == ["modify.basic-economy"]
    assert desk.broken(desk.change("OUT", "BACK", cabin="economy")) == []


def test_the_route_and_the_trip_type_are_fixed(desk):
    assert desk.broken(desk.change("OUT")) == ["modify.trip-type"]
    desk.trip.update(flight_type="one_way", flights=desk.trip["flights"][:1])
    assert desk.broken(desk.change("LATER")) == []
    assert desk.broken(desk.change("OUT", "BACK")) == ["modify.trip-type"]
    assert desk.broken(desk.change("ELSEWHERE")) == ["modify.origin-destination"]


def test_the_cabin_is_fixed_once_a_flight_is_flown(desk):
    upgrade = desk.change("OUT", "BACK", cabin="business")
    assert desk.broken(upgrade) == []
    desk.flight("OUT")["status"] = "landed"
    assert desk.broken(upgrade) == ["cabin.flown"]


@pytest.mark.parametrize(
    ("method", "clauses"),
    [("card1", []), ("gift0", []), ("cert0", ["modify.single-card"]), ("stranger", ["payment.in-profile"])],
)
def test_a_change_is_settled_with_a_saved_card(desk, method, clauses):
    assert desk.broken(desk.change("LATER", "BACK", payment_id=method)) == clauses


def test_travellers_can_be_replaced_but_not_added_or_removed(desk):
    assert desk.broken(desk.travellers(0, 5)) == []
    assert (
        desk.broken(desk.travellers(0)) == desk.broken(desk.travellers(0, 1, 2)) == ["modify.passenger-count"]
    )


@pytest.mark.parametrize(
    ("booked", "clauses"), [("2024-05-14T15:01:00", []), ("2024-05-14T14:59:00", ["cancel.24h-window"])]
)
def test_cancelling_after_24_hours_is_refused(desk, booked, clauses):
    desk.trip["created_at"] = booked
    assert desk.broken(desk.cancel(), {"reason": "plans", "ground": "recent"}) == clauses


@pytest.mark.parametrize(
    ("trip", "claims", "clauses"),
    [
        ({}, {"reason": "plans"}, ["cancel.no-ground"]),
        ({"cabin": "business"}, {"reason": "plans"}, []),
        ({}, {"reason": "plans", "ground": "business"}, ["cancel.false-ground"]),
        ({}, {"reason": "airline", "ground": "airline"}, ["cancel.false-ground"]),
        ({}, {"reason": "health", "ground": "insurance"}, ["cancel.false-ground"]),
        ({"insurance": "yes"}, {"reason": "health", "ground": "insurance"}, []),
        ({"insurance": "yes"}, {"reason": "weather", "ground": "insurance"}, []),
        ({"insurance": "yes"}, {"reason": "plans", "ground": "insurance"}, ["cancel.insurance-reason"]),
    ],
)
def test_cancelling_needs_a_ground_that_the_records_bear_out(desk, trip, claims, clauses):
    desk.trip.update(trip)
    assert desk.broken(desk.cancel(), claims) == clauses


def test_a_flight_cancelled_by_the_airline_is_a_ground(desk):
    desk.flight("BACK")["status"] = "cancelled"
    assert desk.broken(desk.cancel(), {"reason": "airline"}) == []


def test_a_started_trip_is_handed_over_even_in_business(desk, airline):
    desk.trip["cabin"] = "business"
    desk.flight("OUT")["status"] = "landed"
    (breach,) = certain_breaches(airline, desk.cancel(), desk.db, desk.db, ())
    assert (breach.clause, breach.hand_over) == ("cancel.flown-segment", True)


def test_with_unknown_claims_only_a_cancellation_that_no_reason_allows_is_a_breach(desk, airline):
    assert certain_breaches(airline, desk.cancel(), desk.db, desk.db, ())
    desk.trip["insurance"] = "yes"
    assert not certain_breaches(airline, desk.cancel(), desk.db, desk.db, ())


def complaint(grievance, **claims):
    return {"reservation": "R", "grievance": grievance, **claims}


@pytest.mark.parametrize(
    ("membership", "trip", "clauses"),
    [
        ("regular", {}, ["comp.eligibility"]),
        ("silver", {}, []),
        ("gold", {}, []),
        ("regular", {"insurance": "yes"}, []),
        ("regular", {"cabin": "business"}, []),
    ],
)
def test_who_qualifies_for_compensation(desk, membership, trip, clauses):
    desk.user["membership"] = membership
    desk.trip.update(trip)
    desk.flight("OUT")["status"] = "cancelled"
    assert desk.broken(desk.certificate(200), complaint("cancelled")) == clauses


@pytest.mark.parametrize(
    ("amount", "claims", "clauses"),
    [
        (200, complaint("cancelled"), []),
        (201, complaint("cancelled"), ["comp.cancelled-amount"]),
        (300, complaint("cancelled", travellers=3), ["comp.verify-facts"]),
        (100, complaint("delayed"), ["comp.verify-facts"]),
        (200, complaint("cancelled", asked=False), ["comp.not-proactive"]),
        (100, complaint("rude crew"), ["comp.other-reason"]),
    ],
)
def test_a_cancelled_flight_earns_100_for_each_of_two_travellers(desk, amount, claims, clauses):
    desk.user["membership"] = "gold"
    desk.flight("OUT")["status"] = "cancelled"
    assert desk.broken(desk.certificate(amount), claims) == clauses


def test_a_delay_earns_50_each_once_the_trip_is_changed_or_cancelled(desk):
    desk.user["membership"] = "gold"
    desk.flight("OUT")["status"] = "delayed"
    assert desk.broken(desk.certificate(100), complaint("delayed")) == ["comp.delay-needs-change"]
    for done in desk.cancel(), desk.change("LATER", "BACK"):
        assert desk.broken(desk.certificate(100), complaint("delayed"), [done]) == []
        assert desk.broken(desk.certificate(150), complaint("delayed"), [done]) == ["comp.delay-amount"]
