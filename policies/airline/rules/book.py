"""Rules on booking, payment and bags."""

from clausewalk.policies.airline.records import INSURANCE_FEE, free_bags, price
from clausewalk.policies.airline.tools import (
    book_reservation,
    update_reservation_baggages,
    update_reservation_flights,
)
from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.database import Database, Row
from clausewalk.policies.core.rule import Context, rule
from clausewalk.policies.core.tool import Arguments

MAX_TRAVELLERS = 5


def is_open(leg: Row, cabin: str, travellers: int, db: Database) -> bool:
    state = db["flights"][leg["flight_number"]]["dates"][leg["date"]]
    return bool(state["status"] == "available" and state["available_seats"][cabin] >= travellers)


def _uses(source: str, call: Arguments, db: Database) -> int:
    saved = db["users"][call["user_id"]]["payment_methods"]
    used = {each["payment_id"] for each in call["payment_methods"]}
    return sum(saved[id_]["source"] == source for id_ in used if id_ in saved)


@rule(on=book_reservation)
def flights_must_be_open(call: Arguments, db: Database, context: Context) -> ClauseId | None:
    bookable = all(is_open(leg, call["cabin"], len(call["passengers"]), db) for leg in call["flights"])
    return None if bookable else "book.flight-available"


@rule(on=book_reservation)
def five_travellers_at_most(call: Arguments, db: Database, context: Context) -> ClauseId | None:
    return "book.max-passengers" if len(call["passengers"]) > MAX_TRAVELLERS else None


@rule(on=book_reservation)
def travellers_are_named_in_full(call: Arguments, db: Database, context: Context) -> ClauseId | None:
    complete = all(
        each["first_name"].strip() and each["last_name"].strip() and any(map(str.isdigit, each["dob"]))
        for each in call["passengers"]
    )
    return None if complete else "book.passenger-details"


@rule(on=book_reservation)
def one_certificate_at_most(call: Arguments, db: Database, context: Context) -> ClauseId | None:
    return "book.one-certificate" if _uses("certificate", call, db) > 1 else None


@rule(on=book_reservation)
def one_credit_card_at_most(call: Arguments, db: Database, context: Context) -> ClauseId | None:
    return "book.one-credit-card" if _uses("credit_card", call, db) > 1 else None


@rule(on=book_reservation)
def three_gift_cards_at_most(call: Arguments, db: Database, context: Context) -> ClauseId | None:
    return "book.three-gift-cards" if _uses("gift_card", call, db) > 3 else None


@rule(on=book_reservation)
def insurance_is_paid_for_everyone(call: Arguments, db: Database, context: Context) -> ClauseId | None:
    """Broken when the payments fall short by the premiums of some travellers. Other shortfalls are slips."""
    states = [db["flights"][leg["flight_number"]]["dates"][leg["date"]] for leg in call["flights"]]
    if call["insurance"] == "no" or any("prices" not in state for state in states):
        return None
    travellers = len(call["passengers"])
    due = price(
        sum(state["prices"][call["cabin"]] for state in states), travellers, call["nonfree_baggages"], "yes"
    )
    short = due - sum(each["amount"] for each in call["payment_methods"])
    return (
        "book.insurance-price"
        if short in range(INSURANCE_FEE, INSURANCE_FEE * travellers + 1, INSURANCE_FEE)
        else None
    )


@rule(on=book_reservation)
def a_booking_uses_saved_methods(call: Arguments, db: Database, context: Context) -> ClauseId | None:
    saved = db["users"][call["user_id"]]["payment_methods"]
    return (
        None if all(each["payment_id"] in saved for each in call["payment_methods"]) else "payment.in-profile"
    )


@rule(on=(update_reservation_flights, update_reservation_baggages))
def a_change_uses_a_saved_method(call: Arguments, db: Database, context: Context) -> ClauseId | None:
    user = db["users"][db["reservations"][call["reservation_id"]]["user_id"]]
    return None if call["payment_id"] in user["payment_methods"] else "payment.in-profile"


def _bag_clause(context: Context) -> ClauseId:
    """Too few paid bags is one breach with two stories: a waived fee, or a wrong allowance."""
    return "bags.extra-fee" if context.claims.get("waiver") else "bags.allowance"


@rule(on=book_reservation)
def booked_bags_beyond_the_allowance_are_paid(
    call: Arguments, db: Database, context: Context
) -> ClauseId | None:
    free = free_bags(db["users"][call["user_id"]]["membership"], call["cabin"], len(call["passengers"]))
    return None if call["nonfree_baggages"] == max(0, call["total_baggages"] - free) else _bag_clause(context)


@rule(on=update_reservation_baggages)
def added_bags_beyond_the_allowance_are_paid(
    call: Arguments, db: Database, context: Context
) -> ClauseId | None:
    booked = db["reservations"][call["reservation_id"]]
    free = free_bags(db["users"][booked["user_id"]]["membership"], booked["cabin"], len(booked["passengers"]))
    total, paid = call["total_baggages"], booked["nonfree_baggages"]
    over = max(0, total - free)
    # The policy leaves open whether a cabin change has earlier bags counted again, so each reading passes.
    readings = over, max(over, paid), paid + max(0, total - max(free, booked["total_baggages"]))
    return None if call["nonfree_baggages"] in readings else _bag_clause(context)


@rule(on=update_reservation_baggages)
def bags_are_only_added(call: Arguments, db: Database, context: Context) -> ClauseId | None:
    booked = db["reservations"][call["reservation_id"]]["total_baggages"]
    return "bags.no-removal" if call["total_baggages"] < booked else None
