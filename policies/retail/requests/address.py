"""Changing addresses, and asking for changes that a pending order does not allow."""

from collections.abc import Iterator
from dataclasses import replace

from policies.core.ask import Ask, Ladder
from policies.core.scene import Scene
from policies.devices import changed_mind
from policies.retail import shop
from policies.retail.naming import destination, name_order, noun, spelled
from policies.retail.records import PENDING
from policies.retail.requests.actions import CHANGE, REDIRECT, REPAY, move_home, plain, redirect, redirecting
from policies.retail.requests.framing import also, once, pressing, request, wanted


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
    order = shop.place(scene, PENDING)
    address, where = destination(scene)
    first = wanted(scene, redirect(order, address, redirecting(scene, name_order(scene, order), where)))
    if once(scene, "change-of-mind"):
        other = shop.new_address(scene)
        second = redirect(order, other, f"it should go to {spelled(other)}.")
        yield request(scene, REDIRECT, changed_mind(scene, first, second))
    else:
        yield request(scene, REDIRECT, [first])


def unlisted_change(scene: Scene) -> Iterator[Ladder]:
    order = shop.place(scene, PENDING)
    besides = scene.fact("besides", (None, REDIRECT, REPAY, CHANGE))
    extra = scene.detail("extra", ("quantity", "product", "speed", "wrapping"))
    if extra == "product":
        clause = f"add any {noun(shop.shelve(scene).product)} that is in stock to {{}}"
    else:
        clause = {
            "quantity": f"add a second {noun(order['items'][0])} to {{}}",
            "speed": scene.phrase("upgrade {} to overnight shipping", "put express delivery on {}"),
            "wrapping": scene.phrase("add gift wrapping to {}", "add a printed gift message to {}"),
        }[extra]
    ask = Ask(
        words=clause.format(name_order(scene, order)),
        act=clause.format(f"order {order['order_id']}"),
        talk="modify.only-listed",
    )
    asks = [wanted(scene, ask, pressing(scene))]
    if besides:
        asks.append(also(scene, plain(scene, besides, order, called="that order", item=order["items"][-1])))
    yield replace(
        request(scene, CHANGE, asks, each=True), topic=scene.phrase("amend an order", "adjust an order")
    )
