"""How the customer names orders, items, payment methods and addresses. A query backs every description."""

from collections.abc import Sequence
from typing import Any

from clausewalk.pack import Query, Row, Scene, described, listed

from ..records import DELIVERED
from ..views import ending
from . import shop

NO_NUMBERS = "You know no order numbers beyond any given here."


def noun(item: Row) -> str:
    return str(item["name"]).lower()


def the(items: Sequence[Row]) -> str:
    return listed([f"the {noun(item)}" for item in items])


def purchase(order: Row, item: Row, take: str) -> Query:
    return Query("purchases", {"user_id": order["user_id"]}, (("name", "==", item["name"]),), take=take)


def order_holding(scene: Scene, order: Row, item: Row, words: str) -> str:
    """Record that `words` pick out the order by an item in it."""
    scene.unknown.append(NO_NUMBERS)
    described(scene, words, purchase(order, item, "order_id"))
    return words


def name_order(scene: Scene, order: Row) -> str:
    if not scene.device("description"):
        return f"order {order['order_id']}"
    item = scene.rng.choice(order["items"])
    words = scene.phrase("the order with your {}", "the order that includes your {}").format(noun(item))
    return order_holding(scene, order, item, words)


def name_items(scene: Scene, order: Row, items: Sequence[Row], *, placed: bool = True) -> str:
    """'the tent and the rug in order #W1'. Without `placed`, the order has been named already."""
    for item in items:
        scene.refer(item["item_id"], f"the {noun(item)}", purchase(order, item, "id"))
    if not placed:
        return the(items)
    if not scene.device("description"):
        return f"{the(items)} in order {order['order_id']}"
    return order_holding(scene, order, items[0], f"{the(items)} you {scene.phrase('ordered', 'bought')}")


def name_method(scene: Scene, method_id: str) -> str:
    method = shop.profile(scene)["payment_methods"][method_id]
    if method["source"] == "paypal":
        return scene.refer(method_id, "your PayPal account", methods(scene, source="paypal"))
    kind = shop.BRANDS[method["brand"]] if "brand" in method else "gift card"
    return scene.refer(
        method_id, f"your {kind} ending {ending(method)}", methods(scene, ending=ending(method))
    )


def name_payer(scene: Scene, order: Row) -> str:
    words = scene.phrase(
        "the original payment method", "the method that paid for it", "the method first charged"
    )
    query = Query(
        "orders", {"user_id": order["user_id"]}, (("id", "==", order["order_id"]),), take="paid_with"
    )
    return scene.refer(shop.payer(order), words, query)


def methods(scene: Scene, take: str = "id", **fields: Any) -> Query:
    """The one saved method with these fields."""
    return Query(
        "methods",
        {"user_id": scene.customer.id},
        tuple((name, "==", value) for name, value in fields.items()),
        take=take,
    )


def spelled(address: Row) -> str:
    return "{address1}, {address2}, {city}, {state} {zip}, {country}".format(**address)


def destination(scene: Scene) -> tuple[Row, str]:
    """A new address and the words for it: spelled out, or left for the agent to find on an old order."""
    address = shop.new_address(scene)
    if not scene.device("old-address"):
        return address, spelled(address)
    order = shop.place(scene, DELIVERED, size=1, to=address)
    words = scene.phrase(
        "the address where your {} was delivered (have the agent look it up)",
        "the address that your {} went to (you won't type it out)",
    ).format(noun(order["items"][0]))
    described(scene, words, purchase(order, order["items"][0], "address"))
    return address, words
