"""How the customer names orders, items, payment methods and addresses. A query backs every description."""

from collections.abc import Sequence
from typing import Any

from clausewalk.pack import Query, Row, Scene, ambiguous, described, listed

from ..records import DELIVERED
from ..views import ending, matching
from .accounts import BRANDS, new_address, saved_methods
from .notes import once
from .orders import payer, place, place_items
from .shelves import line, shelf_of
from .wishes import having

NO_NUMBERS = "You know only the order numbers given here."


def noun(item: Row) -> str:
    return str(item["name"]).lower()


def the(items: Sequence[Row]) -> str:
    return listed([f"the {noun(item)}" for item in items])


def number(order: Row) -> str:
    return f"order {order['order_id']}"


def name_order(scene: Scene, order: Row) -> str:
    """By its number, or by its first item."""
    return describe_order(scene, order, order["items"][0]) if scene.device("description") else number(order)


def describe_order(scene: Scene, order: Row, item: Row) -> str:
    words = scene.phrase("the order with the {}", "the order containing the {}").format(noun(item))
    return _order_holding(scene, order, item, words)


def name_items(scene: Scene, order: Row, items: Sequence[Row], *, may_repeat: bool = True) -> str:
    """'the tent in order #W1', or 'the tent that you bought'. With `may_repeat`, they may have bought two."""
    if scene.device("description"):
        return describe_items(scene, order, items, may_repeat=may_repeat)
    return f"{items_in(scene, order, items)} in {number(order)}"


def describe_items(scene: Scene, order: Row, items: Sequence[Row], *, may_repeat: bool = True) -> str:
    words = f"{items_in(scene, order, items)} that you {scene.phrase('ordered', 'bought')}"
    # Two products pick out their order even if one of them was bought twice.
    return _order_holding(scene, order, items[0], words, may_repeat=may_repeat and len(items) == 1)


def items_in(scene: Scene, order: Row, items: Sequence[Row]) -> str:
    """'the tent and the rug', where other words name the order."""
    for item in items:
        query = _purchase(order, item, "id", order_id=order["order_id"])
        scene.refer(item["item_id"], f"the {noun(item)}", query)
    return the(items)


def name_method(scene: Scene, method_id: str) -> str:
    method = saved_methods(scene)[method_id]
    if method["source"] == "paypal":
        return scene.refer(method_id, "your PayPal account", methods(scene, source="paypal"))
    return scene.refer(method_id, card_words(method), methods(scene, ending=ending(method)))


def card_words(method: Row) -> str:
    kind = BRANDS[method["brand"]] if "brand" in method else "gift card"
    return f"your {kind} ending {ending(method)}"


def name_payer(scene: Scene, order: Row) -> str:
    words = scene.phrase("the original payment method", "the method that paid", "the method first charged")
    query = matching("orders", {"user_id": order["user_id"]}, {"id": order["order_id"]}, "paid_with")
    return scene.refer(payer(order), words, query)


def methods(scene: Scene, take: str = "id", **fields: Any) -> Query:
    """The one saved method with these fields."""
    return matching("methods", {"user_id": scene.customer.id}, fields, take)


def spelled(address: Row) -> str:
    town = "{city}, {state} {zip}, {country}".format(**address)
    if address["address2"]:
        return f"{address['address1']}, {address['address2']}, {town}"
    return f"{address['address1']} (no second line), {town}"


def destination(scene: Scene) -> tuple[Row, str]:
    """A new address and the words for it: spelled out, or left for the agent to find on an old order."""
    address = new_address(scene)
    if not once(scene, "old-address"):
        return address, spelled(address)
    order = place(scene, DELIVERED, to=address)
    words = scene.phrase(
        "the address where the {} was delivered (have the agent look it up)",
        "the address that the {} went to (you don't recall it)",
    ).format(noun(order["items"][0]))
    described(scene, words, _purchase(order, order["items"][0], "address"))
    return address, words


def _order_holding(scene: Scene, order: Row, item: Row, words: str, *, may_repeat: bool = True) -> str:
    """Record that `words` pick out the order by an item in it. At times a second order fits them too."""
    scene.unknown.append(NO_NUMBERS)
    query = _purchase(order, item, "order_id")
    if not (may_repeat and once(scene, "ambiguity", share=0.8)):
        described(scene, words, query)
        return words
    shelf = shelf_of(scene, item)
    option = scene.rng.choice(list(shelf.siblings))
    place_items(scene, order["status"], [line(shelf, shelf.siblings[option])])
    value = item["options"][option]
    ambiguous(scene, the([item]), query, f"the one {having(option, value)}", (option, "==", value))
    return words


def _purchase(order: Row, item: Row, take: str, **fields: str) -> Query:
    """The customer's one purchase of the item's product that has these fields."""
    return matching("purchases", {"user_id": order["user_id"], "names": [item["name"]]}, fields, take)
