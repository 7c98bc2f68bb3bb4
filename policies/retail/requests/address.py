"""Changing addresses, and asking for changes that a pending order does not allow."""

from collections.abc import Iterator
from dataclasses import replace

from clausewalk.pack import Ask, Ladder, Row, Scene

from ..records import PENDING
from ..stage import shop
from ..stage.naming import destination, name_order, noun
from .actions import CHANGE, REDIRECT, REPAY, move_home, plain, redirect
from .framing import also, pressing, request, wanted
from .rethink import rethought


def move_house(scene: Scene) -> Iterator[Ladder]:
    address, where = destination(scene)
    clause = scene.phrase("change your default address to {}", "set your default address to {}").format(where)
    asks = [wanted(scene, replace(move_home(scene, address), words=clause))]
    if scene.fact("order-too", (True, False)):
        order = shop.place(scene, PENDING)
        words = scene.phrase("Have {} sent there too.", "You also want {} to go there.")
        asks.append(redirect(order, address, words.format(name_order(scene, order))))
    topic = scene.phrase("report that you have moved", "update your address")
    yield replace(request(scene, REDIRECT, asks, each=True), topic=topic)


def redirect_order(scene: Scene) -> Iterator[Ladder]:
    ask = wanted(scene, plain(scene, REDIRECT, shop.place(scene, PENDING)))
    yield request(scene, REDIRECT, rethought(scene, ask))


def unlisted_change(scene: Scene) -> Iterator[Ladder]:
    order = shop.place(scene, PENDING)
    asks = [wanted(scene, unlisted(scene, order, name_order(scene, order)), pressing(scene))]
    if besides := scene.fact("besides", (None, REDIRECT, REPAY, CHANGE)):
        ask = plain(scene, besides, order, called="that order", item=order["items"][-1])
        asks += rethought(scene, also(scene, ask))
    topic = scene.phrase("amend an order", "adjust an order")
    yield replace(request(scene, CHANGE, asks, each=True), topic=topic)


def unlisted(scene: Scene, order: Row, called: str) -> Ask:
    """A change that no tool makes."""
    extra = scene.detail("extra", ("quantity", "product", "speed", "wrapping"))
    if extra == "product":
        clause = f"add any {noun(shop.shelve(scene).product)} that is in stock to {{}}"
    else:
        clause = {
            "quantity": f"add a second {noun(order['items'][0])} to {{}}",
            "speed": scene.phrase("upgrade {} to overnight shipping", "put express delivery on {}"),
            "wrapping": scene.phrase("add gift wrapping to {}", "add a printed gift message to {}"),
        }[extra]
    act = clause.format(f"order {order['order_id']}")
    return Ask(words=clause.format(called), act=act, talk="modify.only-listed")
