"""One wish for several orders, not all of which need allow it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from clausewalk.pack import Ask, Ladder, Query, Row, Scene, listed, sweep

from ..records import DELIVERED, ITEMS_CHANGED, PENDING, PROCESSED, REASONS
from ..stage import shop
from ..stage.naming import NO_NUMBERS, destination
from .actions import CANCEL, NEEDS, REDIRECT, RETURN, cancel, giving, redirect, redirecting, send_back
from .framing import asking

# The statuses that may stand in the way of each action.
_ODD = {
    CANCEL: (PROCESSED, DELIVERED),
    REDIRECT: (PROCESSED, DELIVERED, ITEMS_CHANGED),
    RETURN: (PROCESSED, PENDING),
}
_TOPICS = {CANCEL: "cancel some orders", REDIRECT: "redirect some orders", RETURN: "return some orders"}


def several_orders(scene: Scene) -> Iterator[Ladder]:
    action = scene.fact("action", list(_ODD))
    statuses = [NEEDS[action]] * scene.fact("fitting", (1, 2))
    statuses += [status for status in _ODD[action] if scene.fact(f"one {status}", (False, True))]
    if len(statuses) == 1:
        statuses *= 3
    away = shop.new_address(scene, alone=True)
    orders = [shop.place(scene, status, size=scene.rng.randint(1, 2), to=away) for status in statuses]
    orders.sort(key=lambda order: order["order_id"])
    described = scene.device("sweep")
    if described:
        them = scene.phrase(
            "all your orders addressed to {}", "every order of yours that is addressed to {}"
        ).format(away["city"])
        scene.unknown.append(NO_NUMBERS)
    else:
        them = f"orders {listed([order['order_id'] for order in orders])}"
    clause, asks = _asks(scene, action, orders, them)
    rest = scene.phrase(
        "Any that can't be done may stay as they are.", "If some can't be done, go ahead with the rest."
    )
    words = f"{asking(scene, clause)} {rest}"
    if described:
        query = Query("orders", {"user_id": scene.customer.id}, (("city", "==", away["city"]),), gives="all")
        yield sweep(scene, _TOPICS[action], words, query, asks)
    else:
        yield Ladder(_TOPICS[action], (replace(asks[0], words=words), *asks[1:]), each=True)


def _asks(scene: Scene, action: str, orders: Sequence[Row], them: str) -> tuple[str, list[Ask]]:
    if action == CANCEL:
        reason = scene.detail("reason", REASONS)
        return f"cancel {them} {giving(scene, reason)}", [cancel(order, reason) for order in orders]
    if action == REDIRECT:
        address, where = destination(scene)
        return redirecting(scene, them, where), [redirect(order, address) for order in orders]
    city = orders[0]["address"]["city"]
    items = Query("purchases", {"user_id": scene.customer.id}, (("city", "==", city),), gives="all")
    payers = replace(items, view="orders", take="paid_with")
    everything = scene.refer(scene.answer(items), "everything in", items)
    back = scene.refer(scene.answer(payers), "each refunded to the method that paid for it", payers)
    asks = [send_back(order, order["items"], shop.payer(order)) for order in orders]
    return f"return {everything} {them}, {back}", asks
