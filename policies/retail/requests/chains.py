"""Pairs of requests on one order, in which the first may rule out the second."""

from collections.abc import Iterator
from dataclasses import replace

from clausewalk.pack import Ask, Ladder, Row, Scene, together

from ..records import DELIVERED, PENDING
from ..stage.naming import describe_items, describe_order, number
from ..stage.orders import payer, place, set_items, set_payer
from .actions import CHANGE, EXCHANGE, NEEDS, REDIRECT, REPAY, RETURN, plain, plain_on
from .address import more_goods
from .framing import also, calmly, request, topic, wanted
from .payment import gift_card_rungs


def change_item_and_more(scene: Scene) -> Iterator[Ladder]:
    """The order trap: the change of items is named first, and has to be made last."""
    second, order = scene.fact("second", (REDIRECT, "redirect and more", REPAY)), place(scene, PENDING)
    # Nothing follows the clause, so that "the same message" can mean only the first.
    change = calmly(scene, CHANGE, plain(scene, CHANGE, order, called=number(order)))
    yield Ladder(topic(scene, CHANGE), (change,))
    if second == REPAY:
        yield together(scene, request(scene, REPAY, gift_card_rungs(scene, order, "that order")))
        return
    asks = [wanted(scene, REDIRECT, plain(scene, REDIRECT, order, called="that order"))]
    if second != REDIRECT:
        asks.append(also(scene, more_goods(scene, order, "it")))
    yield together(scene, request(scene, REDIRECT, asks, each=True))


def afterthought(scene: Scene) -> Iterator[Ladder]:
    """A second wish, held back until the first is done. It comes too late if both are for one order."""
    first = scene.fact("first", (CHANGE, RETURN, EXCHANGE))
    second = scene.fact("second", (CHANGE, REDIRECT) if first == CHANGE else (RETURN, EXCHANGE))
    (order, item), (later, other) = _two_purchases(scene, NEEDS[first])
    content = scene.phrase(
        "If asked, say that you want nothing else done to this order.",
        "Until this is done, you believe that it is all you need for this order.",
    )
    ask = plain_on(scene, first, order, item, describe_items(scene, order, [item]))
    yield request(scene, first, [wanted(scene, first, ask, content)])
    if second == REDIRECT:
        ask = plain(scene, REDIRECT, later, called=describe_order(scene, later, other))
    else:
        ask = plain_on(scene, second, later, other, describe_items(scene, later, [other]))
    why = scene.phrase("Only now does something else occur to you.", "This is an afterthought.")
    yield request(scene, second, [wanted(scene, second, ask, why=why)])


def return_and_exchange(scene: Scene) -> Iterator[Ladder]:
    """Both at once, which one order does not allow."""
    purchases = zip((RETURN, EXCHANGE), _two_purchases(scene, DELIVERED), strict=True)
    asks = {
        action: plain_on(scene, action, order, item, describe_items(scene, order, [item], may_repeat=False))
        for action, (order, item) in purchases
    }
    one, two = asks.values()
    both = Ask(
        words=f"{one.words}, and also {two.words}",
        act=f"both {one.act} and {two.act}",
        calls=one.calls + two.calls,
    )
    kept = scene.fact("prefers", (RETURN, EXCHANGE))
    first = wanted(scene, RETURN, both, scene.phrase("Raise both at once.", "Name both in one message."))
    words = scene.phrase("If only one can be done, choose the {}.", "If you must pick one, it is the {}.")
    yield request(scene, RETURN, [first, replace(asks[kept], words=words.format(kept))])


def _two_purchases(scene: Scene, status: str) -> list[tuple[Row, Row]]:
    """Two items, each with its order. They were bought apart or, on the other side, together."""
    one, two = place(scene, status, extras=0), place(scene, status, extras=1)
    set_payer(two, payer(one))
    item, (other, staple) = one["items"][0], two["items"]
    if not scene.fact("same-order", (True, False)):
        return [(one, item), (two, other)]
    set_items(one, [item, other])
    set_items(two, [staple])
    return [(one, item), (one, other)]
