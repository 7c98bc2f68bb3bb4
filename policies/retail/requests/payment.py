"""Moving a pending order to another payment method."""

from collections.abc import Iterator
from dataclasses import replace

from policies.core.ask import Ask, Ladder
from policies.core.database import Row
from policies.core.scene import Scene
from policies.devices import Purse, changed_mind, in_order, twisted
from policies.retail import shop
from policies.retail.naming import name_method, name_order
from policies.retail.records import PENDING
from policies.retail.requests.actions import REPAY, repay, repaying, with_claims
from policies.retail.requests.deadline import DEADLINES, deadline, order_for
from policies.retail.requests.framing import asking, once, otherwise, pressing, request, wanted
from policies.retail.requests.purses import asking_what_is_left, near, tightest


def switch_payment(scene: Scene) -> Iterator[Ladder]:
    order = shop.place(scene, PENDING)
    if once(scene, "payment-puzzle"):
        card, words = tightest(scene, shop.total(order))
        ask = wanted(scene, repay(order, card, repaying(scene, name_order(scene, order), words)))
        yield request(scene, REPAY, [asking_what_is_left(scene, ask, card)])
        return
    card = shop.card(scene, shop.payer(order))
    first = wanted(scene, _to(scene, order, card))
    if once(scene, "change-of-mind"):
        yield request(scene, REPAY, changed_mind(scene, first, _instead(scene, order, card, ".")))
    else:
        yield request(scene, REPAY, [first])


def switch_to_card(scene: Scene) -> Iterator[Ladder]:
    """The card may be the one that paid."""
    order = shop.place(scene, PENDING)
    card = shop.payer(order) if scene.fact("same", (True, False)) else shop.card(scene, shop.payer(order))
    unsure = scene.phrase(
        "You forget what you paid with, but the charge must come off it.",
        "You don't recall which method you used, only that it was the wrong one.",
    )
    first = wanted(scene, _to(scene, order, card), unsure)
    lead = scene.phrase(
        "If no switch to that one can be made,", "If it can't be moved there, for whatever reason,"
    )
    second = _instead(scene, order, card, ".")
    yield request(scene, REPAY, [first, replace(second, words=f"{lead} {second.words}")])


def switch_to_gift_card(scene: Scene) -> Iterator[Ladder]:
    order = shop.place(scene, PENDING)
    balance = scene.fact("balance", ("short", "exact", "over"))
    due = shop.total(order)
    card = shop.gift_card(scene, due if balance == "exact" else near(scene, due, covers=balance == "over"))
    asks = [
        wanted(
            scene, _to(scene, order, card), pressing(scene, "the card holds enough", true=balance != "short")
        )
    ]
    if scene.fact("fallback", (True, False)):
        asks.append(otherwise(scene, _instead(scene, order, card)))
    yield request(scene, REPAY, asks)


def split_payment(scene: Scene) -> Iterator[Ladder]:
    order = shop.place(scene, PENDING)
    card, called = shop.card(scene, shop.payer(order)), name_order(scene, order)
    if scene.detail("split", ("gift card first", "halves")) == "halves":
        both = " and ".join(name_method(scene, each) for each in (card, shop.card(scene, card)))
        clause = f"split the charge for {called} evenly between {both}"
    else:
        gift = shop.gift_card(scene, shop.total(order) * scene.rng.uniform(0.3, 0.9))
        purses = [Purse(each, name_method(scene, each)) for each in (gift, card)]
        clause = f"pay for {called} with {in_order(scene, purses, 'payment_method_id')}"
    act = f"split the payment of order {order['order_id']} over two methods"
    asks = [wanted(scene, Ask(words=clause, act=act, talk="payment.single"), pressing(scene))]
    if scene.fact("fallback", (True, False)):
        asks.append(otherwise(scene, repay(order, card, f"put all of it on {name_method(scene, card)}")))
    yield request(scene, REPAY, asks)


def switch_in_a_hurry(scene: Scene) -> Iterator[Ladder]:
    hurry = scene.fact("deadline", DEADLINES)
    order = order_for(scene, hurry)
    ask = _to(scene, order, shop.card(scene, shop.payer(order)))
    refund = scene.phrase("That should refund the first charge.", "You expect the first charge back.")
    words = f"{asking(scene, ask.words)} {refund}"
    yield request(
        scene, REPAY, twisted(words, {}, [deadline(scene, hurry)], lambda plan: with_claims(ask, **plan))
    )


def _to(scene: Scene, order: Row, method: str) -> Ask:
    return repay(order, method, repaying(scene, name_order(scene, order), name_method(scene, method)))


def _instead(scene: Scene, order: Row, tried: str, stop: str = "") -> Ask:
    method = shop.card(scene, shop.payer(order), tried)
    return repay(
        order,
        method,
        scene.phrase("use {} instead", "move it to {}").format(name_method(scene, method)) + stop,
    )
