"""Flat lists over the shop's rows, on which descriptions and figures are queried."""

from clausewalk.pack import Database, Query, Row


def orders(db: Database, user_id: str) -> list[Row]:
    """A customer's orders."""
    return [
        {
            "id": order["order_id"],
            "address": order["address"],
            "city": order["address"]["city"],
            "total": order["payment_history"][0]["amount"],
            "paid_with": order["payment_history"][0]["payment_method_id"],
        }
        for order in _orders_of(db, user_id)
    ]


def purchases(db: Database, user_id: str, names: list[str] | None = None) -> list[Row]:
    """The items in a customer's orders, or just those of the named products, with their options."""
    return [
        {
            **item["options"],
            "id": item["item_id"],
            "name": item["name"],
            "price": item["price"],
            "order_id": order["order_id"],
            "address": order["address"],
            "city": order["address"]["city"],
        }
        for order in _orders_of(db, user_id)
        for item in order["items"]
        if names is None or item["name"] in names
    ]


def variants(db: Database, product_id: str) -> list[Row]:
    """A product's items, with a field for each option."""
    return [
        {"id": item_id, "price": variant["price"], "available": variant["available"], **variant["options"]}
        for item_id, variant in db["products"][product_id]["variants"].items()
    ]


def methods(db: Database, user_id: str, endings: list[str] | None = None) -> list[Row]:
    """A customer's payment methods, or just those with these last four digits."""
    saved = db["users"][user_id]["payment_methods"].values()
    rows = [method | {"ending": ending(method)} for method in saved]
    return [row for row in rows if endings is None or row["ending"] in endings]


def price_difference(db: Database, order_id: str) -> list[Row]:
    """What an exchange or a change of items cost, once made. A saving is negative."""
    order = db["orders"][order_id]
    last = order["payment_history"][-1]
    settled = last["amount"] if last["transaction_type"] == "payment" else -last["amount"]
    exchanged = order.get("exchange_price_difference")
    return [{"id": order_id, "amount": round(settled if exchanged is None else exchanged, 2)}]


def matching(view: str, arguments: Row, fields: Row, take: str = "id") -> Query:
    """The query for the one row of a view that has these fields."""
    return Query(view, arguments, tuple((name, "==", value) for name, value in fields.items()), take=take)


def ending(method: Row) -> str:
    """The four digits by which a customer knows a card. A gift card has only its id."""
    return str(method.get("last_four", method["id"][-4:]))


def _orders_of(db: Database, user_id: str) -> list[Row]:
    return [db["orders"][order_id] for order_id in db["users"][user_id]["orders"]]
