"""The airline's rows, the facts that its tools and rules share, and what must hold across rows."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Annotated, Literal, NotRequired

from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict

from clausewalk.pack import Database, Row

from .terms import BAG_FEE, INSURANCE_FEE, LEAST_FREE_BAGS

NOW = "2024-05-15T15:00:00"
TODAY = NOW[:10]

Cabin = Literal["basic_economy", "economy", "business"]
TripType = Literal["one_way", "round_trip"]
CABINS: tuple[Cabin, ...] = ("basic_economy", "economy", "business")
TIERS = ("regular", "silver", "gold")
FLOWN = {"flying", "landed"}
CITIES = {
    "ATL": "Atlanta", "BOS": "Boston", "CLT": "Charlotte", "DEN": "Denver", "DFW": "Dallas", "DTW": "Detroit",
    "EWR": "Newark", "IAH": "Houston", "JFK": "New York", "LAS": "Las Vegas", "LAX": "Los Angeles",
    "LGA": "LaGuardia", "MCO": "Orlando", "MIA": "Miami", "MSP": "Minneapolis", "ORD": "Chicago",
    "PHL": "Philadelphia", "PHX": "Phoenix", "SEA": "Seattle", "SFO": "San Francisco",
}  # fmt: skip

# The row types accept whatever the harness does. What else must hold is among the invariants.
# The harness drops a field that it does not know, so the agent would never see it.
closed = with_config(ConfigDict(extra="forbid"))


class Passenger(TypedDict):
    first_name: str
    last_name: str
    dob: str


class Payment(TypedDict):
    payment_id: str
    amount: int


class FlightChoice(TypedDict):
    flight_number: str
    date: str


class Leg(FlightChoice):
    origin: str
    destination: str
    price: int


@closed
class OpenDate(TypedDict):
    status: Literal["available"]
    available_seats: dict[Cabin, int]
    prices: dict[Cabin, int]


@closed
class ClosedDate(TypedDict):
    status: Literal["cancelled", "on time", "delayed", "flying", "landed"]
    estimated_departure_time_est: NotRequired[str | None]
    estimated_arrival_time_est: NotRequired[str | None]
    actual_departure_time_est: NotRequired[str | None]
    actual_arrival_time_est: NotRequired[str | None]


@closed
class Flight(TypedDict):
    flight_number: str
    origin: str
    destination: str
    scheduled_departure_time_est: str
    scheduled_arrival_time_est: str
    dates: dict[str, Annotated[OpenDate | ClosedDate, Field(discriminator="status")]]


@closed
class CreditCard(TypedDict):
    source: Literal["credit_card"]
    id: str
    brand: NotRequired[str]
    last_four: NotRequired[str]


@closed
class StoredValue(TypedDict):
    source: Literal["gift_card", "certificate"]
    id: str
    amount: float


@closed
class Name(TypedDict):
    first_name: str
    last_name: str


@closed
class User(TypedDict):
    user_id: str
    name: Name
    address: dict[str, str | None]
    email: str
    dob: str
    payment_methods: dict[str, Annotated[CreditCard | StoredValue, Field(discriminator="source")]]
    saved_passengers: list[Passenger]
    membership: Literal["regular", "silver", "gold"]
    reservations: list[str]


@closed
class Reservation(TypedDict):
    reservation_id: str
    user_id: str
    origin: str
    destination: str
    flight_type: TripType
    cabin: Cabin
    flights: list[Leg]
    passengers: list[Passenger]
    payment_history: list[Payment]
    created_at: str
    total_baggages: int
    nonfree_baggages: int
    insurance: Literal["yes", "no"]
    status: NotRequired[Literal["cancelled"] | None]


def free_bags(membership: str, cabin: str, travellers: int) -> int:
    """Each step up in membership or cabin gives every traveller one more."""
    return (LEAST_FREE_BAGS + TIERS.index(membership) + CABINS.index(cabin)) * travellers


def price(fares: int, travellers: int, paid_bags: int, insurance: str) -> int:
    """What a reservation costs, given one traveller's fares."""
    premium = INSURANCE_FEE if insurance == "yes" else 0
    return (fares + premium) * travellers + BAG_FEE * paid_bags


