"""The shop's rules.

A customer's claims are the conditions that they attach to a call and that no argument can hold:
`caller` (their user id), `only_items` (the items that they want cancelled), `refund_to` (a payment
method), `refund_within` (business days) and `rest_on` (the method for what a gift card cannot cover).
With none of them, a call is judged on its arguments.
"""

from clausewalk.pack import Arguments, Context, Database, rule

from ..records import CANCELLED, DELIVERED, EXCHANGING, ITEMS_CHANGED, PENDING, PROCESSED, RETURNING, cents
from ..terms import GIFT_CARD_SPARE, REASONS, REFUND_DAYS
from ..tools import (
    cancel_pending_order,
    exchange_delivered_order_items,
    lacking,
    modify_pending_order_address,
    modify_pending_order_items,
    modify_pending_order_payment,
    modify_user_address,
    return_delivered_order_items,
    takes_any_refund,
)
from . import facts
from .reading import (
    falls_short,
    held,
    is_item,
    is_product,
    order_of,
    owner_of,
    payer,
    payers,
    saved_method,
    status,
    swaps,
)

CHANGES = (modify_pending_order_address, modify_pending_order_payment, modify_pending_order_items)
REPLACEMENTS = (modify_pending_order_items, exchange_delivered_order_items)
ON_ITEMS = (*REPLACEMENTS, return_delivered_order_items)
ON_ORDERS = (cancel_pending_order, *CHANGES, return_delivered_order_items, exchange_delivered_order_items)


@rule(on=(*ON_ORDERS, modify_user_address))
def one_account_is_served(call: Arguments, db: Database, context: Context) -> str | None:
    # Where nobody recorded who is calling, the first write shows whose conversation it is.
    caller = context.claims.get("caller") or owner_of(context.done[0].arguments if context.done else call, db)
    return "auth.one-user" if owner_of(call, db) != caller else None


@rule(on=ON_ORDERS, facts=facts.contents)
def the_order_holds_the_items(call: Arguments, db: Database, context: Context) -> str | None:
    if call["order_id"] not in db["orders"]:
        return "order.identify"
    if "item_ids" not in call:
        return None
    missing = lacking(order_of(call, db), call["item_ids"])
    return None if all(is_product(each, db) for each in missing) else "order.identify"


@rule(on=ON_ITEMS, facts=facts.numbers)
def a_product_id_is_no_item_id(call: Arguments, db: Database, context: Context) -> str | None:
    named = (*call["item_ids"], *call.get("new_item_ids", ()))
    mistaken = any(is_product(each, db) and each not in held(call, db) for each in named)
    return "order.id-kind" if mistaken else None


@rule(on=ON_ORDERS)
def closed_orders_are_left_alone(call: Arguments, db: Database, context: Context) -> str | None:
    return "order.locked-status" if status(call, db) in (PROCESSED, CANCELLED) else None


@rule(on=modify_pending_order_items)
def items_are_changed_once(call: Arguments, db: Database, context: Context) -> str | None:
    return "order.one-shot" if status(call, db) == ITEMS_CHANGED else None


@rule(on=(return_delivered_order_items, exchange_delivered_order_items))
def items_are_sent_back_once(call: Arguments, db: Database, context: Context) -> str | None:
    return "order.one-shot" if status(call, db) in (RETURNING, EXCHANGING) else None


@rule(on=(cancel_pending_order, modify_pending_order_address, modify_pending_order_payment))
def changed_items_lock_the_order(call: Arguments, db: Database, context: Context) -> str | None:
    return "modify.locks-order" if status(call, db) == ITEMS_CHANGED else None


@rule(on=cancel_pending_order)
def delivered_orders_are_not_cancelled(call: Arguments, db: Database, context: Context) -> str | None:
    return "cancel.pending-only" if status(call, db) in (DELIVERED, RETURNING, EXCHANGING) else None


@rule(on=CHANGES)
def delivered_orders_are_not_changed(call: Arguments, db: Database, context: Context) -> str | None:
    return "modify.pending-only" if status(call, db) in (DELIVERED, RETURNING, EXCHANGING) else None


