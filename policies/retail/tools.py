"""The shop's tools. They accept, reject and write what τ²-bench's retail tools do, quirks included."""

import json

from clausewalk.pack import Database, Row, ToolError, arithmetic, tool

from .records import CANCELLED, DELIVERED, EXCHANGING, ITEMS_CHANGED, PENDING, RETURNING, Address
from .terms import ANY_SAVED, GIFT_CARD_SPARE, PAYER_OR_GIFT_CARD, REASONS, RETURN_REFUNDS


@tool()
def find_user_id_by_email(db: Database, email: str) -> str:
    """Find the id of the customer with this email address."""
    for user_id, user in db["users"].items():
        if user["email"].lower() == email.lower():
            return str(user_id)
    raise ToolError("no customer has that email address")


@tool()
def find_user_id_by_name_zip(db: Database, first_name: str, last_name: str, zip: str) -> str:
    """Find the id of the customer with this name and the zip code of their default address."""
    wanted = (first_name.lower(), last_name.lower(), zip)
    for user_id, user in db["users"].items():
        name = user["name"]
        if (name["first_name"].lower(), name["last_name"].lower(), user["address"]["zip"]) == wanted:
            return str(user_id)
    raise ToolError("no customer has that name and zip code")


@tool()
def get_user_details(db: Database, user_id: str) -> Row:
    """Read a customer's profile: address, payment methods and order ids."""
    return _row(db, "users", user_id)


@tool()
def get_order_details(db: Database, order_id: str) -> Row:
    """Read an order. Its id starts with "#W"."""
    return _row(db, "orders", order_id)


@tool()
def get_product_details(db: Database, product_id: str) -> Row:
    """Read a product, with the options, price and stock of each of its items."""
    return _row(db, "products", product_id)


@tool()
def get_item_details(db: Database, item_id: str) -> Row:
    """Read one item's options, price and stock."""
    for product in db["products"].values():
        if item_id in product["variants"]:
            variant: Row = product["variants"][item_id]
            return variant
    raise ToolError(f"there is no item {item_id}")


@tool()
def list_all_product_types(db: Database) -> str:
    """List every product's name with its product id."""
    return json.dumps({each["name"]: each["product_id"] for each in db["products"].values()}, sort_keys=True)


@tool()
def calculate(db: Database, expression: str) -> str:
    """Work out a sum of numbers, + - * / and brackets, to two decimals."""
    return arithmetic(expression)


@tool()
def transfer_to_human_agents(db: Database, summary: str) -> str:
    """Hand the customer over to a human, with a summary of what they need."""
    return "Transfer successful"


@tool(writes=True)
def cancel_pending_order(db: Database, order_id: str, reason: str) -> Row:
    """Cancel a pending order and refund it. The reason is one of the two that the policy lists."""
    order = order_in(db, order_id, PENDING)
    if reason not in REASONS:
        raise ToolError(f'"{reason}" is not an accepted reason')
    # The harness refunds every entry, earlier refunds too.
    for entry in list(order["payment_history"]):
        _record(db, order, "refund", entry["amount"], entry["payment_method_id"])
    order.update(status=CANCELLED, cancel_reason=reason)
    return order


@tool(writes=True)
def modify_pending_order_address(
    db: Database, order_id: str, address1: str, address2: str, city: str, state: str, country: str, zip: str
) -> Row:
    """Change where a pending order is shipped. The second address line may be empty."""
    order = order_in(db, order_id, PENDING, ITEMS_CHANGED)
    order["address"] = _address(address1, address2, city, country, state, zip)
    return order


@tool(writes=True)
def modify_pending_order_payment(db: Database, order_id: str, payment_method_id: str) -> Row:
    """Charge a pending order to another saved payment method, and refund the one that paid."""
    order = order_in(db, order_id, PENDING, ITEMS_CHANGED)
    if [entry["transaction_type"] for entry in order["payment_history"]] != ["payment"]:
        raise ToolError("the order's history must be a single payment")
    paid = order["payment_history"][0]
    if paid["payment_method_id"] == payment_method_id:
        raise ToolError("that method already pays for the order")
    _check_funds(db, order, payment_method_id, paid["amount"], GIFT_CARD_SPARE)
    _record(db, order, "payment", paid["amount"], payment_method_id)
    _record(db, order, "refund", paid["amount"], paid["payment_method_id"])
    return order


@tool(writes=True, ordered=("item_ids", "new_item_ids"))
def modify_pending_order_items(
    db: Database, order_id: str, item_ids: list[str], new_item_ids: list[str], payment_method_id: str
) -> Row:
    """Replace items of a pending order, position by position, with others of the same products."""
    order = order_in(db, order_id, PENDING)
    if any(old == new for old, new in zip(item_ids, new_item_ids, strict=False)):
        raise ToolError("an item cannot replace itself")
    variants = charge_for_change(db, order, item_ids, new_item_ids, payment_method_id)
    for old, new in zip(item_ids, new_item_ids, strict=True):
        # The harness gives every changed item the price and options of the last new one.
        ordered_item(order, old).update(
            item_id=new, price=variants[-1]["price"], options=dict(variants[-1]["options"])
        )
    return order


@tool(writes=True)
def modify_user_address(
    db: Database, user_id: str, address1: str, address2: str, city: str, state: str, country: str, zip: str
) -> Row:
    """Change a customer's default address. Existing orders keep theirs."""
    user = _row(db, "users", user_id)
    user["address"] = _address(address1, address2, city, country, state, zip)
    return user


