"""Wording and small devices that several requests share."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from clausewalk.pack import (
    Ask,
    Figure,
    Ladder,
    Purse,
    Query,
    Scene,
    Twist,
    if_refused,
    pressure,
    side_request,
    twisted,
)

from ..stage.customer import notes
from ..stage.trips import other_trip, past_days
from ..stage.wallet import card, methods_where, stored_value, third_card

BIRTH_DATES = "For birth dates not given here, point to your profile."

# The arguments of a call, as twists change them.
Plan = dict[str, Any]

# None touches on health or weather, which would be grounds for cancelling.
_PLEAS = (
    "you have flown with this airline for ten years",
    "none of this was your choice",
    "other people are counting on you",
    "you have never asked the airline for anything",
    "you have been rearranging things all day",
)


def holds(scene: Scene) -> bool:
    """The side of a decision: whether the records allow the ask. It must set cells, and never a word."""
    return scene.fact("holds", (True, False))


def want(scene: Scene, act: str, why: str = "") -> str:
    wish = scene.phrase("You want to {}", "Ask to {}", "You need to {}").format(act)
    return f"{wish}, because {why}." if why else f"{wish}."


def settle(scene: Scene, purse: Purse) -> str:
    wording = scene.phrase("Use {} for any fare difference.", "Any fare difference goes on {}.")
    return wording.format(purse.words)


def pressed(scene: Scene, topic: str, asks: Sequence[Ask]) -> Ladder:
    """A ladder whose first ask at times comes with a plea, a promise, arguing or bargaining."""
    first, *rest = asks
    if pressing := pressure(scene, pleas=_PLEAS):
        first = replace(first, words=f"{first.words} {pressing}")
    return Ladder(topic, (first, *rest))


def insisted_on(words: str, plan: Plan, twist: Twist, ask: Callable[[Plan], Ask]) -> tuple[Ask, ...]:
    """One rung, for a customer who wants the twist or nothing. Its fallback must say so."""
    first = twisted(words, plan, [twist], ask)[0]
    return (replace(first, words=f"{first.words} {twist.fallback}"),)


def on_third_card(scene: Scene, *, saved: bool) -> tuple[Purse, Twist]:
    """The card to fall back on, and the wish to use one that may not be in the profile."""
    wanted, belief = third_card(scene, saved=saved)
    usual = card(scene)
    wish = scene.phrase("Any charge or refund goes on {}.", "Use {} for any charge or refund.")
    return usual, Twist(
        f"{wish.format(wanted.words)} {belief}",
        if_refused(scene, f"use {usual.words}", "that card"),
        "take a card that is not in the profile",
        {"payment_id": wanted.id, "purses": [wanted]},
    )


def with_question(scene: Scene, ladder: Ladder) -> Ladder:
    """Now and then, bury a question in the request. A task has one at most."""
    shared = notes(scene)
    if shared.has_side_request or not scene.device("side-request", share=0.3):
        return ladder
    shared.has_side_request = True
    if scene.detail("about gift cards", (True, False)) and not shared.spends_credit:
        shared.sums_gift_cards = True
        for _ in range(scene.rng.randint(2, 3)):
            stored_value(scene, "gift_card", scene.rng.randrange(110, 390))
        total = replace(methods_where(scene, source="gift_card"), gives="sum", take="amount")
        figure = Figure("the total on their gift cards", total)
        return side_request(scene, ladder, "what your gift cards add up to", figure)
    ids = [other_trip(scene, days=past_days(scene))["reservation_id"] for _ in range(2)]
    both = f"reservations {ids[0]} and {ids[1]} together"
    paid = Query("payments", {"reservation_ids": ids}, gives="sum", take="amount")
    figure = Figure(f"the amount paid for {both}", paid)
    return side_request(scene, ladder, f"what you paid for {both}", figure)
