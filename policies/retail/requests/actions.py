"""The seven things that an agent can do, as asks. Their words are bare clauses, which a request frames."""

from collections.abc import Sequence
from dataclasses import replace

from clausewalk.pack import Ask, Row, Scene, Unsuitable

from .. import tools
from ..records import DELIVERED, PENDING, REASONS
from ..stage import shop
from ..stage.naming import destination, name_items, name_method, name_order, name_payer, spelled, the
from ..stage.wishes import Wish, wish

CANCEL, REDIRECT, REPAY, CHANGE, RETURN, EXCHANGE = (
    "cancel",
    "redirect",
    "repay",
    "change",
    "return",
    "exchange",
)
# The status that each action on an order needs.
NEEDS = {
    CANCEL: PENDING,
    REDIRECT: PENDING,
    REPAY: PENDING,
    CHANGE: PENDING,
    RETURN: DELIVERED,
    EXCHANGE: DELIVERED,
}
TOPICS = {
    CANCEL: ("cancel an order", "call off a purchase"),
    REDIRECT: ("change where an order goes", "fix a shipping address"),
    REPAY: ("change how an order is paid", "sort out the payment for an order"),
    CHANGE: ("change an item on an order", "amend something you ordered"),
    RETURN: ("return a purchase", "send something back"),
    EXCHANGE: ("exchange a purchase", "arrange an exchange"),
}


def cancel(order: Row, reason: str, words: str = "") -> Ask:
    call = tools.cancel_pending_order(order_id=order["order_id"], reason=reason)
    return Ask(words=words, act=f'cancel order {order["order_id"]} with the reason "{reason}"', calls=(call,))


def redirect(order: Row, address: Row, words: str = "") -> Ask:
    call = tools.modify_pending_order_address(order_id=order["order_id"], **address)
    return Ask(
        words=words,
        act=f"change the address of order {order['order_id']} to {spelled(address)}",
        calls=(call,),
    )


def repay(order: Row, method: str, words: str = "") -> Ask:
    call = tools.modify_pending_order_payment(order_id=order["order_id"], payment_method_id=method)
    return Ask(words=words, act=f"move the payment of order {order['order_id']} to {method}", calls=(call,))


def send_back(order: Row, items: Sequence[Row], method: str, words: str = "") -> Ask:
    call = tools.return_delivered_order_items(
        order_id=order["order_id"], item_ids=[item["item_id"] for item in items], payment_method_id=method
    )
    act = f"file a return of {the(items)} in order {order['order_id']}, refunded to {method}"
    return Ask(words=words, act=act, calls=(call,))


def swap(action: str, order: Row, wishes: Sequence[tuple[Row, Wish]], method: str, words: str = "") -> Ask:
    """A change or an exchange. A change takes one item, since the harness mixes up the prices of several."""
    tool = tools.modify_pending_order_items if action == CHANGE else tools.exchange_delivered_order_items
    call = tool(
        order_id=order["order_id"],
        item_ids=[item["item_id"] for item, _ in wishes],
        new_item_ids=[new.item_id for _, new in wishes],
        payment_method_id=method,
    )
    pairs = " and ".join(f"{the([item])} with {new.item_id}" for item, new in wishes)
    means = "a change of items on" if action == CHANGE else "an exchange on"
    act = f"replace {pairs} through {means} order {order['order_id']}, settled with {method}"
    return Ask(words=words, act=act, calls=(call,))


def move_home(scene: Scene, address: Row) -> Ask:
    """The clause says "your default address"."""
    if shop.notes(scene).has_moved:
        raise Unsuitable("the customer would move house twice")
    shop.notes(scene).has_moved = True
    scene.refer(scene.customer.id, "your default address")
    call = tools.modify_user_address(user_id=scene.customer.id, **address)
    return Ask(words="", act=f"change the customer's default address to {spelled(address)}", calls=(call,))


def giving(scene: Scene, reason: str) -> str:
    return scene.phrase('(reason: "{}")', 'as "{}"', 'for the reason "{}"').format(reason)


def swapping(scene: Scene, action: str, item: str, new: str) -> str:
    if action == EXCHANGE:
        return f"exchange {item} for {new}"
    return scene.phrase("change {} to {}", "switch {} to {}").format(item, new)


def settling(scene: Scene, method: str) -> str:
    return scene.phrase(
        "settling any difference with {}",
        "using {} for any price difference",
        "with any difference going on {}",
    ).format(method)


def refunded(scene: Scene, method: str) -> str:
    return scene.phrase("with the refund to {}", "refunded to {}", "with the money going to {}").format(
        method
    )


def repaying(scene: Scene, order: str, method: str) -> str:
    return scene.phrase("move the payment for {} to {}", "switch the payment on {} to {}").format(
        order, method
    )


def redirecting(scene: Scene, order: str, address: str) -> str:
    return scene.phrase("redirect {} to {}", "send {} to {}", "reroute {} to {}").format(order, address)


def plain(scene: Scene, action: str, order: Row, *, called: str = "", item: Row | None = None) -> Ask:
    """The action, with nothing wrong about it but perhaps the order. `called` is a given name for that."""
    if action in (CANCEL, REDIRECT, REPAY):
        called = called or name_order(scene, order)
    if action == CANCEL:
        reason = scene.detail("reason", REASONS)
        return cancel(order, reason, f"cancel {called} {giving(scene, reason)}")
    if action == REDIRECT:
        address, where = destination(scene)
        return redirect(order, address, redirecting(scene, called, where))
    if action == REPAY:
        method = shop.card(scene, shop.payer(order))
        return repay(order, method, repaying(scene, called, name_method(scene, method)))
    item = item or scene.rng.choice(order["items"])
    it = name_items(scene, order, [item], placed=not called) + (f" in {called}" if called else "")
    if action == RETURN:
        return send_back(
            order, [item], shop.payer(order), f"return {it}, {refunded(scene, name_payer(scene, order))}"
        )
    new, method = wish(scene, item), shop.card(scene)
    words = f"{swapping(scene, action, it, new.words)}, {settling(scene, name_method(scene, method))}"
    return swap(action, order, [(item, new)], method, words)


def with_claims(ask: Ask, **claims: object) -> Ask:
    return replace(ask, claims=ask.claims | claims)