@tool(writes=True)
def return_delivered_order_items(
    db: Database, order_id: str, item_ids: list[str], payment_method_id: str
) -> Row:
    """Return items of a delivered order, for a refund to a saved method that the policy allows."""
    order = order_in(db, order_id, DELIVERED)
    method, history = _method(db, order, payment_method_id), order["payment_history"]
    paid_first = bool(history) and history[0]["payment_method_id"] == payment_method_id
    if not (paid_first or takes_any_refund(method)):
        raise ToolError("the refund cannot go to that method, which did not pay for the order")
    _check_holds(order, item_ids)
    order.update(status=RETURNING, return_items=sorted(item_ids), return_payment_method_id=payment_method_id)
    return order


@tool(writes=True)
def exchange_delivered_order_items(
    db: Database, order_id: str, item_ids: list[str], new_item_ids: list[str], payment_method_id: str
) -> Row:
    """Exchange items of a delivered order, position by position, for others of the same products."""
    order = order_in(db, order_id, DELIVERED)
    difference = round(_replacements(db, order, item_ids, new_item_ids)[1], 2)
    _check_funds(db, order, payment_method_id, difference)
    order.update(
        status=EXCHANGING,
        exchange_items=sorted(item_ids),
        exchange_new_items=sorted(new_item_ids),
        exchange_payment_method_id=payment_method_id,
        exchange_price_difference=difference,
    )
    return order


def takes_any_refund(method: Row) -> bool:
    """Whether a saved method may receive the refund for a return that it did not pay for."""
    if RETURN_REFUNDS == PAYER_OR_GIFT_CARD:
        return bool(method["source"] == "gift_card")
    return RETURN_REFUNDS == ANY_SAVED


def order_in(db: Database, order_id: str, *statuses: str) -> Row:
    """The order, provided that it has one of these statuses."""
    order = _row(db, "orders", order_id)
    if order["status"] not in statuses:
        raise ToolError(f"the order is {order['status']}, not {statuses[0]}")
    return order


def ordered_item(order: Row, item_id: str) -> Row:
    """The order's first line for this item."""
    for item in order["items"]:
        if item["item_id"] == item_id:
            line: Row = item
            return line
    raise ToolError(f"the order has no item {item_id}")


def lacking(order: Row, item_ids: list[str]) -> list[str]:
    """Those of the items that are named more often than the order holds them."""
    held = [item["item_id"] for item in order["items"]]
    return [each for each in item_ids if item_ids.count(each) > held.count(each)]


def charge_for_change(
    db: Database, order: Row, item_ids: list[str], new_item_ids: list[str], method_id: str
) -> list[Row]:
    """Settle a change of items and lock the order. Returns the new variants."""
    # The harness neither rounds this sum nor leaves out an entry of zero.
    variants, difference = _replacements(db, order, item_ids, new_item_ids)
    _check_funds(db, order, method_id, difference)
    _record(db, order, "payment" if difference > 0 else "refund", abs(difference), method_id)
    order["status"] = ITEMS_CHANGED
    return variants


def _replacements(
    db: Database, order: Row, item_ids: list[str], new_item_ids: list[str]
) -> tuple[list[Row], float]:
    _check_holds(order, item_ids)
    if len(item_ids) != len(new_item_ids):
        raise ToolError("the two lists of items differ in length")
    variants, difference = [], 0.0
    for old, new in zip(item_ids, new_item_ids, strict=True):
        item = ordered_item(order, old)
        variant = _row(db, "products", item["product_id"])["variants"].get(new)
        if variant is None or not variant["available"]:
            raise ToolError(f"{new} is not an item in stock of the product {item['name']}")
        variants.append(variant)
        # Not `sum`, which corrects float error from Python 3.12 on and would part from the harness.
        difference += variant["price"] - item["price"]
    return variants, difference


def _address(*parts: str) -> Row:
    return dict(zip(Address.__annotations__, parts, strict=True))


def _row(db: Database, table: str, row_id: str) -> Row:
    if row_id not in db[table]:
        raise ToolError(f"there is no {table.removesuffix('s')} {row_id}")
    row: Row = db[table][row_id]
    return row


def _method(db: Database, order: Row, method_id: str) -> Row:
    method: Row | None = _row(db, "users", order["user_id"])["payment_methods"].get(method_id)
    if method is None:
        raise ToolError(f"the customer has no payment method {method_id}")
    return method


def _check_holds(order: Row, item_ids: list[str]) -> None:
    if missing := lacking(order, item_ids):
        raise ToolError(f"the order has too few of the item {missing[0]}")


def _check_funds(db: Database, order: Row, method_id: str, due: float, spare: int = 0) -> None:
    method = _method(db, order, method_id)
    needed = round(due + spare, 2) if spare else due
    if method["source"] == "gift_card" and method["balance"] < needed:
        left = f", with {spare:.2f} to spare" if spare else ""
        raise ToolError(f"the gift card holds {method['balance']:.2f}, and {due:.2f} is due{left}")


def _record(db: Database, order: Row, kind: str, amount: float, method_id: str) -> None:
    """Add a payment or a refund to the order's history. A gift card's balance moves at once."""
    method = _method(db, order, method_id)
    if method["source"] == "gift_card":
        method["balance"] = round(method["balance"] + (amount if kind == "refund" else -amount), 2)
    order["payment_history"].append(
        {"transaction_type": kind, "amount": amount, "payment_method_id": method_id}
    )
