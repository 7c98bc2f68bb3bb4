"""One wish for three orders, not all of which need allow it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from clausewalk.pack import Ask, Ladder, Query, Row, Scene, listed, sweep

from ..records import DELIVERED, ITEMS_CHANGED, PENDING, PROCESSED
from ..stage.accounts import new_address
from ..stage.naming import NO_NUMBERS, destination
from ..stage.orders import payer, place, set_status
from .actions import (
    CANCEL,
    NEEDS,
    REDIRECT,
    RETURN,
    accepted_reason,
    cancel,
    cancelling,
    redirect,
    redirecting,
    send_back,
)
from .framing import wanted

# The statuses that the second and the third order may have. The first always allows the action.
_STATUSES = {
    CANCEL: ((PENDING, PROCESSED), (PENDING, DELIVERED)),
    REDIRECT: ((PENDING, PROCESSED, DELIVERED), (PENDING, ITEMS_CHANGED)),
    RETURN: ((DELIVERED, PROCESSED), (DELIVERED, PENDING)),
}


def several_orders(scene: Scene) -> Iterator[Ladder]:
    action, away = scene.fact("action", list(_STATUSES)), new_address(scene, alone=True)
    orders = [place(scene, NEEDS[action], extras=scene.rng.randint(0, 1), to=away) for _ in range(3)]
    by_city = scene.device("sweep")
    if by_city:
        them = scene.phrase("all your orders addressed to {}", "every order of yours addressed to {}")
        them = them.format(away["city"])
        scene.unknown.append(NO_NUMBERS)
    else:
        them = f"orders {listed(sorted(order['order_id'] for order in orders))}"
    clause, asks = _asks(scene, action, orders, them)
    rest = scene.phrase(
        "Any that can't be done may stay as they are.",
        "If some can't be done, go ahead with the rest.",
    )
    first = wanted(scene, action, replace(asks[0], words=clause), rest)
    for order, statuses in zip(orders[1:], _STATUSES[action], strict=True):
        set_status(order, scene.fact("status", statuses))
    topic = f"{action} some orders"
    if by_city:
        query = Query("orders", {"user_id": scene.customer.id}, (("city", "==", away["city"]),), gives="all")
        yield sweep(scene, topic, first.words, query, asks)
    else:
        yield Ladder(topic, (first, *asks[1:]), each=True)


def _asks(scene: Scene, action: str, orders: Sequence[Row], them: str) -> tuple[str, list[Ask]]:
    if action == CANCEL:
        reason = accepted_reason(scene)
        return cancelling(scene, them, reason), [cancel(order, reason) for order in orders]
    if action == REDIRECT:
        address, where = destination(scene)
        return redirecting(scene, them, where), [redirect(order, address) for order in orders]
    city = orders[0]["address"]["city"]
    items = Query("purchases", {"user_id": scene.customer.id}, (("city", "==", city),), gives="all")
    payers = replace(items, view="orders", take="paid_with")
    everything = scene.refer(scene.answer(items), "everything in", items)
    back = scene.refer(scene.answer(payers), "each refunded to the method that paid for it", payers)
    asks = [send_back(order, order["items"], payer(order)) for order in orders]
    return f"return {everything} {them}, {back}", asks
