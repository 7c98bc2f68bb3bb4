"""Changing addresses, and asking for changes that a pending order does not allow."""

from collections.abc import Iterator

from clausewalk.pack import Ask, Ladder, Row, Scene

from ..records import PENDING, PROCESSED
from ..stage.naming import destination, name_order, noun, number
from ..stage.orders import place, set_status
from ..stage.shelves import shelve
from .actions import CHANGE, MOVE, REDIRECT, move_home, redirect
from .framing import otherwise, request, wanted
from .rethink import rethought

# What no tool does: why the customer wants it, and who would have the parcel instead.
_SERVICES = {
    "upgrade {} to overnight shipping": ("You are about to leave town.", "where you will be staying"),
    "add gift wrapping to {}": ("One thing is meant as a surprise.", "where a friend can wrap it"),
}


def move_house(scene: Scene) -> Iterator[Ladder]:
    address, where = destination(scene)
    clause = scene.phrase("change your default address to {}", "set your default address to {}").format(where)
    asks = [wanted(scene, MOVE, move_home(scene, address, clause))]
    if scene.fact("order-too", (True, False)):
        order = place(scene, PENDING)
        words = scene.phrase("Have {} sent there too.", "You also want {} to go there.")
        asks.append(redirect(order, address, words.format(name_order(scene, order))))
        set_status(order, scene.fact("status", (PENDING, PROCESSED)))
    yield request(scene, MOVE, asks, each=True)


def extra_service(scene: Scene) -> Iterator[Ladder]:
    """Refused a service, the customer gets the same end by sending the parcel elsewhere."""
    order, service = place(scene, PENDING), scene.detail("service", list(_SERVICES))
    why, there = _SERVICES[service]
    first = wanted(scene, CHANGE, _unlisted(service, order, name_order(scene, order)), why=why)
    address, where = destination(scene)
    second = otherwise(scene, redirect(order, address, f"have it sent to {where}, {there}"), "that service")
    yield request(scene, CHANGE, [first, *rethought(scene, REDIRECT, order, second)])


def extra_item(scene: Scene) -> Iterator[Ladder]:
    order = place(scene, PENDING)
    ask = more_goods(scene, order, name_order(scene, order))
    yield request(
        scene, CHANGE, [wanted(scene, CHANGE, ask, why="Your list turns out to be one thing short.")]
    )


def more_goods(scene: Scene, order: Row, called: str) -> Ask:
    if scene.detail("extra", ("quantity", "product")) == "quantity":
        return _unlisted(f"add a second {noun(order['items'][0])} to {{}}", order, called)
    return _unlisted(f"add any {noun(shelve(scene).product)} that is in stock to {{}}", order, called)


def _unlisted(clause: str, order: Row, called: str) -> Ask:
    return Ask(words=clause.format(called), act=clause.format(number(order)), talk="modify.only-listed")
