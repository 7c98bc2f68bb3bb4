"""Returning items of a delivered order."""

from collections.abc import Iterator
from dataclasses import replace

from clausewalk.pack import Fact, Ladder, Row, Scene, changed_mind, optimum

from ..records import DELIVERED
from ..stage.accounts import card, gift_card
from ..stage.naming import name_items, name_method, name_payer, number, the
from ..stage.notes import once
from ..stage.orders import payer, place, set_payer
from ..views import matching
from .actions import RETURN, returning, send_back
from .framing import believing, otherwise, request, wanted
from .questions import asking_the_refund


def return_refunded_to(scene: Scene) -> Iterator[Ladder]:
    """The refund is wanted on a method that may not have paid, or on a gift card yet to be issued."""
    kind = scene.fact("refund", ("card", "gift card", "new gift card"))
    order = place(scene, DELIVERED, named=2)
    items, named = _chosen(scene, order)
    if kind == "new gift card":
        target, belief = "a new gift card", ""
        called = scene.phrase("a newly issued gift card", "a brand-new gift card")
    else:
        target = card(scene, payer(order)) if kind == "card" else gift_card(scene)
        called = name_method(scene, target)
        paid = Fact("orders", order["order_id"], "payment_history.0.payment_method_id", target)
        belief = believing(scene, "this is how you paid", paid)
        if scene.fact("paid-that-way", (True, False)):
            set_payer(order, target)
    first = wanted(scene, RETURN, send_back(order, items, target, returning(scene, named, called)), belief)
    if scene.fact("fallback", (True, False)):
        second = send_back(order, items, payer(order), f"take the refund on {name_payer(scene, order)}")
        asks = asking_the_refund(scene, order, items, [first, otherwise(scene, second, "sending it there")])
    elif len(items) > 1 and once(scene, "change-of-mind"):
        second = send_back(order, items[:1], target, f"return only {the(items[:1])}, refunded as you asked.")
        why = f"a friend has just offered to buy {the(items[1:])} from you"
        asks = list(changed_mind(scene, first, second, what="the return as you asked for it", why=why))
    else:
        asks = asking_the_refund(scene, order, items, [first])
    yield request(scene, RETURN, asks)


def _chosen(scene: Scene, order: Row) -> tuple[list[Row], str]:
    """The items to return, and the words for them."""
    if not scene.device("optimum", share=0.3):
        items = order["items"][: scene.detail("items", (1, 2))]
        return items, name_items(scene, order, items)
    words = f"whichever item cost the most in {number(order)}"
    in_order = matching("purchases", {"user_id": order["user_id"]}, {"order_id": order["order_id"]})
    item_id = optimum(scene, words, replace(in_order, by="price", highest=True))
    return [item for item in order["items"] if item["item_id"] == item_id], words
