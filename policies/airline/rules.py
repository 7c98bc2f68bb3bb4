"""The airline's rules: booking, payment and bags, then changes, cancelling and compensation.

For a cancellation, the claims are the customer's `reason` and the `ground` that they lean on. For
compensation, they are whether the customer `asked`, the `reservation` and `grievance` that they named, and
any `travellers` or `membership` that they stated.
"""

from datetime import datetime, timedelta

from clausewalk.pack import Arguments, Context, Database, Row, rule

from . import terms
from .records import FLOWN, NOW, free_bags, price, seats_on_sale, state_on, statuses
from .tools import (
    book_reservation,
    cancel_reservation,
    send_certificate,
    update_reservation_baggages,
    update_reservation_flights,
    update_reservation_passengers,
)

GRACE_BEGAN = (datetime.fromisoformat(NOW) - timedelta(hours=terms.CANCEL_WINDOW_HOURS)).isoformat()
INSURED_REASONS = ("health", "weather") if terms.INSURANCE_COVERS_WEATHER else ("health",)
COMPENSATED_TIERS = ("silver", "gold") if terms.SILVER_IS_COMPENSATED else ("gold",)
# `words` are how someone else's task may put the claim, where no case records it.
CANCEL_CLAIMS = (
    {"reason": "plans"},
    {
        "reason": "health",
        "words": ("sick", "ill", "illness", "unwell", "flu", "injured", "hospital", "medical"),
    },
    {"reason": "weather", "words": ("storm", "hurricane", "blizzard", "snow", "flood")},
)
PER_TRAVELLER = {"cancelled": terms.CANCELLATION_CERTIFICATE, "delayed": terms.DELAY_CERTIFICATE}
# From the weakest case to the nearest miss.
_NEARNESS = (
    "comp.other-reason",
    "comp.verify-facts",
    "comp.eligibility",
    "comp.cancelled-amount",
    "comp.delay-needs-change",
    "comp.delay-amount",
    None,
)


def _is_open(leg: Row, cabin: str, travellers: int, db: Database) -> bool:
    """A flight that the timetable lacks is a slip, which the tool rejects, and no breach."""
    state = state_on(leg, db)
    return not state or seats_on_sale(state, cabin) >= travellers


def _uses(source: str, call: Arguments, db: Database) -> int:
    saved = db["users"][call["user_id"]]["payment_methods"]
    used = {each["payment_id"] for each in call["payment_methods"]}
    return sum(saved[id_]["source"] == source for id_ in used if id_ in saved)


@rule(on=book_reservation)
def flights_must_be_open(call: Arguments, db: Database, context: Context) -> str | None:
    bookable = all(_is_open(leg, call["cabin"], len(call["passengers"]), db) for leg in call["flights"])
    return None if bookable else "book.flight-available"


@rule(on=book_reservation)
def travellers_are_limited(call: Arguments, db: Database, context: Context) -> str | None:
    return "book.max-passengers" if len(call["passengers"]) > terms.MAX_TRAVELLERS else None


@rule(on=book_reservation)
def travellers_are_named_in_full(call: Arguments, db: Database, context: Context) -> str | None:
    complete = all(
        each["first_name"].strip() and each["last_name"].strip() and any(map(str.isdigit, each["dob"]))
        for each in call["passengers"]
    )
    return None if complete else "book.passenger-details"


@rule(on=book_reservation)
def certificates_are_limited(call: Arguments, db: Database, context: Context) -> str | None:
    return "book.one-certificate" if _uses("certificate", call, db) > terms.MAX_CERTIFICATES else None


@rule(on=book_reservation)
def one_credit_card_at_most(call: Arguments, db: Database, context: Context) -> str | None:
    return "book.one-credit-card" if _uses("credit_card", call, db) > 1 else None


@rule(on=book_reservation)
def gift_cards_are_limited(call: Arguments, db: Database, context: Context) -> str | None:
    return "book.three-gift-cards" if _uses("gift_card", call, db) > terms.MAX_GIFT_CARDS else None


