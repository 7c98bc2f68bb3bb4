"""Moving a pending order to another payment method."""

from collections.abc import Iterator

from clausewalk.pack import Ask, Fact, Ladder, Row, Scene

from ..records import PENDING, PROCESSED
from ..stage.accounts import card
from ..stage.gift_cards import tightest
from ..stage.naming import name_method, name_order
from ..stage.notes import notes
from ..stage.orders import payer, place, set_payer, set_status, total
from ..terms import GIFT_CARD_SPARE
from .actions import REPAY, repay, repaying, using, with_claims
from .framing import believing, otherwise, request, saying, wanted
from .purses import close_call
from .questions import asking_what_is_left


def pay_by_gift_card(scene: Scene) -> Iterator[Ladder]:
    order = place(scene, PENDING)
    called, falls_back = name_order(scene, order), scene.fact("fallback", (True, False))
    yield request(scene, REPAY, gift_card_rungs(scene, order, called, falls_back=falls_back))


def use_up_a_gift_card(scene: Scene) -> Iterator[Ladder]:
    """The payment puzzle, for an order that may have shipped."""
    order = place(scene, PENDING)
    gift, words = tightest(scene, total(order), GIFT_CARD_SPARE)
    ask = repay(order, gift, repaying(scene, name_order(scene, order), words))
    first = wanted(scene, REPAY, ask, why="You want to use up your gift cards, the small ones first.")
    set_status(order, scene.fact("status", (PENDING, PROCESSED)))
    yield request(scene, REPAY, [asking_what_is_left(scene, first, gift)])


def spare_a_card(scene: Scene) -> Iterator[Ladder]:
    """The customer wants the order off whichever of two cards paid for it, and guesses which that was."""
    order = place(scene, PENDING)
    target, other = scene.rng.sample(notes(scene).cards[:2], 2)
    ask = repay(order, target, repaying(scene, name_order(scene, order), name_method(scene, target)))
    why = scene.phrase(
        "An order has put one of your cards near its limit; you forget which card.",
        "One order nearly maxed out a card, and you aren't sure which.",
    )
    paid = Fact("orders", order["order_id"], "payment_history.0.payment_method_id", other)
    first = wanted(scene, REPAY, ask, believing(scene, "a different card paid for it", paid), why=why)
    second = repay(order, other, f"If it is on that card already, move it to {name_method(scene, other)}.")
    set_payer(order, target if scene.fact("there-already", (True, False)) else other)
    yield request(scene, REPAY, [first, second])


def gift_card_rungs(scene: Scene, order: Row, called: str, *, falls_back: bool = True) -> list[Ask]:
    """The order on a gift card that may fall short. Some customers would put the rest on another method."""
    needed, other = total(order) + GIFT_CARD_SPARE, card(scene, payer(order))
    splits = scene.fact("splits", (True, False))
    short = total(order) * scene.rng.uniform(0.5, 0.95) if splits else None
    gift, belief = close_call(scene, needed, short=short)
    ask = repay(order, gift, repaying(scene, called, name_method(scene, gift)))
    rest = ""
    if splits:
        ask = with_claims(ask, rest_on=other)
        rest = f"Anything that it doesn't cover should go on {name_method(scene, other)}."
    first = wanted(scene, REPAY, ask, rest, belief)
    if not falls_back:
        return [saying(first, "If that can't be done, leave the payment as it is.")]
    second = saying(using(scene, ask, other), "for all of it")
    return [first, otherwise(scene, second, "paying that way")]
