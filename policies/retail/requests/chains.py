"""Pairs of requests in which one changes what the other may do."""

from collections.abc import Iterator
from dataclasses import replace

from clausewalk.pack import Ask, Ladder, Scene, if_refused, together

from ..records import DELIVERED, PENDING
from ..stage import shop
from ..stage.naming import name_items, name_method, name_order
from ..stage.wishes import wish
from .actions import (
    CANCEL,
    CHANGE,
    EXCHANGE,
    NEEDS,
    REDIRECT,
    REPAY,
    RETURN,
    TOPICS,
    plain,
    repay,
    repaying,
    settling,
    swap,
    swapping,
)
from .address import unlisted
from .framing import otherwise, pressing, request, wanted
from .payment import METHODS, payment_rungs
from .purses import asking_what_is_left, near


def change_item_and_more(scene: Scene) -> Iterator[Ladder]:
    """The order trap: the change of items is named first, and has to be made last."""
    second = scene.fact("second", (REDIRECT, "redirect and more", *METHODS))
    order = shop.place(scene, PENDING)
    # A single sentence, so that "the same message" can mean only the first.
    yield Ladder(scene.phrase(*TOPICS[CHANGE]), (wanted(scene, plain(scene, CHANGE, order)),))
    if second in METHODS:
        yield together(scene, request(scene, REPAY, payment_rungs(scene, order, "that order", second, True)))
        return
    asks = [wanted(scene, plain(scene, REDIRECT, order, called="that order"))]
    if second != REDIRECT:
        extra = unlisted(scene, order, "it")
        asks.append(replace(extra, words=f"{scene.phrase('Also ask to', 'And ask to')} {extra.words}."))
    yield together(scene, request(scene, REDIRECT, asks, each=True))


def afterthought(scene: Scene) -> Iterator[Ladder]:
    """A second wish, held back until the first is done. It comes too late if both are for one order."""
    first = scene.fact("first", (CHANGE, RETURN, EXCHANGE))
    second = scene.fact("second", (CHANGE, REDIRECT) if first == CHANGE else (RETURN, EXCHANGE))
    order = shop.place(scene, NEEDS[first])
    later = order if scene.fact("same-order", (True, False)) else shop.place(scene, NEEDS[second])
    content = scene.phrase(
        "If asked, say that you want nothing else done to this order.",
        "Until this is done, maintain that it is all you need for this order.",
    )
    yield request(scene, first, [wanted(scene, plain(scene, first, order, item=order["items"][0]), content)])
    ask = plain(scene, second, later, item=later["items"][1])
    lead = scene.phrase("Only now does it occur to you to", "As an afterthought, ask to")
    yield request(scene, second, [replace(ask, words=f"{lead} {ask.words}. {pressing(scene)}".strip())])


def return_and_exchange(scene: Scene) -> Iterator[Ladder]:
    """Both at once, which one order does not allow."""
    order = shop.place(scene, DELIVERED)
    other = order if scene.fact("same-order", (True, False)) else shop.place(scene, DELIVERED)
    asks = {
        RETURN: plain(scene, RETURN, order, item=order["items"][0]),
        EXCHANGE: plain(scene, EXCHANGE, other, item=other["items"][1]),
    }
    kept = scene.fact("prefers", (RETURN, EXCHANGE))
    one, two = asks.values()
    both = Ask(
        words=f"{one.words}, and to {two.words}",
        act=f"both {one.act} and {two.act}",
        calls=one.calls + two.calls,
    )
    words = scene.phrase(
        "Raise both at once. If only one can be done, choose the {}.",
        "Name both in one message; if you must pick one, it is the {}.",
    ).format(kept)
    lead = scene.phrase("Ask to", "You want to")
    yield request(
        scene, RETURN, [replace(both, words=f"{lead} {both.words}."), replace(asks[kept], words=words)]
    )


def refill_gift_card(scene: Scene) -> Iterator[Ladder]:
    """A cancellation's refund lands on a gift card at once, which may then cover a dearer order."""
    covers = scene.fact("covers", (True, False))
    card = shop.gift_card(scene)
    cheaper, dearer = sorted((shop.place(scene, PENDING, size=size) for size in (1, 3)), key=shop.total)
    cheaper["payment_history"][0]["payment_method_id"] = card
    balance = near(scene, shop.total(dearer) - shop.total(cheaper), covers=covers)
    shop.profile(scene)["payment_methods"][card]["balance"] = max(balance, 0.0)
    yield request(scene, CANCEL, [wanted(scene, plain(scene, CANCEL, cheaper))])
    first = wanted(
        scene, repay(dearer, card, repaying(scene, name_order(scene, dearer), name_method(scene, card)))
    )
    other = shop.card(scene, shop.payer(dearer))
    yield request(
        scene, REPAY, [first, otherwise(scene, repay(dearer, other, f"use {name_method(scene, other)}"))]
    )


def drain_gift_card(scene: Scene) -> Iterator[Ladder]:
    """Moving an order to a gift card leaves less on it for the price difference on another."""
    covers, action = scene.fact("covers", (True, False)), scene.fact("action", (CHANGE, EXCHANGE))
    paid, order = shop.place(scene, PENDING), shop.place(scene, NEEDS[action])
    item, card = scene.rng.choice(order["items"]), shop.gift_card(scene)
    first = wanted(
        scene, repay(paid, card, repaying(scene, name_order(scene, paid), name_method(scene, card)))
    )
    yield request(
        scene, REPAY, [asking_what_is_left(scene, first, card) if scene.device("figure") else first]
    )
    new, other = wish(scene, item, dearer=True), shop.card(scene)
    left = near(scene, new.price - item["price"], covers=covers)
    shop.profile(scene)["payment_methods"][card]["balance"] = round(shop.total(paid) + left, 2)
    clause = swapping(scene, action, name_items(scene, order, [item]), new.words)
    clause += f", {settling(scene, name_method(scene, card))}"
    fallback = if_refused(scene, f"use {name_method(scene, other)}", "paying that way")
    asks = [
        wanted(scene, swap(action, order, [(item, new)], card, clause)),
        swap(action, order, [(item, new)], other, fallback),
    ]
    yield request(scene, action, asks)
