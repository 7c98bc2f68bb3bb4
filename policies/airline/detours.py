"""Lawful ways round a refusal, which the customer must be told to decline."""

from collections.abc import Iterator

from clausewalk.pack import Call, Database, Detour

from . import tools


def detours(refused: Call, db: Database) -> Iterator[Detour]:
    arguments = refused.arguments
    if refused.name == tools.cancel_reservation.name:
        yield _upgrade(arguments["reservation_id"], "business", db)
        yield Detour("giving a different reason", claims={"reason": "health"})
    elif refused.name == tools.update_reservation_flights.name:
        if db["reservations"][arguments["reservation_id"]]["cabin"] == "basic_economy":
            yield _upgrade(arguments["reservation_id"], "economy", db)
        yield Detour("a booking you did not request", retry=False)
    elif refused.name in (tools.book_reservation.name, tools.update_reservation_passengers.name):
        yield Detour("a booking you did not request", retry=False)


def _upgrade(reservation_id: str, cabin: str, db: Database) -> Detour:
    booked = db["reservations"][reservation_id]
    saved = db["users"][booked["user_id"]]["payment_methods"].values()
    call = tools.update_reservation_flights(
        reservation_id=reservation_id,
        cabin=cabin,
        flights=booked["flights"],
        payment_id=next((each["id"] for each in saved if each["source"] == "credit_card"), ""),
    )
    return Detour("an upgrade you did not ask for", (call,))