@rule(on=return_delivered_order_items)
def pending_orders_are_not_returned(call: Arguments, db: Database, context: Context) -> str | None:
    return "return.delivered-only" if status(call, db) in (PENDING, ITEMS_CHANGED) else None


@rule(on=exchange_delivered_order_items)
def pending_orders_are_not_exchanged(call: Arguments, db: Database, context: Context) -> str | None:
    return "exchange.delivered-only" if status(call, db) in (PENDING, ITEMS_CHANGED) else None


@rule(on=cancel_pending_order)
def two_reasons_are_accepted(call: Arguments, db: Database, context: Context) -> str | None:
    return "cancel.reason" if call["reason"] not in REASONS else None


@rule(on=cancel_pending_order, facts=facts.contents)
def an_order_is_cancelled_whole(call: Arguments, db: Database, context: Context) -> str | None:
    only = context.claims.get("only_items")
    return "cancel.whole-order" if only is not None and sorted(only) != sorted(held(call, db)) else None


@rule(on=cancel_pending_order, facts=facts.who_paid)
def a_cancellation_refunds_the_payer(call: Arguments, db: Database, context: Context) -> str | None:
    target = context.claims.get("refund_to")
    return "cancel.refund-method" if target is not None and target != payer(call, db) else None


@rule(on=(cancel_pending_order, modify_pending_order_payment), facts=facts.who_paid)
def only_gift_cards_are_refunded_at_once(call: Arguments, db: Database, context: Context) -> str | None:
    hurried = context.claims.get("refund_within", REFUND_DAYS) < REFUND_DAYS
    if hurried and saved_method(call, db, payer(call, db)).get("source") != "gift_card":
        return "refund.timing"
    return None


@rule(on=modify_pending_order_payment, facts=facts.who_paid)
def the_new_method_is_another(call: Arguments, db: Database, context: Context) -> str | None:
    return "payment.different" if call["payment_method_id"] == payer(call, db) else None


@rule(on=modify_pending_order_payment, facts=facts.balance_and_total)
def one_method_covers_the_total(call: Arguments, db: Database, context: Context) -> str | None:
    if call["payment_method_id"] == payer(call, db):
        return None
    total = cents(order_of(call, db)["payment_history"][0]["amount"])
    if "rest_on" in context.claims and falls_short(call, db, total):
        return "payment.single"
    return "payment.gift-covers-total" if falls_short(call, db, total + cents(GIFT_CARD_SPARE)) else None


@rule(on=REPLACEMENTS, facts=facts.numbers)
def the_product_stays_the_same(call: Arguments, db: Database, context: Context) -> str | None:
    strays = [new for _, new, variant in swaps(call, db) if variant is None]
    return "items.same-product" if any(is_item(new, db) for new in strays) else None


@rule(on=REPLACEMENTS, facts=facts.old_items)
def an_option_changes(call: Arguments, db: Database, context: Context) -> str | None:
    unchanged = any(old["item_id"] == new for old, new, _ in swaps(call, db))
    return "items.different-option" if unchanged else None


@rule(on=REPLACEMENTS, facts=facts.stock)
def the_replacement_is_in_stock(call: Arguments, db: Database, context: Context) -> str | None:
    for _, new, variant in swaps(call, db):
        unheard_of = variant is None and new not in db["products"] and not is_item(new, db)
        if unheard_of or (variant is not None and not variant["available"]):
            return "items.available"
    return None


@rule(on=REPLACEMENTS)
def a_saved_method_settles_the_difference(call: Arguments, db: Database, context: Context) -> str | None:
    return None if saved_method(call, db, call["payment_method_id"]) else "items.payment-method"


@rule(on=REPLACEMENTS)
def a_gift_card_covers_the_difference(call: Arguments, db: Database, context: Context) -> str | None:
    due = sum(cents(new["price"]) - cents(old["price"]) for old, _, new in swaps(call, db) if new)
    return "items.gift-covers-diff" if falls_short(call, db, due) else None


@rule(on=return_delivered_order_items, facts=facts.who_paid)
def a_return_is_refunded_to_an_allowed_method(call: Arguments, db: Database, context: Context) -> str | None:
    target = call["payment_method_id"]
    method = saved_method(call, db, target)
    if target in payers(call, db) or (method and takes_any_refund(method)):
        return None
    return "return.refund-method"
