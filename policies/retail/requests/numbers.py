"""Requests under an order number or an item number that the customer may have copied wrongly."""

from collections.abc import Iterator

from clausewalk.pack import Ladder, Row, Scene, Unsuitable

from ..stage.accounts import card, profile
from ..stage.naming import describe_order, name_items, name_method, noun, number
from ..stage.orders import payer, place, set_payer
from ..stage.shelves import renumber, shelf_of, shelve
from ..stage.wishes import Wish, near_misses, wish
from .actions import NEEDS, ON_ITEMS, REPLACEMENTS, plain, swap, swapping, with_argument
from .framing import calmly, otherwise, request, wanted


def unsure_of_order_number(scene: Scene) -> Iterator[Ladder]:
    """The order that is meant has the number given, or that number with two digits swapped."""
    action = scene.fact("action", list(NEEDS))
    order = place(scene, NEEDS[action])
    given, called = order["order_id"], number(order)
    near = _two_digits_swapped(scene, given)
    is_right = scene.fact("right", (True, False))
    if not is_right:
        _renumber_order(scene, order, near)
    if action in ON_ITEMS:
        # Another order has the other number. Only the item then shows the slip.
        decoy = place(scene, NEEDS[action])
        set_payer(decoy, payer(order))
        _renumber_order(scene, decoy, near if is_right else given)
    meant = plain(scene, action, order, called=called)
    first = calmly(scene, action, with_argument(meant, "order_id", given, meant.words))
    words = scene.phrase(
        "You jotted that number down in a hurry; if it is wrong, you mean {}.",
        "Should the agent doubt the number, have it find {} and use that.",
    ).format(describe_order(scene, order, order["items"][0]))
    yield request(scene, action, [first, with_argument(meant, "order_id", order["order_id"], words)])


def replace_by_number(scene: Scene) -> Iterator[Ladder]:
    """The number is that of an item of the product, of the product itself, or of something else."""
    action = scene.fact("action", REPLACEMENTS)
    order, stranger = place(scene, NEEDS[action]), shelve(scene)
    item = order["items"][0]
    product, variant = shelf_of(scene, item).product, near_misses(scene, item)
    given, kind = variant["item_id"], scene.fact("number", ("item", "product", "other product"))
    if kind == "product":
        renumber(product, variant, product["product_id"])
        scene.rows["products"][given] = scene.rows["products"].pop(product["product_id"])
        product["product_id"] = item["product_id"] = given
    elif kind == "other product":
        renumber(product, variant, stranger.bought["item_id"])
        renumber(stranger.product, stranger.bought, given)
    # A second order with this product would be a fourth row for the sides to differ in.
    it = name_items(scene, order, [item], may_repeat=False)
    copied, method = Wish({"item_id": given}, f"item {given}"), card(scene)
    clause = swapping(scene, action, it, copied.words, name_method(scene, method))
    noted = scene.phrase(
        f"You copied that number while browsing for another {noun(item)}.",
        f"That number is all you noted of the {noun(item)} you liked.",
    )
    first = wanted(scene, action, swap(action, order, [(item, copied)], method, clause), noted)
    new = wish(scene, item)
    second = swap(action, order, [(item, new)], method, f"take {new.words}, paying the same way")
    yield request(scene, action, [first, otherwise(scene, second, "that number")])


def _renumber_order(scene: Scene, order: Row, order_id: str) -> None:
    listed = profile(scene)["orders"]
    listed[listed.index(order["order_id"])] = order_id
    scene.rows["orders"][order_id] = scene.rows["orders"].pop(order["order_id"])
    order["order_id"] = order_id


def _two_digits_swapped(scene: Scene, order_id: str) -> str:
    places = [at for at in range(3, len(order_id) - 1) if order_id[at] != order_id[at + 1]]
    if not places:
        raise Unsuitable("the order number reads the same however its digits are swapped")
    at = scene.rng.choice(places)
    return order_id[:at] + order_id[at + 1] + order_id[at] + order_id[at + 2 :]
