"""Orders. The functions that take no scene draw nothing, so a request may call them on one side only."""

from collections.abc import Sequence

from clausewalk.pack import Row, Scene

from ..records import CANCELLED, ITEMS_CHANGED, PENDING, RETURNING
from ..terms import UNNEEDED
from .accounts import card, profile
from .shelves import line, shelve, staples

# Spreads order numbers over the twelve-digit tracking numbers, one to one.
_TRACKING_FIRST, _TRACKING_SPAN, _TRACKING_STEP = 10**11, 9 * 10**11, 738_219_046_571
# The share of its last item's price that an earlier change of items added to an order.
_EARLIER_SURCHARGE = 0.12


def place(
    scene: Scene, status: str, *, named: int = 1, extras: int | None = None, to: Row | None = None
) -> Row:
    """An order of the customer's, paid by card and by default sent home.

    Its first `named` items are of products that no other order holds. The `extras` after them are staples.
    """
    return place_items(scene, status, [line(shelve(scene)) for _ in range(named)], extras=extras, to=to)


def place_items(
    scene: Scene, status: str, items: Sequence[Row], *, extras: int | None = None, to: Row | None = None
) -> Row:
    user = profile(scene)
    extras = scene.detail("extras", (0, 1, 2)) if extras is None else extras
    order: Row = {
        "order_id": scene.new_id("#W"),
        "user_id": user["user_id"],
        "address": dict(to or user["address"]),
        "items": [],
        "status": status,
        "fulfillments": [],
        "payment_history": [{"transaction_type": "payment", "amount": 0.0, "payment_method_id": card(scene)}],
    }
    scene.rows["orders"][order["order_id"]] = order
    user["orders"].append(order["order_id"])
    set_items(order, [*items, *map(line, scene.rng.sample(staples(scene), extras))])
    return order


def payer(order: Row) -> str:
    return str(order["payment_history"][0]["payment_method_id"])


def total(order: Row) -> float:
    return round(float(sum(item["price"] for item in order["items"])), 2)


def set_payer(order: Row, method_id: str) -> None:
    order["payment_history"][0]["payment_method_id"] = method_id


def set_items(order: Row, items: Sequence[Row]) -> None:
    order["items"] = list(items)
    set_status(order, order["status"])


def set_status(order: Row, status: str) -> None:
    """Give the order a status, and the payments and shipments that go with it.

    An earlier change or return was of the order's last item.
    """
    first, last_item = order["payment_history"][0] | {"amount": total(order)}, order["items"][-1]
    order.update(status=status, payment_history=[first], fulfillments=[])
    if status == CANCELLED:
        order["payment_history"].append(first | {"transaction_type": "refund"})
        order["cancel_reason"] = UNNEEDED
    elif status == ITEMS_CHANGED:
        surcharge = round(last_item["price"] * _EARLIER_SURCHARGE, 2)
        order["payment_history"].append(first | {"amount": surcharge})
        first["amount"] = round(first["amount"] - surcharge, 2)
    elif status != PENDING:
        tracking = _TRACKING_FIRST + int(order["order_id"][2:]) * _TRACKING_STEP % _TRACKING_SPAN
        shipped = sorted(item["item_id"] for item in order["items"])
        order["fulfillments"].append({"tracking_id": [str(tracking)], "item_ids": shipped})
    if status == RETURNING:
        order.update(return_items=[last_item["item_id"]], return_payment_method_id=payer(order))
