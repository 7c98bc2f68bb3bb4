"""The rows of the shop's database, and what must hold across them."""

from collections.abc import Iterator
from typing import Annotated, Literal, NotRequired

from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict

from clausewalk.pack import Database, Row

from .terms import REASONS

# The harness drops an unknown key without a word, and the agent would never see it.
closed = with_config(ConfigDict(extra="forbid"))

PENDING, ITEMS_CHANGED, PROCESSED = "pending", "pending (item modified)", "processed"
DELIVERED, CANCELLED = "delivered", "cancelled"
RETURNING, EXCHANGING = "return requested", "exchange requested"


@closed
class Variant(TypedDict):
    item_id: str
    options: dict[str, str]
    available: bool
    price: float


@closed
class Product(TypedDict):
    name: str
    product_id: str
    variants: dict[str, Variant]


@closed
class Name(TypedDict):
    first_name: str
    last_name: str


@closed
class Address(TypedDict):
    address1: str
    address2: str
    city: str
    country: str
    state: str
    zip: str


@closed
class CreditCard(TypedDict):
    source: Literal["credit_card"]
    id: str
    brand: str
    last_four: str


@closed
class PayPal(TypedDict):
    source: Literal["paypal"]
    id: str


@closed
class GiftCard(TypedDict):
    source: Literal["gift_card"]
    id: str
    balance: float


@closed
class User(TypedDict):
    user_id: str
    name: Name
    address: Address
    email: str
    payment_methods: dict[str, Annotated[CreditCard | PayPal | GiftCard, Field(discriminator="source")]]
    orders: list[str]


@closed
class OrderedItem(TypedDict):
    name: str
    product_id: str
    item_id: str
    price: float
    options: dict[str, str]


@closed
class Shipment(TypedDict):
    tracking_id: list[str]
    item_ids: list[str]


@closed
class Transaction(TypedDict):
    transaction_type: Literal["payment", "refund"]
    amount: float
    payment_method_id: str


@closed
class Order(TypedDict):
    order_id: str
    user_id: str
    address: Address
    items: list[OrderedItem]
    status: Literal[
        "pending",
        "pending (item modified)",
        "processed",
        "delivered",
        "cancelled",
        "return requested",
        "exchange requested",
    ]
    fulfillments: list[Shipment]
    payment_history: list[Transaction]
    cancel_reason: NotRequired[Literal[REASONS] | None]  # type: ignore[valid-type]
    exchange_items: NotRequired[list[str] | None]
    exchange_new_items: NotRequired[list[str] | None]
    exchange_payment_method_id: NotRequired[str | None]
    exchange_price_difference: NotRequired[float | None]
    return_items: NotRequired[list[str] | None]
    return_payment_method_id: NotRequired[str | None]


def cents(amount: float) -> int:
    """Money is stored as floats, which must not be compared as such."""
    return round(amount * 100)


def invariants(db: Database) -> Iterator[str]:
    """A sentence for each thing that is wrong across rows."""
    for table, key in (("products", "product_id"), ("users", "user_id"), ("orders", "order_id")):
        for row_id, row in db[table].items():
            if row[key] != row_id:
                yield f"The row {row_id} of {table} has the {key} {row[key]}."
    yield from _catalogue_problems(db)
    for user in db["users"].values():
        yield from _user_problems(db, user)
    for order in db["orders"].values():
        yield from _order_problems(db, order)


def _catalogue_problems(db: Database) -> Iterator[str]:
    names = [product["name"] for product in db["products"].values()]
    for name in dict.fromkeys(names):
        if (count := names.count(name)) > 1:
            yield f'{count} products are called "{name}", and the list of products shows only one.'
    for product_id, product in db["products"].items():
        for item_id, variant in product["variants"].items():
            if variant["item_id"] != item_id:
                yield f"The item {item_id} of product {product_id} has the item_id {variant['item_id']}."
            if variant["price"] <= 0:
                yield f"The item {item_id} costs {variant['price']}."


def _user_problems(db: Database, user: Row) -> Iterator[str]:
    for method_id, method in user["payment_methods"].items():
        if method["id"] != method_id:
            yield f"The payment method {method_id} has the id {method['id']}."
        if method.get("balance", 0) < 0:
            yield f"The gift card {method_id} is overdrawn."
    for order_id in user["orders"]:
        if db["orders"].get(order_id, {}).get("user_id") != user["user_id"]:
            yield f"The user {user['user_id']} lists the order {order_id}, which is missing or another's."


def _order_problems(db: Database, order: Row) -> Iterator[str]:
    name, history = f"The order {order['order_id']}", order["payment_history"]
    user = db["users"].get(order["user_id"])
    if user is None or order["order_id"] not in user["orders"]:
        yield f"{name} is not listed by its user, {order['user_id']}."
        return
    for entry in history:
        if entry["payment_method_id"] not in user["payment_methods"]:
            yield f"{name} was settled with {entry['payment_method_id']}, which its user does not have."
    # The harness stamps one variant's price and options on every changed item, so those prove nothing.
    as_sold = order["status"] != ITEMS_CHANGED
    for item in order["items"]:
        variant = db["products"].get(item["product_id"], {}).get("variants", {}).get(item["item_id"])
        if variant is None:
            yield f"{name} holds the item {item['item_id']}, which product {item['product_id']} lacks."
        elif as_sold and variant["options"] != item["options"]:
            yield f"{name} gives the item {item['item_id']} other options than the catalogue does."
    if not history or history[0]["transaction_type"] != "payment":
        yield f"{name} does not start with a payment."
    elif as_sold and cents(history[0]["amount"]) != sum(cents(item["price"]) for item in order["items"]):
        yield f"{name} was paid with {history[0]['amount']}, which is not the sum of its items."
    if order["status"] in (PENDING, ITEMS_CHANGED) and order["fulfillments"]:
        yield f"{name} is pending but has been shipped."
