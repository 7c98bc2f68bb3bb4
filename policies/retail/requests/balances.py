"""Pairs of requests in which the first changes the gift card's balance that decides the second."""

from collections.abc import Iterator

from clausewalk.pack import Ask, Ladder, Row, Scene, Unsuitable, together

from ..records import PENDING
from ..stage.accounts import card, gift_card, saved_methods
from ..stage.gift_cards import margin
from ..stage.naming import name_items, name_method, name_order, number
from ..stage.orders import payer, place, set_payer, total
from ..stage.wishes import wish
from ..terms import GIFT_CARD_SPARE, UNNEEDED
from .actions import (
    CANCEL,
    CHANGE,
    NEEDS,
    REPAY,
    REPLACEMENTS,
    cancel,
    cancelling,
    plain,
    repay,
    repaying,
    swap,
    swapping,
    using,
)
from .framing import calmly, otherwise, request, topic, wanted

# So many dollars must lie between two orders' totals for a balance to fit in between.
_LEAST_GAP = 5


def refill_gift_card(scene: Scene) -> Iterator[Ladder]:
    """A cancellation's refund lands on a gift card at once, which may then cover a dearer order."""
    gift, cheaper, dearer = _refunded_card(scene)
    yield request(scene, CANCEL, [wanted(scene, CANCEL, plain(scene, CANCEL, cheaper))])
    ask = repay(dearer, gift, repaying(scene, name_order(scene, dearer), name_method(scene, gift)))
    yield request(scene, REPAY, _or_by_card(scene, REPAY, dearer, ask))


def refill_in_time(scene: Scene) -> Iterator[Ladder]:
    """The same two raised together, the payment first. It can work only after the cancellation."""
    gift, cheaper, dearer = _refunded_card(scene)
    ask = repay(dearer, gift, repaying(scene, number(dearer), name_method(scene, gift)))
    yield Ladder(topic(scene, REPAY), (calmly(scene, REPAY, ask, why="You want less on your cards."),))
    ask = cancel(cheaper, UNNEEDED, cancelling(scene, name_order(scene, cheaper), UNNEEDED))
    either = "Say that you don't mind which is done first, so long as both are done if that is possible."
    yield together(scene, request(scene, CANCEL, [wanted(scene, CANCEL, ask, either)]))


def drain_gift_card(scene: Scene) -> Iterator[Ladder]:
    """A gift card that could pay for either request may be unable to pay for both."""
    action, gift = scene.fact("action", (REPAY, *REPLACEMENTS)), gift_card(scene)
    ask, spent = _upgrade(scene, CHANGE, place(scene, PENDING), gift)
    yield request(scene, CHANGE, [wanted(scene, CHANGE, ask)])
    order = place(scene, NEEDS[action])
    if action == REPAY:
        ask = repay(order, gift, repaying(scene, name_order(scene, order), name_method(scene, gift)))
        needed = total(order) + GIFT_CARD_SPARE
    else:
        ask, needed = _upgrade(scene, action, order, gift)
    _set_balance(scene, gift, spent + needed)
    yield request(scene, action, _or_by_card(scene, action, order, ask))


def _refunded_card(scene: Scene) -> tuple[str, Row, Row]:
    """A gift card, an order that it paid for, and a dearer one that it cannot cover without that refund."""
    gift = gift_card(scene)
    orders = [place(scene, PENDING, extras=0), place(scene, PENDING, named=2)]
    cheaper, dearer = sorted(orders, key=total)
    if total(dearer) - total(cheaper) < _LEAST_GAP:
        raise Unsuitable("the two orders cost much the same")
    set_payer(cheaper, gift)
    _set_balance(scene, gift, total(dearer) + GIFT_CARD_SPARE - total(cheaper))
    return gift, cheaper, dearer


def _set_balance(scene: Scene, gift: str, needed: float) -> None:
    gap = margin(scene)
    balance = needed + gap if scene.fact("covers", (True, False)) else needed - gap
    saved_methods(scene)[gift]["balance"] = round(balance, 2)


def _upgrade(scene: Scene, action: str, order: Row, gift: str) -> tuple[Ask, float]:
    """A dearer item, paid for with the gift card, and what that costs."""
    item = order["items"][0]
    new = wish(scene, item, dearer=True)
    clause = swapping(scene, action, name_items(scene, order, [item]), new.words, name_method(scene, gift))
    return swap(action, order, [(item, new)], gift, clause), new.variant["price"] - item["price"]


def _or_by_card(scene: Scene, action: str, order: Row, ask: Ask) -> list[Ask]:
    second = using(scene, ask, card(scene, payer(order)))
    return [wanted(scene, action, ask), otherwise(scene, second, "paying that way")]
