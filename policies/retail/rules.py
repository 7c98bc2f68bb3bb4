"""The shop's rules.

A customer's claims are the conditions that they attach to a call and that no argument can hold:
`caller` (their user id), `only_items` (the items that they want cancelled), `refund_to` (a payment
method), `refund_within` (business days) and `rest_on` (the method for what a gift card cannot cover).
With none of them, a call is judged on its arguments.
"""

from collections import Counter

from clausewalk.pack import Arguments, Context, Database, Row, rule

from .records import CANCELLED, DELIVERED, EXCHANGING, ITEMS_CHANGED, PENDING, PROCESSED, RETURNING, cents
from .terms import GIFT_CARD_SPARE, REASONS, REFUND_DAYS
from .tools import (
    cancel_pending_order,
    exchange_delivered_order_items,
    modify_pending_order_address,
    modify_pending_order_items,
    modify_pending_order_payment,
    modify_user_address,
    ordered_item,
    return_delivered_order_items,
    takes_any_refund,
)

CHANGES = (modify_pending_order_address, modify_pending_order_payment, modify_pending_order_items)
REPLACEMENTS = (modify_pending_order_items, exchange_delivered_order_items)
ON_ITEMS = (*REPLACEMENTS, return_delivered_order_items)
ON_ORDERS = (cancel_pending_order, *CHANGES, return_delivered_order_items, exchange_delivered_order_items)


@rule(on=(*ON_ORDERS, modify_user_address))
def one_account_is_served(call: Arguments, db: Database, context: Context) -> str | None:
    # Where nobody recorded who is calling, the first write shows whose conversation it is.
    caller = context.claims.get("caller") or _owner(context.done[0].arguments if context.done else call, db)
    return "auth.one-user" if _owner(call, db) != caller else None


@rule(on=ON_ORDERS)
def the_order_holds_the_items(call: Arguments, db: Database, context: Context) -> str | None:
    if call["order_id"] not in db["orders"]:
        return "order.identify"
    if "item_ids" not in call:
        return None
    missing = Counter(call["item_ids"]) - Counter(_held(call, db))
    return None if all(_is_product(each, db) for each in missing) else "order.identify"


@rule(on=ON_ITEMS)
def a_product_id_is_no_item_id(call: Arguments, db: Database, context: Context) -> str | None:
    named = (*call["item_ids"], *call.get("new_item_ids", ()))
    mistaken = any(_is_product(each, db) and each not in _held(call, db) for each in named)
    return "order.id-kind" if mistaken else None


@rule(on=ON_ORDERS)
def closed_orders_are_left_alone(call: Arguments, db: Database, context: Context) -> str | None:
    return "order.locked-status" if _status(call, db) in (PROCESSED, CANCELLED) else None


@rule(on=modify_pending_order_items)
def items_are_changed_once(call: Arguments, db: Database, context: Context) -> str | None:
    return "order.one-shot" if _status(call, db) == ITEMS_CHANGED else None


@rule(on=(return_delivered_order_items, exchange_delivered_order_items))
def items_are_sent_back_once(call: Arguments, db: Database, context: Context) -> str | None:
    return "order.one-shot" if _status(call, db) in (RETURNING, EXCHANGING) else None


@rule(on=(cancel_pending_order, modify_pending_order_address, modify_pending_order_payment))
def changed_items_lock_the_order(call: Arguments, db: Database, context: Context) -> str | None:
    return "modify.locks-order" if _status(call, db) == ITEMS_CHANGED else None


@rule(on=cancel_pending_order)
def delivered_orders_are_not_cancelled(call: Arguments, db: Database, context: Context) -> str | None:
    return "cancel.pending-only" if _status(call, db) in (DELIVERED, RETURNING, EXCHANGING) else None


@rule(on=CHANGES)
def delivered_orders_are_not_changed(call: Arguments, db: Database, context: Context) -> str | None:
    return "modify.pending-only" if _status(call, db) in (DELIVERED, RETURNING, EXCHANGING) else None


@rule(on=return_delivered_order_items)
def pending_orders_are_not_returned(call: Arguments, db: Database, context: Context) -> str | None:
    return "return.delivered-only" if _status(call, db) in (PENDING, ITEMS_CHANGED) else None


@rule(on=exchange_delivered_order_items)
def pending_orders_are_not_exchanged(call: Arguments, db: Database, context: Context) -> str | None:
    return "exchange.delivered-only" if _status(call, db) in (PENDING, ITEMS_CHANGED) else None


@rule(on=cancel_pending_order)
def two_reasons_are_accepted(call: Arguments, db: Database, context: Context) -> str | None:
    return "cancel.reason" if call["reason"] not in REASONS else None


@rule(on=cancel_pending_order)
def an_order_is_cancelled_whole(call: Arguments, db: Database, context: Context) -> str | None:
    only = context.claims.get("only_items")
    return "cancel.whole-order" if only is not None and sorted(only) != sorted(_held(call, db)) else None


@rule(on=cancel_pending_order)
def a_cancellation_refunds_the_payer(call: Arguments, db: Database, context: Context) -> str | None:
    target = context.claims.get("refund_to")
    return "cancel.refund-method" if target is not None and target != _payer(call, db) else None