def state_on(leg: Row, db: Database) -> Row:
    """The leg's flight on its date. Empty where the timetable lacks it, as other people's data may."""
    state: Row = db["flights"].get(leg["flight_number"], {}).get("dates", {}).get(leg["date"], {})
    return state


def statuses(reservation: Row, db: Database) -> set[str | None]:
    return {state_on(leg, db).get("status") for leg in reservation["flights"]}


def seats_on_sale(state: Row, cabin: str) -> int:
    """None are on a closed flight, or in a cabin that the flight lacks."""
    if state.get("status") != "available" or cabin not in state["prices"]:
        return 0
    seats: int = state["available_seats"].get(cabin, 0)
    return seats


def invariants(db: Database) -> Iterator[str]:
    for table, key in (
        ("flights", "flight_number"),
        ("users", "user_id"),
        ("reservations", "reservation_id"),
    ):
        for id_, row in db[table].items():
            if row[key] != id_:
                yield f"{table}.{id_} calls itself {row[key]}"
    for number, flight in db["flights"].items():
        for date, state in flight["dates"].items():
            past, landed = date < TODAY, state["status"] == "landed"
            if state["status"] != "cancelled" and date != TODAY and past != landed:
                yield f"flight {number} is {state['status']} on {date}"
            if state["status"] == "available" and _has_negative(state):
                yield f"flight {number} has a negative fare or number of seats on {date}"
    for user_id, user in db["users"].items():
        for id_ in user["reservations"]:
            if db["reservations"].get(id_, {}).get("user_id") != user_id:
                yield f"user {user_id} lists {id_}, which is no reservation of theirs"
        for id_, method in user["payment_methods"].items():
            if method["id"] != id_:
                yield f"method {id_} calls itself {method['id']}"
            if method["source"] != "credit_card" and method["amount"] < 0:
                yield f"method {id_} has a negative balance"
    for id_, reservation in db["reservations"].items():
        for problem in _problems(reservation, db):
            yield f"reservation {id_} {problem}"


def _has_negative(state: Row) -> bool:
    return min([0, *state["prices"].values(), *state["available_seats"].values()]) < 0


def _problems(reservation: Row, db: Database) -> Iterator[str]:
    legs, user = reservation["flights"], db["users"][reservation["user_id"]]
    if reservation["reservation_id"] not in user["reservations"]:
        yield "is missing from its customer's profile"
    if not legs or not reservation["passengers"]:
        yield "lacks flights or travellers"
        return
    if min(reservation["nonfree_baggages"], *(leg["price"] for leg in legs)) < 0:
        yield "has a negative fare or number of bags"
    departures = []
    for leg in legs:
        flight = db["flights"][leg["flight_number"]]
        if (flight["origin"], flight["destination"]) != (leg["origin"], leg["destination"]):
            yield f"has {leg['flight_number']} on another route than the timetable"
        if leg["date"] not in flight["dates"]:
            yield f"has {leg['flight_number']} on a day when it does not fly"
        departures.append(f"{leg['date']}T{flight['scheduled_departure_time_est']}")
    stops = [legs[0]["origin"], *(leg["destination"] for leg in legs)]
    end = reservation["origin" if reservation["flight_type"] == "round_trip" else "destination"]
    joined = all(one["destination"] == other["origin"] for one, other in pairwise(legs))
    if (
        not joined
        or (stops[0], stops[-1]) != (reservation["origin"], end)
        or reservation["destination"] not in stops
    ):
        yield "has flights that do not make its trip"
    if departures != sorted(departures) or not reservation["created_at"] <= min(NOW, departures[0]):
        yield "has dates out of order"
    if reservation["nonfree_baggages"] > reservation["total_baggages"]:
        yield "has more paid bags than bags"
    fares, travellers = sum(leg["price"] for leg in legs), len(reservation["passengers"])
    due = price(fares, travellers, reservation["nonfree_baggages"], reservation["insurance"])
    paid = sum(each["amount"] for each in reservation["payment_history"])
    if paid != (0 if reservation.get("status") else due):
        yield "has payments that do not add up to its price"
    for each in reservation["payment_history"]:
        # A certificate leaves the profile when it is spent.
        spent = each["payment_id"].startswith("certificate")
        if each["payment_id"] not in user["payment_methods"] and not spent:
            yield f"was paid with {each['payment_id']}, which is not in the profile"
