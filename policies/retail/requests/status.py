"""Requests about an order whose status or number the customer may have wrong."""

from collections.abc import Iterator
from dataclasses import replace

from clausewalk.pack import Ask, Ladder, Row, Scene, Unsuitable

from ..records import DELIVERED, ITEMS_CHANGED, PENDING, PROCESSED
from ..stage import shop
from ..stage.naming import name_payer, noun, order_holding
from ..stage.wishes import Wish
from ..tools import ordered_item
from .actions import (
    CANCEL,
    CHANGE,
    EXCHANGE,
    NEEDS,
    REDIRECT,
    REPAY,
    RETURN,
    move_home,
    plain,
    refunded,
    send_back,
    swap,
)
from .framing import otherwise, pressing, request, wanted

_ON_ITEMS = (CHANGE, RETURN, EXCHANGE)


def unsure_of_status(scene: Scene) -> Iterator[Ladder]:
    action = scene.fact("action", list(NEEDS))
    status = scene.fact(
        "status", (PENDING, DELIVERED, PROCESSED, *([ITEMS_CHANGED] if action == REDIRECT else []))
    )
    # An agent may fairly read "exchange" as "change" and the reverse, so the customer is content with either.
    falls_back = action in (CHANGE, EXCHANGE) or (action != REPAY and scene.fact("fallback", (True, False)))
    order = shop.place(scene, status)
    ask = plain(scene, action, order)
    unsure = scene.phrase(
        "You have been away and don't know if it has arrived.",
        "You haven't followed its progress.",
        "You have no idea whether it has shipped or come yet.",
    )
    asks = [wanted(scene, ask, unsure, pressing(scene))]
    if falls_back:
        asks.append(otherwise(scene, _counterpart(scene, action, order, ask)))
    yield request(scene, action, asks)


def unsure_of_number(scene: Scene) -> Iterator[Ladder]:
    action = scene.fact("action", list(NEEDS))
    slip = scene.fact("slip", (None, "two digits", *(["another order"] if action in _ON_ITEMS else [])))
    order = shop.place(scene, NEEDS[action])
    item = scene.rng.choice(order["items"])
    number = order["order_id"]
    if slip == "two digits":
        number = _mistyped(scene, number)
    elif slip:
        number = shop.place(scene, NEEDS[action], paid_with=shop.payer(order))["order_id"]
    right = plain(scene, action, order, called=f"order {number}", item=item)
    call = replace(right.calls[0], arguments=right.calls[0].arguments | {"order_id": number})
    first = replace(right, calls=(call,), act=right.act.replace(order["order_id"], number))
    meant = order_holding(scene, order, item, f"the order with the {noun(item)}")
    words = scene.phrase(
        "If that number turns out wrong, you mean {}; have the agent find it.",
        "Should the agent doubt the number, ask it to look for {} and use that.",
    ).format(meant)
    yield request(scene, action, [wanted(scene, first), replace(right, words=words)])


def _counterpart(scene: Scene, action: str, order: Row, ask: Ask) -> Ask:
    """The nearest thing to the action for an order in another state."""
    arguments = ask.calls[0].arguments
    if action == RETURN:
        return plain(scene, CANCEL, order, called="the whole order")
    if action == REDIRECT:
        address = {name: value for name, value in arguments.items() if name != "order_id"}
        return replace(move_home(scene, address), words="make that your default address instead")
    if action == CANCEL:
        everything = scene.refer([item["item_id"] for item in order["items"]], "everything in it")
        words = f"return {everything}, {refunded(scene, name_payer(scene, order))}"
        return send_back(order, order["items"], shop.payer(order), words)
    item = ordered_item(order, arguments["item_ids"][0])
    wishes, method = [(item, Wish(arguments["new_item_ids"][0], ""))], arguments["payment_method_id"]
    if action == CHANGE:
        return swap(EXCHANGE, order, wishes, method, "ask for the same as an exchange")
    return swap(CHANGE, order, wishes, method, "ask for the same as a change before it ships")


def _mistyped(scene: Scene, number: str) -> str:
    """The number with two neighbouring digits swapped."""
    places = [at for at in range(3, len(number) - 1) if number[at] != number[at + 1]]
    if not places:
        raise Unsuitable("the order number reads the same however its digits are swapped")
    at = scene.rng.choice(places)
    return number[:at] + number[at + 1] + number[at] + number[at + 2 :]
