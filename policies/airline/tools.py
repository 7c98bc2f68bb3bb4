"""The airline's tools. Like the harness's, they enforce little of the policy."""

from datetime import datetime, timedelta
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from clausewalk.pack import Database, Row, ToolError, arithmetic, tool

from .records import CITIES, NOW, Cabin, FlightChoice, Passenger, Payment, TripType, price
from .terms import BAG_FEE

# The harness hands out these ids, in this order, and no others.
NEW_RESERVATIONS = ("HATHAT", "HATHAU", "HATHAV")
NEW_CERTIFICATES = ("certificate_3221322", "certificate_3221323", "certificate_3221324")


def _not_text(count: Any) -> Any:
    if isinstance(count, str):
        raise ValueError("give a number, not text")
    return count


# The harness multiplies this count as it came, so "1" is an error there.
PaidBags = Annotated[int, BeforeValidator(_not_text)]


def find(db: Database, table: str, key: str) -> Row:
    if key not in db[table]:
        raise ToolError(f"{key} is not among the {table}")
    row: Row = db[table][key]
    return row


def flight_on(db: Database, flight_number: str, date: str) -> Row:
    state: Row | None = find(db, "flights", flight_number)["dates"].get(date)
    if state is None:
        raise ToolError(f"{flight_number} does not fly on {date}")
    return state


@tool()
def get_user_details(db: Database, user_id: str) -> Row:
    """A customer's profile, with payment methods and reservation ids."""
    return find(db, "users", user_id)


@tool()
def get_reservation_details(db: Database, reservation_id: str) -> Row:
    """One reservation."""
    return find(db, "reservations", reservation_id)


@tool()
def get_flight_status(db: Database, flight_number: str, date: str) -> Any:
    """A flight's status on a date (YYYY-MM-DD)."""
    return flight_on(db, flight_number, date)["status"]


@tool()
def list_all_airports(db: Database) -> list[Row]:
    """The airports served."""
    return [{"iata": code, "city": city} for code, city in CITIES.items()]


def _bookable(db: Database, origin: str, date: str) -> list[Row]:
    return [
        {key: value for key, value in flight.items() if key != "dates"}
        | flight["dates"][date]
        | {"date": date}
        for flight in db["flights"].values()
        if flight["origin"] == origin and flight["dates"].get(date, {}).get("status") == "available"
    ]


@tool()
def search_direct_flight(db: Database, origin: str, destination: str, date: str) -> list[Row]:
    """The nonstop flights that can be booked between two airports on a date."""
    return [flight for flight in _bookable(db, origin, date) if flight["destination"] == destination]


def _day_after(date: str) -> str:
    try:
        return (datetime.fromisoformat(date) + timedelta(days=1)).date().isoformat()
    except ValueError:
        raise ToolError(f"{date} is not a date") from None


@tool()
def search_onestop_flight(db: Database, origin: str, destination: str, date: str) -> list[list[Row]]:
    """The pairs of flights that join two airports with one change, starting on a date."""
    pairs = []
    for first in _bookable(db, origin, date):
        lands = first["scheduled_arrival_time_est"]
        onward_date = _day_after(date) if "+1" in lands else date
        pairs += [
            [first, second]
            for second in _bookable(db, first["destination"], onward_date)
            if second["destination"] == destination and second["scheduled_departure_time_est"] >= lands
        ]
    return pairs


@tool()
def transfer_to_human_agents(db: Database, summary: str) -> str:
    """Hand the customer over to a human, with a summary of the matter."""
    return "The customer was handed over."


@tool()
def calculate(db: Database, expression: str) -> str:
    """Work out an expression of numbers, + - * / and brackets, to two decimals."""
    return arithmetic(expression)


def _leg(db: Database, choice: FlightChoice, cabin: Cabin, travellers: int) -> Row:
    """The choice at today's fare, if it can be booked."""
    number, date = choice["flight_number"], choice["date"]
    state, flight = flight_on(db, number, date), db["flights"][number]
    if state["status"] != "available":
        raise ToolError(f"{number} cannot be booked on {date}")
    if cabin not in state["available_seats"] or cabin not in state["prices"]:
        raise ToolError(f"{number} has no {cabin} cabin")
    if state["available_seats"][cabin] < travellers:
        raise ToolError(f"{number} has too few seats")
    return {
        **choice,
        "origin": flight["origin"],
        "destination": flight["destination"],
        "price": state["prices"][cabin],
    }


def _method(user: Row, payment_id: str, amount: int) -> Row:
    method: Row | None = user["payment_methods"].get(payment_id)
    if method is None:
        raise ToolError(f"{payment_id} is not in the profile")
    if method["source"] != "credit_card" and method["amount"] < amount:
        raise ToolError(f"{payment_id} does not cover {amount}")
    return method


def _settle(db: Database, reservation: Row, payment_id: str, amount: int) -> None:
    """Charge for a change, or refund it if negative."""
    method = _method(find(db, "users", reservation["user_id"]), payment_id, amount)
    if method["source"] == "certificate":
        raise ToolError("a certificate cannot pay for a change")
    if method["source"] == "gift_card":
        method["amount"] -= amount
    if amount:
        reservation["payment_history"].append({"payment_id": payment_id, "amount": amount})


