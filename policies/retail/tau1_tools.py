"""The two tools that behave otherwise in the first τ-bench."""

from clausewalk.pack import Database, Row, tool

from . import tools
from .records import PENDING


@tool(writes=True)
def modify_pending_order_address(
    db: Database, order_id: str, address1: str, address2: str, city: str, state: str, country: str, zip: str
) -> Row:
    """Change where a pending order is shipped, unless its items have been changed."""
    tools.order_in(db, order_id, PENDING)
    change = tools.modify_pending_order_address.function
    order: Row = change(db, order_id, address1, address2, city, state, country, zip)
    return order


@tool(writes=True)
def modify_pending_order_items(
    db: Database, order_id: str, item_ids: list[str], new_item_ids: list[str], payment_method_id: str
) -> Row:
    """Replace items of a pending order. One may replace itself, and each gets its own price and options."""
    order = tools.order_in(db, order_id, PENDING)
    variants = tools.charge_for_change(db, order, item_ids, new_item_ids, payment_method_id)
    for old, variant in zip(item_ids, variants, strict=True):
        tools.ordered_item(order, old).update(
            item_id=variant["item_id"], price=variant["price"], options=dict(variant["options"])
        )
    return order
