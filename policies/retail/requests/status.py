"""Requests that an order's status decides, of which the customer cannot be sure."""

from collections.abc import Iterator

from clausewalk.pack import Ask, Fact, Ladder, Row, Scene

from ..records import DELIVERED, ITEMS_CHANGED, PENDING, PROCESSED, RETURNING
from ..stage.naming import name_payer
from ..stage.orders import payer, place, set_status
from ..stage.shelves import shelf_of
from ..stage.wishes import Wish
from ..terms import UNNEEDED
from .actions import (
    CANCEL,
    CHANGE,
    EXCHANGE,
    NEEDS,
    NOUNS,
    ON_ITEMS,
    REDIRECT,
    REPAY,
    REPLACEMENTS,
    RETURN,
    cancel,
    cancelling,
    move_home,
    plain,
    returning,
    send_back,
    swap,
)
from .framing import believing, otherwise, request, wanted
from .rethink import rethought

_BELIEFS = {PENDING: "the order hasn't shipped yet", DELIVERED: "the order has been delivered"}


def unsure_of_status(scene: Scene) -> Iterator[Ladder]:
    action = scene.fact("action", list(NEEDS))
    # An agent may fairly read "exchange" as "change" and the reverse, so the customer is content with either.
    falls_back = action in REPLACEMENTS or (action != REPAY and scene.fact("fallback", (True, False)))
    # Nobody would cancel a whole order to be rid of one thing among several.
    order = place(scene, NEEDS[action], extras=0 if action == RETURN else None)
    ask = plain(scene, action, order)
    unsure = scene.phrase(
        "You have been away, and don't know whether it came.",
        "You haven't checked whether it has arrived.",
        "A neighbor may or may not have taken it in.",
    )
    first = wanted(scene, action, ask, _believing(scene, order, _BELIEFS[NEEDS[action]]) or unsure)
    if falls_back:
        asks = [first, otherwise(scene, _counterpart(scene, action, order, ask), NOUNS[action])]
    else:
        asks = list(rethought(scene, action, order, first))
    set_status(order, scene.fact("status", (PENDING, DELIVERED, PROCESSED)))
    yield request(scene, action, asks)


def shared_account(scene: Scene) -> Iterator[Ladder]:
    """Someone else may have used up the order's one change or return, on another of its items."""
    action = scene.fact("action", (REDIRECT, *ON_ITEMS))
    order = place(scene, NEEDS[action], extras=scene.rng.randint(1, 2))
    ask = plain(scene, action, order)
    unsure = scene.phrase(
        "Your family uses the account too, and may have been in touch about that order.",
        "You don't know whether anyone else at home has asked for something on that order.",
    )
    first = wanted(scene, action, ask, _believing(scene, order, "nobody has touched that order") or unsure)
    asks = rethought(scene, action, order, first)
    if scene.fact("touched", (True, False)):
        set_status(order, ITEMS_CHANGED if NEEDS[action] == PENDING else RETURNING)
    yield request(scene, action, asks)


def _believing(scene: Scene, order: Row, words: str) -> str:
    return believing(scene, words, Fact("orders", order["order_id"], "status", order["status"]))


def _counterpart(scene: Scene, action: str, order: Row, ask: Ask) -> Ask:
    """The nearest thing to the action for an order in another state."""
    (call,) = ask.calls
    if action == RETURN:
        return cancel(order, UNNEEDED, cancelling(scene, "the whole order", UNNEEDED))
    if action == REDIRECT:
        address = {name: value for name, value in call.arguments.items() if name != "order_id"}
        return move_home(scene, address, "make that your default address, so that later orders go there")
    if action == CANCEL:
        everything = scene.refer([item["item_id"] for item in order["items"]], "everything in it")
        words = returning(scene, everything, name_payer(scene, order))
        return send_back(order, order["items"], payer(order), words)
    item = order["items"][0]
    variant = shelf_of(scene, item).product["variants"][call.arguments["new_item_ids"][0]]
    wishes, method = [(item, Wish(variant, ""))], call.arguments["payment_method_id"]
    if action == CHANGE:
        return swap(EXCHANGE, order, wishes, method, "ask for the same as an exchange")
    return swap(CHANGE, order, wishes, method, "ask for the same as a change before it ships")
