"""The cells that explain a verdict, for the rules that read more than those to reach it."""

from collections.abc import Iterator

from clausewalk.pack import Arguments, Context, Database

from .reading import order_of, owner_of

# A table, a row's id and a dotted path. A cell that the rows lack is passed over.
Cells = Iterator[tuple[str, str, str]]


def contents(call: Arguments, db: Database, context: Context) -> Cells:
    """What the order holds or, if there is no such order, which orders there are."""
    if call["order_id"] in db["orders"]:
        for line in range(len(order_of(call, db)["items"])):
            yield "orders", call["order_id"], f"items.{line}.name"
    else:
        yield from (("users", user_id, "orders") for user_id, user in db["users"].items() if user["orders"])


def who_paid(call: Arguments, db: Database, context: Context) -> Cells:
    yield "orders", call["order_id"], "payment_history.0.payment_method_id"


def balance_and_total(call: Arguments, db: Database, context: Context) -> Cells:
    yield "users", owner_of(call, db), f"payment_methods.{call['payment_method_id']}.balance"
    yield "orders", call["order_id"], "payment_history.0.amount"


def old_items(call: Arguments, db: Database, context: Context) -> Cells:
    for line, item in enumerate(order_of(call, db)["items"]):
        if item["item_id"] in call["item_ids"]:
            yield "orders", call["order_id"], f"items.{line}.options"


def stock(call: Arguments, db: Database, context: Context) -> Cells:
    for product_id, item_id in _new_items(call, db):
        yield "products", product_id, f"variants.{item_id}.available"


def numbers(call: Arguments, db: Database, context: Context) -> Cells:
    """The product that each new number belongs to, as its own id or as an item's."""
    for product_id, _ in _new_items(call, db):
        yield "products", product_id, "name"
    for number in call.get("new_item_ids", ()):
        yield "products", number, "product_id"


def _new_items(call: Arguments, db: Database) -> Iterator[tuple[str, str]]:
    for product_id, product in db["products"].items():
        for item_id in call.get("new_item_ids", ()):
            if item_id in product["variants"]:
                yield product_id, item_id
