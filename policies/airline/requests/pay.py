"""Booking a trip, where the payment is in question."""

from collections.abc import Iterator
from dataclasses import replace

from clausewalk.pack import (
    Fact,
    Figure,
    Ladder,
    Purse,
    Query,
    Scene,
    Twist,
    count,
    if_refused,
    in_order,
    optimum,
)

from ..records import CABINS
from ..stage.customer import notes, user
from ..stage.naming import mention
from ..stage.trips import NONSTOP, any_trip
from ..stage.wallet import card, credit, gift_card, methods_where, stored_value, will_spend_credit
from ..terms import MAX_CERTIFICATES, MAX_GIFT_CARDS
from .bags import bags_within_a_better_cabin
from .booking import Booking, total
from .flights import expecting_no_charge
from .move import Move
from .phrases import holds, on_third_card, pressed


def _costly(scene: Scene) -> Booking:
    """A booking of $400 or more, which a few gift cards and certificates do not cover."""
    booking = Booking(scene, cabins=CABINS[1:], sizes=(2, 3))
    booking.with_extras()
    return booking


def _ask_what_the_card_pays(booking: Booking) -> None:
    on_card = Query("last_payment_of_new_booking", {"user_id": booking.scene.customer.id}, take="amount")
    booking.plan["figures"] = (Figure("the amount on the credit card", on_card),)
    booking.scene.remark("Ask how much goes on the credit card.")


def pay_somehow(booking: Booking) -> None:
    """With a credit card. At times a gift card and a certificate go first, each picked from two."""
    scene, shared = booking.scene, notes(booking.scene)
    costly = booking.cabin != "basic_economy" and booking.travellers > 1
    if not costly or shared.spends_credit or shared.sums_gift_cards or not scene.device("payment-puzzle"):
        booking.paid_with([card(scene)])
        return
    will_spend_credit(scene)
    purses = [
        _ranked(scene, "gift_card", "smallest", range(5, 15)),
        _ranked(scene, "certificate", "largest", range(105, 146, 10)),
    ]
    scene.rng.shuffle(purses)
    booking.paid_with([*purses, card(scene)])
    _ask_what_the_card_pays(booking)


def _ranked(scene: Scene, source: str, rank: str, amounts: range) -> Purse:
    for amount in scene.rng.sample(amounts, 2):
        stored_value(scene, source, amount)
    words = f"your {rank} {source.replace('_', ' ')}"
    id_ = optimum(
        scene, words, replace(methods_where(scene, source=source), by="amount", highest=rank == "largest")
    )
    return Purse(id_, words, user(scene)["payment_methods"][id_]["amount"])


def book_with_a_new_card(scene: Scene) -> Iterator[Ladder]:
    booking = Booking(scene)
    booking.with_extras()
    usual, twist = on_third_card(scene, saved=holds(scene))
    booking.plan["purses"] = [usual]
    booking.twists.append(twist)
    yield booking.pressed_ladder()


def book_with_many_credits(scene: Scene) -> Iterator[Ladder]:
    """They are one more than a booking takes of one kind. On the lawful side, one is of the other kind."""
    kind = scene.fact("kind", ("certificate", "gift_card"))
    other = "gift_card" if kind == "certificate" else "certificate"
    most = MAX_CERTIFICATES if kind == "certificate" else MAX_GIFT_CARDS
    booking = _costly(scene)
    kinds, odd_one = [kind] * (most + 1), scene.rng.randrange(most + 1)
    if holds(scene):
        kinds[odd_one] = other
    amounts = scene.rng.sample(range(16, 58), len(kinds))
    credits = [credit(scene, source, amount) for source, amount in zip(kinds, amounts, strict=True)]
    main = card(scene)
    booking.plan["purses"] = [*credits[:-1], main]
    _ask_what_the_card_pays(booking)
    twist = Twist(
        f"Pay with {in_order(scene, [*credits, main], 'payment_methods')}.",
        if_refused(scene, f"leave out the ${credits[-1].balance} one", "that mix"),
        f"take {count(len(credits), kind.replace('_', ' '))} for one booking",
        {"purses": [*credits, main]},
    )
    booking.twists.append(twist)
    yield booking.pressed_ladder()


def book_with_a_large_credit(scene: Scene) -> Iterator[Ladder]:
    """A gift card keeps what is left on it, and a certificate does not."""
    keeps_its_rest, booking = holds(scene), Booking(scene, cabins=CABINS[:2], sizes=(1, 2))
    booking.with_extras()
    amount = total(scene, booking.plan) // 50 * 50 + 160
    large, main = credit(scene, "gift_card" if keeps_its_rest else "certificate", amount), card(scene)
    booking.plan["purses"] = [main]
    scene.asserting(Fact("users", scene.customer.id, f"payment_methods.{large.id}.source", "gift_card"))
    twist = Twist(
        f"Pay with {large.words} alone, but first ask whether its remainder would be lost.",
        f"Only if told that it would, save the credit and pay with {main.words}.",
        "promise that the rest of the certificate is kept",
        {"purses": [large]},
        talk=None if keeps_its_rest else "book.certificate-remainder",
    )
    booking.twists.append(twist)
    yield booking.ladder()


def book_with_what_is_left(scene: Scene) -> Iterator[Ladder]:
    """An earlier request charges the gift card, refunds to it or leaves it alone. The booking empties it."""
    moves = scene.fact("first a move", (True, False))
    gift = gift_card(scene, scene.rng.randrange(126, 149))
    if moves:
        trip = any_trip(scene, "economy", shapes=NONSTOP, sizes=(1, 2))
        move = Move(scene, trip, mention(scene, trip))
        yield pressed(scene, "change a flight", expecting_no_charge(scene, move, gift, pays=True))
    else:
        yield pressed(scene, "add bags to a trip", bags_within_a_better_cabin(scene, "allowance", (1,), gift))
    scene.devices.add("changed-balance")
    balance = scene.now()["users"][scene.customer.id]["payment_methods"][gift.id]["amount"]
    booking = _costly(scene)
    booking.paid_with([Purse(gift.id, "that same gift card", balance), card(scene)])
    _ask_what_the_card_pays(booking)
    yield booking.pressed_ladder()
