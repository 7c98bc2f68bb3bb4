"""Moving a pending order to another payment method."""

from collections.abc import Iterator
from dataclasses import replace

from clausewalk.pack import Ask, Ladder, Purse, Row, Scene, in_order, twisted

from ..records import PENDING
from ..stage import shop
from ..stage.naming import name_method, name_order
from .actions import REPAY, plain, repay, repaying, with_claims
from .deadline import DEADLINES, deadline, order_for
from .framing import asking, failing_that, once, pressing, request, saying, wanted
from .purses import asking_what_is_left, near, tightest
from .rethink import rethought

METHODS = ("other card", "same card", "gift card short", "gift card exact", "gift card over", "split")


def switch_payment(scene: Scene) -> Iterator[Ladder]:
    order = shop.place(scene, PENDING)
    if once(scene, "payment-puzzle"):
        card, words = tightest(scene, shop.total(order))
        ask = wanted(scene, repay(order, card, repaying(scene, name_order(scene, order), words)))
        yield request(scene, REPAY, [asking_what_is_left(scene, ask, card)])
    else:
        yield request(scene, REPAY, rethought(scene, wanted(scene, plain(scene, REPAY, order))))


def switch_payment_to(scene: Scene) -> Iterator[Ladder]:
    """The first choice may be unable to take the order over."""
    kind, order = scene.fact("method", METHODS), shop.place(scene, PENDING)
    # A customer who hears that the card already pays needs to be told what to do next.
    falls_back = kind in ("other card", "same card") or scene.fact("fallback", (True, False))
    yield request(scene, REPAY, payment_rungs(scene, order, name_order(scene, order), kind, falls_back))


def switch_in_a_hurry(scene: Scene) -> Iterator[Ladder]:
    hurry = scene.fact("deadline", DEADLINES)
    ask = plain(scene, REPAY, order_for(scene, hurry))
    refund = scene.phrase("That should refund the first charge.", "You expect the first charge back.")
    words, twists = f"{asking(scene, ask.words)} {refund}", [deadline(scene, hurry)]
    yield request(scene, REPAY, twisted(words, {}, twists, lambda plan: with_claims(ask, **plan)))


def payment_rungs(scene: Scene, order: Row, called: str, kind: str, falls_back: bool) -> list[Ask]:
    """A first choice of one of the `METHODS`, and the fallbacks below it."""
    payer, due = shop.payer(order), shop.total(order)
    if kind == "split":
        method, first = payer, saying(_split(scene, order, called), pressing(scene))
    else:
        if kind.startswith("gift card"):
            covers = kind != "gift card short"
            method = shop.gift_card(
                scene, due if kind == "gift card exact" else near(scene, due, covers=covers)
            )
            remark = pressing(scene, "the card holds enough", true=covers)
        else:
            method = payer if kind == "same card" else shop.card(scene, payer)
            remark = scene.phrase(
                "You forget which method paid, but want it off that one: being there already means no.",
                "You only recall paying the wrong way, so take 'it is charged there already' as a refusal.",
            )
        first = wanted(
            scene, repay(order, method, repaying(scene, called, name_method(scene, method))), remark
        )
    if falls_back:
        return [first, *_fallbacks(scene, order, method)]
    return [saying(first, "Otherwise leave the payment as it is.")]


def _split(scene: Scene, order: Row, called: str) -> Ask:
    card = shop.card(scene, shop.payer(order))
    if scene.detail("split", ("gift card first", "halves")) == "halves":
        both = " and ".join(name_method(scene, each) for each in (card, shop.card(scene, card)))
        clause = f"split the charge for {called} evenly between {both}"
    else:
        gift = shop.gift_card(scene, shop.total(order) * scene.rng.uniform(0.3, 0.9))
        purses = [Purse(each, name_method(scene, each)) for each in (gift, card)]
        clause = f"pay for {called} with {in_order(scene, purses, 'payment_method_id')}"
    act = f"split the payment of order {order['order_id']} over two methods"
    return wanted(scene, Ask(words=clause, act=act, talk="payment.single"))


def _fallbacks(scene: Scene, order: Row, tried: str) -> list[Ask]:
    lead = scene.phrase(
        "If that payment can't be arranged, for whatever reason, put the whole order on",
        "If the payment can't be moved that way, move all of it to",
    )
    if once(scene, "payment-puzzle"):
        gift, words = tightest(scene, shop.total(order))
        return [repay(order, gift, f"{lead} {words}.")]
    card = shop.card(scene, shop.payer(order), tried)
    last = repay(order, card, f"{lead} {name_method(scene, card)}.")
    if not scene.device("close-call"):
        return [last]
    gift = shop.gift_card(scene, near(scene, shop.total(order), covers=True))
    last = failing_that(scene, replace(last, words=f"use {name_method(scene, card)}"))
    return [repay(order, gift, f"{lead} {name_method(scene, gift)}."), last]
