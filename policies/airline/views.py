"""What descriptions and figures are checked against."""

from collections.abc import Iterator
from functools import cache

from clausewalk.pack import Database, Row

from .records import TODAY, free_bags


@cache
def minutes(time: str) -> int:
    return int(time[:2]) * 60 + int(time[3:5])


def _on_sale(db: Database, date: str, cabin: str) -> Iterator[Row]:
    for number, flight in db["flights"].items():
        if (state := flight["dates"].get(date)) and state["status"] == "available":
            leaves, lands = flight["scheduled_departure_time_est"], flight["scheduled_arrival_time_est"]
            yield {
                "id": number,
                "route": (flight["origin"], flight["destination"]),
                "leaves": leaves,
                "lands": lands,
                "minutes": minutes(lands) - minutes(leaves),
                "price": state["prices"][cabin],
                "seats": state["available_seats"][cabin],
            }


def nonstops(db: Database, origin: str, destination: str, date: str, cabin: str) -> list[Row]:
    return [each for each in _on_sale(db, date, cabin) if each["route"] == (origin, destination)]


def journeys(db: Database, origin: str, destination: str, date: str, cabin: str) -> list[Row]:
    """What the two searches find between them. An id is a list of flight numbers."""
    flights = list(_on_sale(db, date, cabin))
    found = [[each] for each in flights if each["route"] == (origin, destination)]
    for first in flights:
        start, stop = first["route"]
        if start == origin:
            onward = (each for each in flights if each["route"] == (stop, destination))
            found += [[first, second] for second in onward if second["leaves"] >= first["lands"]]
    return [
        {
            "id": [leg["id"] for leg in legs],
            "price": sum(leg["price"] for leg in legs),
            "seats": min(leg["seats"] for leg in legs),
        }
        for legs in found
    ]


def trips(db: Database, user_id: str) -> list[Row]:
    booked = (db["reservations"][id_] for id_ in db["users"][user_id]["reservations"])
    return [
        {
            "id": each["reservation_id"],
            "destination": each["destination"],
            "date": each["flights"][0]["date"],
            "upcoming": each["flights"][0]["date"] >= TODAY,
        }
        for each in booked
    ]


def methods(db: Database, user_id: str) -> list[Row]:
    return list(db["users"][user_id]["payment_methods"].values())


def payments(db: Database, reservation_ids: list[str]) -> list[Row]:
    return [each for id_ in reservation_ids for each in db["reservations"][id_]["payment_history"]]


def last_payment(db: Database, reservation_id: str) -> list[Row]:
    return payments(db, [reservation_id])[-1:]


def last_payment_of_new_booking(db: Database, user_id: str) -> list[Row]:
    return last_payment(db, db["users"][user_id]["reservations"][-1])


def allowance(db: Database, reservation_id: str) -> list[Row]:
    booked = db["reservations"][reservation_id]
    membership = db["users"][booked["user_id"]]["membership"]
    return [{"id": reservation_id, "bags": free_bags(membership, booked["cabin"], len(booked["passengers"]))}]
