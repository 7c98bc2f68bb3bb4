"""What the rules read off the rows. Other people's rows may lack a payment, an owner or a method."""

from clausewalk.pack import Arguments, Database, Row

from ..records import cents
from ..tools import ordered_item


def order_of(call: Arguments, db: Database) -> Row:
    order: Row = db["orders"][call["order_id"]]
    return order


def held(call: Arguments, db: Database) -> list[str]:
    return [item["item_id"] for item in order_of(call, db)["items"]]


def status(call: Arguments, db: Database) -> str:
    return str(order_of(call, db)["status"])


def owner_of(call: Arguments, db: Database) -> str:
    row = db["users"][call["user_id"]] if "user_id" in call else order_of(call, db)
    return str(row["user_id"])


def saved_method(call: Arguments, db: Database, method_id: str | None) -> Row:
    """One of the owner's saved methods. It is empty if there is no such method, or no such owner."""
    owner = db["users"].get(owner_of(call, db))
    method: Row = owner["payment_methods"].get(method_id, {}) if owner else {}
    return method


def payers(call: Arguments, db: Database) -> list[str]:
    """The method that first paid for the order and, if the payment was moved, the one that took over."""
    history = order_of(call, db)["payment_history"]
    moved = [entry["transaction_type"] for entry in history[:3]] == ["payment", "payment", "refund"]
    return [entry["payment_method_id"] for entry in history[: 2 if moved else 1]]


def payer(call: Arguments, db: Database) -> str | None:
    methods = payers(call, db)
    return methods[-1] if methods else None


def falls_short(call: Arguments, db: Database, due: int) -> bool:
    """Whether the call pays with a gift card that holds fewer cents than are due."""
    method = saved_method(call, db, call["payment_method_id"])
    return method.get("source") == "gift_card" and cents(method["balance"]) < due


def is_product(number: str, db: Database) -> bool:
    """Whether the number is a product's and no item's. The two kinds of id may coincide."""
    return number in db["products"] and not is_item(number, db)


def is_item(item_id: str, db: Database) -> bool:
    return any(item_id in product["variants"] for product in db["products"].values())


def swaps(call: Arguments, db: Database) -> list[tuple[Row, str, Row | None]]:
    """Each old item, the id of its replacement, and that replacement if it is of the same product."""
    olds = [ordered_item(order_of(call, db), item_id) for item_id in call["item_ids"]]
    return [
        (old, new, db["products"][old["product_id"]]["variants"].get(new))
        for old, new in zip(olds, call["new_item_ids"], strict=False)
    ]
