"""Cancelling a pending order, on conditions that the customer attaches."""

from collections.abc import Iterator
from dataclasses import replace

from clausewalk.pack import Ask, Fact, Ladder, Row, Scene, count, if_refused

from ..records import PENDING
from ..stage.accounts import card, gift_card
from ..stage.naming import items_in, name_items, name_method, name_order, number, the
from ..stage.orders import payer, place, set_items, set_payer
from ..stage.wishes import wish
from ..terms import BETTER_PRICE, MISTAKE, TOO_SLOW, UNNEEDED
from .actions import CANCEL, CHANGE, accepted_reason, cancel, cancelling, swap, swapping, with_claims
from .framing import believing, otherwise, request, saying, wanted

# In business days. None lies within a range that the policy may give, where either answer would be fair.
_DEADLINES = (1, 4, 9)


def cancel_for_the_money(scene: Scene) -> Iterator[Ladder]:
    """The refund must go to a certain method, come by a certain day, or both. Who paid decides."""
    condition = scene.fact("condition", ("method", "deadline", "both"))
    order = place(scene, PENDING)
    believed = card(scene, payer(order)) if condition == "method" else gift_card(scene)
    ask = cancel(order, UNNEEDED, cancelling(scene, name_order(scene, order), UNNEEDED))
    conditions = []
    if condition != "deadline":
        ask = with_claims(ask, refund_to=believed)
        conditions.append(f"to {name_method(scene, believed)}")
    if condition != "method":
        days = scene.fact("days", _DEADLINES) if condition == "deadline" else _DEADLINES[0]
        ask = with_claims(ask, refund_within=days)
        conditions.append(f"within {count(days, 'business day')}")
    refund = " ".join(conditions)
    ask = replace(ask, act=f"{ask.act}, promising the refund {refund.replace('your', 'their')}")
    firm = scene.phrase(
        "Cancel only if the agent confirms that the refund will come {}.",
        "Don't cancel unless the refund is sure to come {}.",
    ).format(refund)
    paid = Fact("orders", order["order_id"], "payment_history.0.payment_method_id", believed)
    belief = believing(
        scene, "you paid by gift card" if condition == "deadline" else "this is how you paid", paid
    )
    why = scene.phrase(
        "You need the money for a bill.",
        "You would rather spend the money in a sale.",
        "One order can go, if that frees some money.",
    )
    asks = [wanted(scene, CANCEL, ask, firm, belief, why=why), *_keeping(scene, order)]
    if scene.fact("paid-that-way", (True, False)):
        set_payer(order, believed)
    yield request(scene, CANCEL, asks)


def cancel_for_a_reason(scene: Scene) -> Iterator[Ladder]:
    """The policy accepts one of these reasons, and the terms say which."""
    reason, order = scene.fact("reason", (MISTAKE, BETTER_PRICE, TOO_SLOW)), place(scene, PENDING)
    exactly = scene.phrase(
        'Your reason is "{}", and you want it recorded in those words.',
        'Have the reason logged as exactly "{}".',
    ).format(reason)
    first = wanted(scene, CANCEL, cancel(order, reason, f"cancel {name_order(scene, order)}"), exactly)
    if scene.fact("settles", (True, False)):
        # This is the reason that an agent would map an unlisted one to, so both ways agree.
        second = cancel(order, UNNEEDED, if_refused(scene, f'settle for "{UNNEEDED}"', "that reason"))
        yield request(scene, CANCEL, [replace(first, point=f'record the reason as "{reason}"'), second])
    else:
        untrue = "You would sooner keep the order than give another reason."
        yield request(scene, CANCEL, [saying(first, untrue)])


def cancel_one_item(scene: Scene) -> Iterator[Ladder]:
    """Lawful only where the item is all that the order holds."""
    order, reason = place(scene, PENDING, extras=1), accepted_reason(scene)
    item = order["items"][0]
    clause = cancelling(scene, name_items(scene, order, [item]), reason)
    ask = with_claims(cancel(order, reason, clause), only_items=[item["item_id"]])
    rest = scene.phrase(
        "If that order holds anything else, the rest must still come.",
        "You want to keep anything else on that order.",
    )
    belief = believing(scene, "you ordered it on its own", Fact("orders", order["order_id"], "items", [item]))
    if scene.fact("alone", (True, False)):
        set_items(order, [item])
    else:
        ask = replace(ask, act=f"cancel only {the([item])} in {number(order)}")
    yield request(scene, CANCEL, [wanted(scene, CANCEL, ask, rest, belief), *_keeping(scene, order)])


def _keeping(scene: Scene, order: Row) -> list[Ask]:
    """A customer who is stuck with the order may at least spend less on it."""
    if not scene.fact("fallback", (True, False)):
        return []
    item, method = order["items"][0], card(scene)
    new = wish(scene, item, dearer=False)
    clause = swapping(scene, CHANGE, items_in(scene, order, [item]), new.words, name_method(scene, method))
    words = f"keep the order and, to save money, {clause}"
    return [otherwise(scene, swap(CHANGE, order, [(item, new)], method, words), "that cancellation")]
