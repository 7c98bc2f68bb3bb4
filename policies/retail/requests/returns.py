"""Returning items of a delivered order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from clausewalk.pack import Ask, Figure, Ladder, Query, Row, Scene, changed_mind, optimum

from ..records import DELIVERED
from ..stage import shop
from ..stage.naming import name_items, name_method, name_payer, the
from .actions import RETURN, refunded, send_back
from .framing import failing_that, once, otherwise, pressing, request, saying, wanted


def return_items(scene: Scene) -> Iterator[Ladder]:
    order = shop.place(scene, DELIVERED, size=scene.rng.randint(3, 4))
    items, named = _chosen(scene, order)
    clause = f"return {named}, {refunded(scene, name_payer(scene, order))}"
    first = wanted(scene, send_back(order, items, shop.payer(order), clause))
    if len(items) > 1 and once(scene, "change-of-mind"):
        card = shop.gift_card(scene)
        words = f"return only {the(items[:1])}, {refunded(scene, name_method(scene, card))}."
        yield request(scene, RETURN, changed_mind(scene, first, send_back(order, items[:1], card, words)))
    else:
        yield request(scene, RETURN, _summed(scene, order, items, [first]))


def return_refunded_to(scene: Scene) -> Iterator[Ladder]:
    """The refund may be wanted somewhere that it cannot go."""
    kind = scene.fact("refund", ("payer", "gift card", "other card", "new gift card"))
    order = shop.place(scene, DELIVERED, size=3)
    items, named = _chosen(scene, order)
    if kind == "new gift card":
        target, called = "a new gift card", scene.phrase("a newly issued gift card", "a brand-new gift card")
    else:
        target = shop.payer(order)
        if kind != "payer":
            target = shop.gift_card(scene) if kind == "gift card" else shop.card(scene, target)
        called = name_method(scene, target)
    claim = "this is how you paid" if kind in ("payer", "other card") else ""
    clause = f"return {named}, {refunded(scene, called)}"
    asks = [
        wanted(scene, send_back(order, items, target, clause), pressing(scene, claim, true=kind == "payer"))
    ]
    if scene.fact("fallback", (True, False)):
        others = [(shop.payer(order), name_payer(scene, order))]
        if kind in ("payer", "other card") and scene.detail("to-gift-card", (True, False)):
            card = shop.gift_card(scene)
            others.insert(0, (card, name_method(scene, card)))
        second, *third = (
            send_back(order, items, each, f"take the refund on {name}") for each, name in others
        )
        asks += [otherwise(scene, second, "sending it there"), *(failing_that(scene, ask) for ask in third)]
        asks = _summed(scene, order, items, asks)
    yield request(scene, RETURN, asks)


def _chosen(scene: Scene, order: Row) -> tuple[list[Row], str]:
    """The items to return, and the words for them."""
    if scene.device("optimum", share=0.5):
        highest = scene.detail("dearest", (True, False))
        words = f"the {'most' if highest else 'least'} expensive item in order {order['order_id']}"
        query = Query(
            "purchases",
            {"user_id": order["user_id"]},
            (("order_id", "==", order["order_id"]),),
            by="price",
            highest=highest,
        )
        item_id = optimum(scene, words, query)
        return [
            item for item in order["items"] if item["item_id"] == item_id
        ], f"{words} (you forget which it is)"
    items = scene.rng.sample(order["items"], scene.detail("items", (1, 2, 2)))
    return items, name_items(scene, order, items)


def _summed(scene: Scene, order: Row, items: Sequence[Row], asks: list[Ask]) -> list[Ask]:
    """At times the customer asks what the refund comes to."""
    if len(items) < 2 or not scene.device("figure"):
        return asks
    arguments = {"user_id": order["user_id"], "names": [item["name"] for item in items]}
    figure = Figure(f"the refund for {the(items)}", Query("purchases", arguments, gives="sum", take="price"))
    *rest, last = [replace(ask, figures=(figure,)) for ask in asks]
    return [
        *rest,
        saying(
            last, scene.phrase("Ask what the refund comes to in all.", "Get the total refund as one figure.")
        ),
    ]