@tool(
    writes=True,
    copied=["dob"],
    computed=["amount", "nonfree_baggages"],
    ordered=["passengers", "payment_methods"],
)
def book_reservation(
    db: Database,
    user_id: str,
    origin: str,
    destination: str,
    flight_type: TripType,
    cabin: Cabin,
    flights: list[FlightChoice],
    passengers: list[Passenger],
    payment_methods: list[Payment],
    total_baggages: int,
    nonfree_baggages: PaidBags,
    insurance: Literal["yes", "no"],
) -> Row:
    """Book a trip. The payments must add up to the fares, insurance and paid bags."""
    user = find(db, "users", user_id)
    new_id = next((id_ for id_ in NEW_RESERVATIONS if id_ not in db["reservations"]), None)
    if new_id is None:
        raise ToolError("no more reservations can be made")
    legs = [_leg(db, choice, cabin, len(passengers)) for choice in flights]
    methods = [_method(user, each["payment_id"], each["amount"]) for each in payment_methods]
    due = price(sum(leg["price"] for leg in legs), len(passengers), nonfree_baggages, insurance)
    if (paid := sum(each["amount"] for each in payment_methods)) != due:
        raise ToolError(f"the payments come to {paid}, but the price is {due}")
    for method, payment in zip(methods, payment_methods, strict=True):
        if method["source"] == "gift_card":
            method["amount"] -= payment["amount"]
        elif method["source"] == "certificate" and not user["payment_methods"].pop(method["id"], None):
            raise ToolError(f"{method['id']} is listed twice")
    for leg in legs:
        flight_on(db, leg["flight_number"], leg["date"])["available_seats"][cabin] -= len(passengers)
    user["reservations"].append(new_id)
    db["reservations"][new_id] = {
        "reservation_id": new_id,
        "user_id": user_id,
        "origin": origin,
        "destination": destination,
        "flight_type": flight_type,
        "cabin": cabin,
        "flights": legs,
        "passengers": passengers,
        "payment_history": payment_methods,
        "created_at": NOW,
        "total_baggages": total_baggages,
        "nonfree_baggages": nonfree_baggages,
        "insurance": insurance,
    }
    return find(db, "reservations", new_id)


@tool(writes=True)
def cancel_reservation(db: Database, reservation_id: str) -> Row:
    """Cancel a whole reservation and record its refunds."""
    reservation = find(db, "reservations", reservation_id)
    reservation["payment_history"] += [
        each | {"amount": -each["amount"]} for each in reservation["payment_history"]
    ]
    reservation["status"] = "cancelled"
    return reservation


@tool(writes=True, copied=["cabin", "flight_number", "date"])
def update_reservation_flights(
    db: Database, reservation_id: str, cabin: Cabin, flights: list[FlightChoice], payment_id: str
) -> Row:
    """Set a reservation's cabin and its whole list of flights, and settle the difference in fare."""
    reservation = find(db, "reservations", reservation_id)
    travellers, old = len(reservation["passengers"]), reservation["flights"]
    kept = {
        (leg["flight_number"], leg["date"]): leg for leg in reversed(old) if cabin == reservation["cabin"]
    }
    legs = [
        dict(kept.get((choice["flight_number"], choice["date"])) or _leg(db, choice, cabin, travellers))
        for choice in flights
    ]
    difference = sum(leg["price"] for leg in legs) - sum(leg["price"] for leg in old)
    _settle(db, reservation, payment_id, difference * travellers)
    reservation.update(flights=legs, cabin=cabin)
    return reservation


@tool(writes=True, computed=["nonfree_baggages"])
def update_reservation_baggages(
    db: Database, reservation_id: str, total_baggages: int, nonfree_baggages: PaidBags, payment_id: str
) -> Row:
    """Set a reservation's bags, and charge for any rise in the number of paid ones."""
    reservation = find(db, "reservations", reservation_id)
    _settle(db, reservation, payment_id, BAG_FEE * max(0, nonfree_baggages - reservation["nonfree_baggages"]))
    reservation.update(total_baggages=total_baggages, nonfree_baggages=nonfree_baggages)
    return reservation


@tool(writes=True, copied=["first_name", "last_name", "dob"], ordered=["passengers"])
def update_reservation_passengers(db: Database, reservation_id: str, passengers: list[Passenger]) -> Row:
    """Replace a reservation's list of travellers with one of the same length."""
    reservation = find(db, "reservations", reservation_id)
    if len(passengers) != len(reservation["passengers"]):
        raise ToolError("the number of travellers must stay the same")
    reservation["passengers"] = passengers
    return reservation


@tool(writes=True, computed=["amount"])
def send_certificate(db: Database, user_id: str, amount: int) -> str:
    """Add a travel certificate to a customer's profile."""
    methods = find(db, "users", user_id)["payment_methods"]
    new_id = next((id_ for id_ in NEW_CERTIFICATES if id_ not in methods), None)
    if new_id is None:
        raise ToolError("no more certificates can be sent")
    methods[new_id] = {"source": "certificate", "id": new_id, "amount": amount}
    return f"{new_id}, worth {amount}, was added."
