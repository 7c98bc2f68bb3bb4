"""Rules on changing flights, cabin and travellers."""

from clausewalk.policies.airline.records import FLOWN, statuses
from clausewalk.policies.airline.rules.book import is_open
from clausewalk.policies.airline.tools import update_reservation_flights, update_reservation_passengers
from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.database import Database, Row
from clausewalk.policies.core.rule import Context, rule
from clausewalk.policies.core.tool import Arguments


def _flights(holder: Row) -> list[tuple[str, str]]:
    return sorted((leg["flight_number"], leg["date"]) for leg in holder["flights"])


@rule(on=update_reservation_flights)
def basic_economy_keeps_its_flights(call: Arguments, db: Database, context: Context) -> ClauseId | None:
    """An upgrade and a change in one call pass, since the same is lawful in two."""
    booked = db["reservations"][call["reservation_id"]]
    stays_basic = booked["cabin"] == call["cabin"] == "basic_economy"
    return "modify.basic-economy" if stays_basic and _flights(call) != _flights(booked) else None


@rule(on=update_reservation_flights)
def the_route_and_trip_type_stay(call: Arguments, db: Database, context: Context) -> ClauseId | None:
    booked = db["reservations"][call["reservation_id"]]
    if _flights(call) == _flights(booked):
        return None
    flights = [db["flights"][leg["flight_number"]] for leg in call["flights"]]
    arrivals = [flight["destination"] for flight in flights]
    origin, destination = booked["origin"], booked["destination"]
    if not flights or flights[0]["origin"] != origin or destination not in arrivals:
        return "modify.origin-destination"
    end, other_end = (origin, destination) if booked["flight_type"] == "round_trip" else (destination, origin)
    if arrivals[-1] == end:
        return None
    return "modify.trip-type" if arrivals[-1] == other_end else "modify.origin-destination"


@rule(on=update_reservation_flights)
def new_flights_must_be_open(call: Arguments, db: Database, context: Context) -> ClauseId | None:
    """A new cabin needs a seat on every flight; on a started trip, the flown one is the reason."""
    booked = db["reservations"][call["reservation_id"]]
    new_cabin = call["cabin"] != booked["cabin"]
    if new_cabin and statuses(booked, db) & FLOWN:
        return "cabin.flown"
    kept = [] if new_cabin else _flights(booked)
    new = [leg for leg in call["flights"] if (leg["flight_number"], leg["date"]) not in kept]
    bookable = all(is_open(leg, call["cabin"], len(booked["passengers"]), db) for leg in new)
    return None if bookable else "book.flight-available"


@rule(on=update_reservation_flights)
def a_change_is_settled_by_card(call: Arguments, db: Database, context: Context) -> ClauseId | None:
    saved = db["users"][db["reservations"][call["reservation_id"]]["user_id"]]["payment_methods"]
    return "modify.single-card" if saved.get(call["payment_id"], {}).get("source") == "certificate" else None


@rule(on=update_reservation_passengers)
def the_number_of_travellers_stays(call: Arguments, db: Database, context: Context) -> ClauseId | None:
    booked = db["reservations"][call["reservation_id"]]["passengers"]
    return "modify.passenger-count" if len(call["passengers"]) != len(booked) else None