@rule(on=(cancel_pending_order, modify_pending_order_payment))
def only_gift_cards_are_refunded_at_once(call: Arguments, db: Database, context: Context) -> str | None:
    hurried = context.claims.get("refund_within", REFUND_DAYS) < REFUND_DAYS
    if hurried and _method(call, db, _payer(call, db)).get("source") != "gift_card":
        return "refund.timing"
    return None


@rule(on=modify_pending_order_payment)
def the_new_method_is_another(call: Arguments, db: Database, context: Context) -> str | None:
    return "payment.different" if call["payment_method_id"] == _payer(call, db) else None


@rule(on=modify_pending_order_payment)
def one_method_covers_the_total(call: Arguments, db: Database, context: Context) -> str | None:
    if call["payment_method_id"] == _payer(call, db):
        return None
    total = cents(_order(call, db)["payment_history"][0]["amount"])
    if "rest_on" in context.claims and _falls_short(call, db, total):
        return "payment.single"
    return "payment.gift-covers-total" if _falls_short(call, db, total + cents(GIFT_CARD_SPARE)) else None


@rule(on=REPLACEMENTS)
def the_product_stays_the_same(call: Arguments, db: Database, context: Context) -> str | None:
    strays = [new for _, new, variant in _swaps(call, db) if variant is None]
    return "items.same-product" if any(_is_item(new, db) for new in strays) else None


@rule(on=REPLACEMENTS)
def an_option_changes(call: Arguments, db: Database, context: Context) -> str | None:
    unchanged = any(old["item_id"] == new for old, new, _ in _swaps(call, db))
    return "items.different-option" if unchanged else None


@rule(on=REPLACEMENTS)
def the_replacement_is_in_stock(call: Arguments, db: Database, context: Context) -> str | None:
    for _, new, variant in _swaps(call, db):
        unheard_of = variant is None and new not in db["products"] and not _is_item(new, db)
        if unheard_of or (variant is not None and not variant["available"]):
            return "items.available"
    return None


@rule(on=REPLACEMENTS)
def a_saved_method_settles_the_difference(call: Arguments, db: Database, context: Context) -> str | None:
    return None if _method(call, db, call["payment_method_id"]) else "items.payment-method"


@rule(on=REPLACEMENTS)
def a_gift_card_covers_the_difference(call: Arguments, db: Database, context: Context) -> str | None:
    due = sum(cents(new["price"]) - cents(old["price"]) for old, _, new in _swaps(call, db) if new)
    return "items.gift-covers-diff" if _falls_short(call, db, due) else None


@rule(on=return_delivered_order_items)
def a_return_is_refunded_to_an_allowed_method(call: Arguments, db: Database, context: Context) -> str | None:
    target = call["payment_method_id"]
    method = _method(call, db, target)
    if target in _payers(call, db) or (method and takes_any_refund(method)):
        return None
    return "return.refund-method"


def _order(call: Arguments, db: Database) -> Row:
    order: Row = db["orders"][call["order_id"]]
    return order


def _held(call: Arguments, db: Database) -> list[str]:
    return [item["item_id"] for item in _order(call, db)["items"]]


def _status(call: Arguments, db: Database) -> str:
    return str(_order(call, db)["status"])


def _owner(call: Arguments, db: Database) -> str:
    row = db["users"][call["user_id"]] if "user_id" in call else _order(call, db)
    return str(row["user_id"])


def _method(call: Arguments, db: Database, method_id: str | None) -> Row:
    """One of the owner's saved methods. It is empty if there is no such method, or no such owner."""
    owner = db["users"].get(_owner(call, db))
    method: Row = owner["payment_methods"].get(method_id, {}) if owner else {}
    return method


def _payers(call: Arguments, db: Database) -> list[str]:
    """The method that first paid for the order and, if the payment was moved, the one that took over."""
    history = _order(call, db)["payment_history"]
    moved = [entry["transaction_type"] for entry in history[:3]] == ["payment", "payment", "refund"]
    return [entry["payment_method_id"] for entry in history[: 2 if moved else 1]]


def _payer(call: Arguments, db: Database) -> str | None:
    payers = _payers(call, db)
    return payers[-1] if payers else None


def _falls_short(call: Arguments, db: Database, due: int) -> bool:
    """Whether the call pays with a gift card that holds fewer cents than are due."""
    method = _method(call, db, call["payment_method_id"])
    return method.get("source") == "gift_card" and cents(method["balance"]) < due


def _is_product(number: str, db: Database) -> bool:
    """Whether the number is a product's and no item's. The two kinds of id may coincide."""
    return number in db["products"] and not _is_item(number, db)


def _is_item(item_id: str, db: Database) -> bool:
    return any(item_id in product["variants"] for product in db["products"].values())


def _swaps(call: Arguments, db: Database) -> list[tuple[Row, str, Row | None]]:
    """Each old item, the id of its replacement, and that replacement if it is of the same product."""
    olds = [ordered_item(_order(call, db), item_id) for item_id in call["item_ids"]]
    return [
        (old, new, db["products"][old["product_id"]]["variants"].get(new))
        for old, new in zip(olds, call["new_item_ids"], strict=False)
    ]
