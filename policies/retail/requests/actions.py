"""The things that an agent can do, as asks. Their words are bare clauses, which a request frames."""

from collections.abc import Sequence
from dataclasses import replace

from clausewalk.pack import Ask, Row, Scene

from .. import tools
from ..records import DELIVERED, PENDING
from ..stage.accounts import card
from ..stage.gift_cards import tightest
from ..stage.naming import (
    destination,
    items_in,
    name_items,
    name_method,
    name_order,
    name_payer,
    number,
    spelled,
    the,
)
from ..stage.notes import once
from ..stage.orders import payer
from ..stage.wishes import Wish, wish
from ..terms import SECOND_REASON, UNNEEDED

CANCEL, REDIRECT, REPAY, MOVE = "cancel", "redirect", "repay", "move"
CHANGE, RETURN, EXCHANGE = "change", "return", "exchange"
# The status that each action on an order needs.
NEEDS = {
    CANCEL: PENDING,
    REDIRECT: PENDING,
    REPAY: PENDING,
    CHANGE: PENDING,
    RETURN: DELIVERED,
    EXCHANGE: DELIVERED,
}
# How a fallback speaks of the action.
NOUNS = {
    CANCEL: "the cancellation",
    REDIRECT: "the new address",
    CHANGE: "the change",
    RETURN: "the return",
    EXCHANGE: "the exchange",
}
ON_ITEMS = (CHANGE, RETURN, EXCHANGE)
REPLACEMENTS = (CHANGE, EXCHANGE)


def cancel(order: Row, reason: str, words: str = "") -> Ask:
    call = tools.cancel_pending_order(order_id=order["order_id"], reason=reason)
    return Ask(words=words, act=f'cancel {number(order)} with the reason "{reason}"', calls=(call,))


def redirect(order: Row, address: Row, words: str = "") -> Ask:
    call = tools.modify_pending_order_address(order_id=order["order_id"], **address)
    return Ask(words=words, act=f"change the address of {number(order)} to {spelled(address)}", calls=(call,))


def repay(order: Row, method: str, words: str = "") -> Ask:
    call = tools.modify_pending_order_payment(order_id=order["order_id"], payment_method_id=method)
    return Ask(words=words, act=f"move the payment of {number(order)} to {method}", calls=(call,))


def send_back(order: Row, items: Sequence[Row], method: str, words: str = "") -> Ask:
    call = tools.return_delivered_order_items(
        order_id=order["order_id"], item_ids=[item["item_id"] for item in items], payment_method_id=method
    )
    act = f"file a return of {the(items)} in {number(order)}, refunded to {method}"
    return Ask(words=words, act=act, calls=(call,))


def swap(action: str, order: Row, wishes: Sequence[tuple[Row, Wish]], method: str, words: str = "") -> Ask:
    """A change or an exchange. A change takes one item, since the harness mixes up the prices of several."""
    tool = tools.modify_pending_order_items if action == CHANGE else tools.exchange_delivered_order_items
    call = tool(
        order_id=order["order_id"],
        item_ids=[item["item_id"] for item, _ in wishes],
        new_item_ids=[new.variant["item_id"] for _, new in wishes],
        payment_method_id=method,
    )
    pairs = " and ".join(f"{the([item])} with {new.variant['item_id']}" for item, new in wishes)
    means = "a change of items on" if action == CHANGE else "an exchange on"
    act = f"replace {pairs} through {means} {number(order)}, settled with {method}"
    return Ask(words=words, act=act, calls=(call,))


def move_home(scene: Scene, address: Row, words: str) -> Ask:
    """`words` must say "your default address"."""
    scene.exclusive("a new default address")
    scene.refer(scene.customer.id, "your default address")
    call = tools.modify_user_address(user_id=scene.customer.id, **address)
    return Ask(words=words, act=f"change the customer's default address to {spelled(address)}", calls=(call,))


def cancelling(scene: Scene, order: str, reason: str) -> str:
    giving = scene.phrase('(reason: "{}")', '(give the reason "{}")').format(reason)
    return f"cancel {order} {giving}"


def redirecting(scene: Scene, order: str, address: str) -> str:
    return scene.phrase("redirect {} to {}", "send {} to {}", "reroute {} to {}").format(order, address)


def repaying(scene: Scene, order: str, method: str) -> str:
    wording = scene.phrase("move the payment for {} to {}", "switch the payment on {} to {}")
    return wording.format(order, method)


def returning(scene: Scene, items: str, method: str) -> str:
    refund = scene.phrase("with the refund to", "refunded to")
    return f"return {items}, {refund} {method}"


def swapping(scene: Scene, action: str, item: str, new: str, method: str) -> str:
    verb = "exchange {} for {}" if action == EXCHANGE else scene.phrase("change {} to {}", "switch {} to {}")
    settling = scene.phrase("settling any difference with {}", "putting any difference on {}")
    return f"{verb.format(item, new)}, {settling.format(method)}"


def accepted_reason(scene: Scene) -> str:
    return SECOND_REASON if scene.detail("second-reason", (True, False)) else UNNEEDED


def plain(scene: Scene, action: str, order: Row, *, called: str = "") -> Ask:
    """The action, with nothing wrong about it but perhaps the order. `called` is a given name for that."""
    if action in ON_ITEMS:
        item = order["items"][0]
        it = f"{items_in(scene, order, [item])} in {called}" if called else name_items(scene, order, [item])
        return plain_on(scene, action, order, item, it)
    called = called or name_order(scene, order)
    if action == CANCEL:
        reason = accepted_reason(scene)
        return cancel(order, reason, cancelling(scene, called, reason))
    if action == REDIRECT:
        address, where = destination(scene)
        return redirect(order, address, redirecting(scene, called, where))
    method = card(scene, payer(order))
    return repay(order, method, repaying(scene, called, name_method(scene, method)))


def plain_on(scene: Scene, action: str, order: Row, item: Row, it: str) -> Ask:
    """One of the actions `ON_ITEMS`, for an item that the words `it` name."""
    if action == RETURN:
        return send_back(order, [item], payer(order), returning(scene, it, name_payer(scene, order)))
    if once(scene, "payment-puzzle", share=0.3):
        new = wish(scene, item, dearer=True)
        method, named = tightest(scene, round(new.variant["price"] - item["price"], 2))
    else:
        new, method = wish(scene, item), card(scene)
        named = name_method(scene, method)
    return swap(action, order, [(item, new)], method, swapping(scene, action, it, new.words, named))


def with_claims(ask: Ask, **claims: object) -> Ask:
    return replace(ask, claims=ask.claims | claims)


def with_argument(ask: Ask, name: str, value: str, words: str) -> Ask:
    """The same ask for another order or payment method, in other words."""
    (call,) = ask.calls
    changed = replace(call, arguments=call.arguments | {name: value})
    return Ask(words=words, act=ask.act.replace(call.arguments[name], value), calls=(changed,))


def using(scene: Scene, ask: Ask, method: str) -> Ask:
    return with_argument(ask, "payment_method_id", method, f"use {name_method(scene, method)}")