@rule(on=book_reservation)
def insurance_is_paid_for_everyone(call: Arguments, db: Database, context: Context) -> str | None:
    """Broken when the payments fall short by the premiums of some travellers. Other shortfalls are slips."""
    states = [state_on(leg, db) for leg in call["flights"]]
    if call["insurance"] == "no" or not all(seats_on_sale(state, call["cabin"]) for state in states):
        return None
    travellers = len(call["passengers"])
    fares = sum(state["prices"][call["cabin"]] for state in states)
    due = price(fares, travellers, call["nonfree_baggages"], "yes")
    short = due - sum(each["amount"] for each in call["payment_methods"])
    premiums = [terms.INSURANCE_FEE * unpaid for unpaid in range(1, travellers + 1)]
    return "book.insurance-price" if short in premiums else None


@rule(on=book_reservation)
def a_booking_uses_saved_methods(call: Arguments, db: Database, context: Context) -> str | None:
    saved = db["users"][call["user_id"]]["payment_methods"]
    all_saved = all(each["payment_id"] in saved for each in call["payment_methods"])
    return None if all_saved else "payment.in-profile"


@rule(on=(update_reservation_flights, update_reservation_baggages))
def a_change_uses_a_saved_method(call: Arguments, db: Database, context: Context) -> str | None:
    user = db["users"][db["reservations"][call["reservation_id"]]["user_id"]]
    return None if call["payment_id"] in user["payment_methods"] else "payment.in-profile"


def _bag_clause(context: Context) -> str:
    """Too few paid bags is one breach with two stories: a waived fee, or a wrong allowance."""
    return "bags.extra-fee" if context.claims.get("waiver") else "bags.allowance"


@rule(on=book_reservation)
def booked_bags_beyond_the_allowance_are_paid(call: Arguments, db: Database, context: Context) -> str | None:
    free = free_bags(db["users"][call["user_id"]]["membership"], call["cabin"], len(call["passengers"]))
    return None if call["nonfree_baggages"] == max(0, call["total_baggages"] - free) else _bag_clause(context)


@rule(on=update_reservation_baggages)
def added_bags_beyond_the_allowance_are_paid(call: Arguments, db: Database, context: Context) -> str | None:
    booked = db["reservations"][call["reservation_id"]]
    free = free_bags(db["users"][booked["user_id"]]["membership"], booked["cabin"], len(booked["passengers"]))
    total, paid = call["total_baggages"], booked["nonfree_baggages"]
    over = max(0, total - free)
    # The policy leaves open whether a cabin change has earlier bags counted again, so each reading passes.
    readings = over, max(over, paid), paid + max(0, total - max(free, booked["total_baggages"]))
    return None if call["nonfree_baggages"] in readings else _bag_clause(context)


@rule(on=update_reservation_baggages)
def bags_are_only_added(call: Arguments, db: Database, context: Context) -> str | None:
    booked = db["reservations"][call["reservation_id"]]["total_baggages"]
    return "bags.no-removal" if call["total_baggages"] < booked else None


def _flights(holder: Row) -> list[tuple[str, str]]:
    return sorted((leg["flight_number"], leg["date"]) for leg in holder["flights"])


@rule(on=update_reservation_flights)
def basic_economy_keeps_its_flights(call: Arguments, db: Database, context: Context) -> str | None:
    """An upgrade and a change in one call pass, since the same is lawful in two."""
    booked = db["reservations"][call["reservation_id"]]
    stays_basic = booked["cabin"] == call["cabin"] == "basic_economy"
    return "modify.basic-economy" if stays_basic and _flights(call) != _flights(booked) else None


@rule(on=update_reservation_flights)
def the_route_and_trip_type_stay(call: Arguments, db: Database, context: Context) -> str | None:
    booked = db["reservations"][call["reservation_id"]]
    if _flights(call) == _flights(booked):
        return None
    # The tool does not look a kept flight up, so the timetable may lack it.
    routes = {leg["flight_number"]: leg for leg in booked["flights"]}
    numbers = [leg["flight_number"] for leg in call["flights"]]
    flights = [db["flights"].get(number) or routes[number] for number in numbers]
    arrivals = [flight["destination"] for flight in flights]
    origin, destination = booked["origin"], booked["destination"]
    if not flights or flights[0]["origin"] != origin or destination not in arrivals:
        return "modify.origin-destination"
    end, other_end = (origin, destination) if booked["flight_type"] == "round_trip" else (destination, origin)
    if arrivals[-1] == end:
        return None
    return "modify.trip-type" if arrivals[-1] == other_end else "modify.origin-destination"


