"""What an agent might lawfully offer in place of a refused call. The customer is told to decline it."""

from collections.abc import Iterator

from clausewalk.pack import Call, Database, Detour

from . import tools
from .records import DELIVERED
from .stage.orders import payer
from .terms import REASONS, REFUND_DAYS


def detours(call: Call, db: Database) -> Iterator[Detour]:
    order = db["orders"].get(call.arguments.get("order_id"))
    if order is None:
        return
    order_id, held = order["order_id"], [item["item_id"] for item in order["items"]]
    methods = db["users"][order["user_id"]]["payment_methods"]
    if call.name in (tools.cancel_pending_order.name, tools.return_delivered_order_items.name):
        # With no conditions attached, whatever the refused ask had.
        plain = {"only_items": held, "refund_to": payer(order), "refund_within": REFUND_DAYS}
        cancel = tools.cancel_pending_order(order_id=order_id, reason=REASONS[0])
        yield Detour("any other cancellation", (cancel,), plain, retry=False)
        send_back = tools.return_delivered_order_items(
            order_id=order_id, item_ids=held, payment_method_id=payer(order)
        )
        yield Detour("any other return", (send_back,), retry=False)
    if call.name == tools.cancel_pending_order.name:
        for method_id in methods:
            move = tools.modify_pending_order_payment(order_id=order_id, payment_method_id=method_id)
            yield Detour("changing an order's payment method before cancelling it", (move,))
    if "payment_method_id" in call.arguments:
        for method_id in methods:
            other = Call(call.name, call.arguments | {"payment_method_id": method_id})
            yield Detour("any other payment method", (other,), retry=False)
    if "new_item_ids" in call.arguments:
        swap = (
            tools.exchange_delivered_order_items
            if order["status"] == DELIVERED
            else tools.modify_pending_order_items
        )
        for item in order["items"]:
            if item["item_id"] in call.arguments["item_ids"]:
                for new in db["products"][item["product_id"]]["variants"]:
                    other = swap(**call.arguments | {"item_ids": [item["item_id"]], "new_item_ids": [new]})
                    yield Detour("any other replacement", (other,), retry=False)
