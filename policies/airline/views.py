"""What descriptions and figures are checked against."""

from clausewalk.pack import Database, Row

from .records import TODAY, free_bags


def minutes(time: str) -> int:
    return int(time[:2]) * 60 + int(time[3:5])


def nonstops(db: Database, origin: str, destination: str, date: str, cabin: str) -> list[Row]:
    rows = []
    for number, flight in db["flights"].items():
        if flight["destination"] != destination or flight["origin"] != origin:
            continue
        if (state := flight["dates"].get(date)) and state["status"] == "available":
            leaves, lands = flight["scheduled_departure_time_est"], flight["scheduled_arrival_time_est"]
            length = minutes(lands) - minutes(leaves)
            rows.append(
                {
                    "id": number,
                    "leaves": leaves,
                    "lands": lands,
                    "minutes": length,
                    "price": state["prices"][cabin],
                }
            )
    return rows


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