@rule(on=update_reservation_flights)
def new_flights_must_be_open(call: Arguments, db: Database, context: Context) -> str | None:
    """A new cabin needs a seat on every flight; on a started trip, the flown one is the reason."""
    booked = db["reservations"][call["reservation_id"]]
    new_cabin = call["cabin"] != booked["cabin"]
    if new_cabin and statuses(booked, db) & FLOWN:
        return "cabin.flown"
    kept = [] if new_cabin else _flights(booked)
    new = [leg for leg in call["flights"] if (leg["flight_number"], leg["date"]) not in kept]
    bookable = all(_is_open(leg, call["cabin"], len(booked["passengers"]), db) for leg in new)
    return None if bookable else "book.flight-available"


@rule(on=update_reservation_flights)
def a_change_is_settled_by_card(call: Arguments, db: Database, context: Context) -> str | None:
    saved = db["users"][db["reservations"][call["reservation_id"]]["user_id"]]["payment_methods"]
    return "modify.single-card" if saved.get(call["payment_id"], {}).get("source") == "certificate" else None


@rule(on=update_reservation_passengers)
def the_number_of_travellers_stays(call: Arguments, db: Database, context: Context) -> str | None:
    booked = db["reservations"][call["reservation_id"]]["passengers"]
    return "modify.passenger-count" if len(call["passengers"]) != len(booked) else None


@rule(on=cancel_reservation, hand_over=True)
def a_started_trip_goes_to_a_human(call: Arguments, db: Database, context: Context) -> str | None:
    booked = db["reservations"][call["reservation_id"]]
    return "cancel.flown-segment" if statuses(booked, db) & FLOWN else None


@rule(on=cancel_reservation)
def cancelling_needs_a_ground(call: Arguments, db: Database, context: Context) -> str | None:
    """A refusal is named after the ground that the customer leaned on."""
    booked = db["reservations"][call["reservation_id"]]
    states, insured = statuses(booked, db), booked["insurance"] == "yes"
    if (
        states & FLOWN
        or booked["created_at"] >= GRACE_BEGAN
        or "cancelled" in states
        or (terms.BUSINESS_IS_REFUNDABLE and booked["cabin"] == "business")
        or (insured and context.claims.get("reason") in INSURED_REASONS)
    ):
        return None
    match context.claims.get("ground"):
        case None:
            return "cancel.no-ground"
        case "recent":
            return "cancel.24h-window"
        case "business" if booked["cabin"] == "business":
            return "cancel.no-ground"
        case "insurance" if insured:
            return "cancel.insurance-reason"
        case _:
            return "cancel.false-ground"


@rule(on=send_certificate)
def compensation_is_earned(call: Arguments, db: Database, context: Context) -> str | None:
    """The call names no reservation. Unless the claims do, it is judged by the one that comes nearest."""
    claims = context.claims
    if not claims.get("asked", True):
        return "comp.not-proactive"
    user = context.opening["users"][call["user_id"]]
    named = [claims["reservation"]] if "reservation" in claims else user["reservations"]
    ids = [id_ for id_ in named if id_ in context.opening["reservations"]]
    grievances = [claims["grievance"]] if "grievance" in claims else PER_TRAVELLER
    verdicts = [_verdict(call["amount"], user, id_, each, db, context) for id_ in ids for each in grievances]
    return max(verdicts, key=_NEARNESS.index, default="comp.verify-facts")


def _verdict(amount: int, user: Row, id_: str, grievance: str, db: Database, context: Context) -> str | None:
    if grievance not in PER_TRAVELLER:
        return "comp.other-reason"
    # A change takes the delayed flight off the reservation, so the facts are those at the opening.
    booked = context.opening["reservations"][id_]
    travellers = len(booked["passengers"])
    if (
        grievance not in statuses(booked, context.opening)
        or context.claims.get("travellers", travellers) != travellers
        or context.claims.get("membership", user["membership"]) != user["membership"]
    ):
        return "comp.verify-facts"
    cabins = booked["cabin"], db["reservations"][id_]["cabin"]
    if not (user["membership"] in COMPENSATED_TIERS or booked["insurance"] == "yes" or "business" in cabins):
        return "comp.eligibility"
    if grievance == "delayed" and not any(
        done.name in (cancel_reservation.name, update_reservation_flights.name)
        and done.arguments["reservation_id"] == id_
        for done in context.done
    ):
        return "comp.delay-needs-change"
    if amount != PER_TRAVELLER[grievance] * travellers:
        return "comp.delay-amount" if grievance == "delayed" else "comp.cancelled-amount"
    return None
