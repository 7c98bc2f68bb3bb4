"""The tools that behave otherwise in the first τ-bench.

It also mishandles a fourth booking or certificate in one conversation. Here those stay errors, so that no
exported gold rests on them.
"""

from typing import Literal

from clausewalk.pack import Database, Row, tool

from . import tools
from .records import Cabin, FlightChoice, Passenger, Payment, TripType


@tool(writes=True)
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
    nonfree_baggages: int,
    insurance: Literal["yes", "no"],
) -> Row:
    """Book a trip. Its seats stay on sale."""
    trip = user_id, origin, destination, flight_type, cabin, flights, passengers
    booked: Row = tools.book_reservation.function(
        db, *trip, payment_methods, total_baggages, nonfree_baggages, insurance
    )
    for leg in flights:
        tools.flight_on(db, leg["flight_number"], leg["date"])["available_seats"][cabin] += len(passengers)
    return booked


@tool(writes=True)
def update_reservation_flights(
    db: Database, reservation_id: str, cabin: Cabin, flights: list[FlightChoice], payment_id: str
) -> Row:
    """Set a reservation's flights. A new cabin is charged for, but the record keeps the old one."""
    old = tools.find(db, "reservations", reservation_id)["cabin"]
    reservation: Row = tools.update_reservation_flights.function(
        db, reservation_id, cabin, flights, payment_id
    )
    reservation["cabin"] = old
    return reservation
