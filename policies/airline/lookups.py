"""The tools that write nothing."""

from typing import Any

from clausewalk.policies.airline.records import CITIES
from clausewalk.policies.core.arithmetic import arithmetic
from clausewalk.policies.core.database import Database, Row
from clausewalk.policies.core.tool import ToolError, tool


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


@tool()
def search_onestop_flight(db: Database, origin: str, destination: str, date: str) -> list[list[Row]]:
    """The pairs of flights that join two airports with one change, starting on a date."""
    pairs = []
    for first in _bookable(db, origin, date):
        lands = first["scheduled_arrival_time_est"]
        onward_date = f"{date[:8]}{int(date[8:]) + 1:02d}" if "+1" in lands else date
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
