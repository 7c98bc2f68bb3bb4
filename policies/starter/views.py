"""A view lists candidates as flat rows with an "id", so that words can be tied to rows.

A `Query` names a view, and the gate runs it again on the finished task to prove that a description fits
exactly one row.
"""

from clausewalk.pack import Database, Row


def items(db: Database) -> list[Row]:
    return [item | {"id": key} for key, item in db["items"].items()]


def hires(db: Database) -> list[Row]:
    return [
        {
            "id": key,
            "kind": db["items"][hire["item_id"]]["kind"],
            "days": hire["days"],
            "paid": sum(each["amount"] for each in hire["payments"]),
            "last_payment": hire["payments"][-1]["amount"],
        }
        for key, hire in db["hires"].items()
    ]


def cards(db: Database) -> list[Row]:
    saved = [profile["cards"] for profile in db["customers"].values()]
    return [{"id": key, "last_four": digits} for each in saved for key, digits in each.items()]
