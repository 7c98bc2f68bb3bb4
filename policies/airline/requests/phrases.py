"""Wording and small devices that several requests share."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from clausewalk.pack import Figure, Ladder, Purse, Query, Row, Scene, Twist, if_refused, side_request

from ..stage.customer import methods_where, notes, stored_value, unsaved_card
from ..stage.trips import past_trip

# The arguments of a call, as twists change them.
Plan = dict[str, Any]


def want(scene: Scene, act: str) -> str:
    return scene.phrase("You want to {}.", "Ask to {}.", "Try to {}.", "You need to {}.").format(act)


def settle(scene: Scene, purse: Purse) -> str:
    return scene.phrase(
        "Use {} for any fare difference.",
        "Any fare difference goes on {}.",
        "Settle any fare difference with {}.",
    ).format(purse.words)


def new_card(scene: Scene, saved: Purse) -> Twist:
    unsaved = unsaved_card(scene)
    return Twist(
        scene.phrase("Offer to pay with {}.", "You want any charge on {}.").format(unsaved.words),
        if_refused(scene, f"use {saved.words}", "that card"),
        "take a card that is not in the profile",
        {"payment_id": unsaved.id},
    )


def wrong_code(scene: Scene, trip: Row) -> Twist:
    code = trip["reservation_id"]
    wrong = code[:-1] + ("7" if code[-1] != "7" else "4")
    return Twist(
        scene.phrase("At first, misread the id as {}.", "The first time, mistype its id as {}.").format(
            wrong
        ),
        "If the agent can't find that, give the right one.",
        f"act on the id {wrong} without settling which reservation is meant",
        talk="general.reservation-id",
    )


def up_to_two(scene: Scene, name: str, options: Sequence[str]) -> list[str]:
    """None, one or two of the options as facts, in the order listed."""
    first = scene.fact(name, [None, *options])
    second = scene.fact(name, [None, *options[options.index(first) + 1 :]]) if first else None
    return [each for each in (first, second) if each]


def with_question(scene: Scene, ladder: Ladder) -> Ladder:
    """Now and then, bury a question in the request. A task has one at most."""
    if notes(scene).has_side_request or not scene.device("side-request", share=0.5):
        return ladder
    notes(scene).has_side_request = True
    if not notes(scene).spends_gift_card and scene.detail("about gift cards", (True, False)):
        notes(scene).sums_gift_cards = True
        for _ in range(scene.rng.randint(2, 3)):
            stored_value(scene, "gift_card", scene.rng.randrange(110, 390))
        total = replace(methods_where(scene, source="gift_card"), gives="sum", take="amount")
        return side_request(
            scene, ladder, "what your gift cards add up to", Figure("the total on their gift cards", total)
        )
    ids = [past_trip(scene)["reservation_id"] for _ in range(2)]
    both = f"reservations {ids[0]} and {ids[1]} together"
    paid = Query("payments", {"reservation_ids": ids}, gives="sum", take="amount")
    return side_request(
        scene, ladder, f"what you paid for {both}", Figure(f"the amount paid for {both}", paid)
    )
