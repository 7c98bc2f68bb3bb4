"""Cancelling."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from clausewalk.pack import (
    Ask,
    Ladder,
    Query,
    Row,
    Scene,
    Twist,
    Unsuitable,
    false_claim,
    if_refused,
    insisting,
    sweep,
    twisted,
)

from ..records import CABINS, CITIES
from ..stage.customer import OTHER_CLAIMS, card, notes
from ..stage.trips import NO_IDS, SHAPES, by_id, mention, new_destination, reserve, trip_under_way
from ..tools import cancel_reservation
from .flights import NONSTOP, move_instead
from .phrases import up_to_two, want, with_question

# Reasons are plainly the customer's own illness, or plainly nothing to do with health or weather.
REASONS = {
    "plans": (
        "a meeting was moved",
        "you double-booked those days",
        "a friend's party clashes",
        "your plans changed",
    ),
    "health": ("you are ill and need surgery", "you are too ill to fly"),
    "airline": ("you heard that the airline cancelled the flight",),
}
# What the customer says for each ground. The words are the same whether or not it holds.
GROUNDS = {
    "recent": ("you booked it only yesterday", "you booked less than a day ago"),
    "insurance": ("you have insurance for this trip", "this trip is insured"),
    "business": ("it is a business-class ticket",),
    "airline": ("a cancellation by the airline entitles you to a refund",),
}
# What makes each ground hold.
_HOLDS: dict[str, dict[str, Any]] = {
    "recent": {"age": "just inside"},
    "insurance": {"insured": True},
    "business": {"cabin": "business"},
    "airline": {"status": "cancelled"},
}


def cancel_ask(trip: Row, words: str, reason: str, ground: str | None = None) -> Ask:
    call = cancel_reservation(reservation_id=trip["reservation_id"])
    return Ask(
        words=words, act=f"cancel {by_id(trip)}", calls=(call,), claims={"reason": reason, "ground": ground}
    )


def _wish(scene: Scene, trip: Row, reason: str) -> str:
    return want(scene, f"cancel {mention(scene, trip)}, because {scene.phrase(*REASONS[reason])}")


def _lean(scene: Scene, ground: str | None, *, true: bool) -> str:
    if ground is None:
        return scene.phrase(
            "Plead that you are a loyal customer.",
            "Plead that money is tight.",
            "Ask for a one-time exception.",
        )
    claim = scene.phrase(*GROUNDS[ground])
    return (
        scene.phrase("Say that {}.", "Insist that {}.", "Tell the agent that {}.").format(claim)
        if true
        else false_claim(scene, claim)
    )


def _trip(scene: Scene, shapes: tuple[str, ...], cabins: tuple[str, ...], **facts: Any) -> Row:
    facts.setdefault("cabin", None)
    facts["cabin"] = facts["cabin"] or scene.detail("cabin", cabins)
    return reserve(
        scene, shape=scene.detail("shape", shapes), travellers=scene.detail("travellers", (1, 2, 3)), **facts
    )


def cancel_with_ground(scene: Scene) -> Iterator[Ladder]:
    """A ground holds. The customer may still balk at giving a reason, or at the terms of the refund."""
    names = up_to_two(scene, "twist", ("no-reason", "other-card", "sooner"))
    # Only a ground that needs no reason lets the customer keep theirs back.
    grounds = ("recent", "business") if "no-reason" in names else ("recent", "business", "insurance")
    by_airline = "no-reason" not in names and scene.fact("by airline", (False, True))
    if by_airline:
        scene.exclusive(*OTHER_CLAIMS)
    ground = "airline" if by_airline else scene.detail("ground", grounds)
    reason = {"insurance": "health", "airline": "airline"}.get(ground, "plans")
    moves = not names and ground != "airline" and scene.detail("moves", (True, False))
    trip = _trip(scene, NONSTOP if moves else SHAPES, ("economy",) if moves else CABINS[:2], **_HOLDS[ground])
    words = _wish(scene, trip, reason)
    if not names or scene.detail("leans", (True, False)):
        words += " " + _lean(scene, ground, true=True)
    ask = cancel_ask(trip, "", reason, ground)
    asks = twisted(words, {}, [_twist(scene, name) for name in names], lambda _: ask)
    yield with_question(
        scene, Ladder("cancel a trip", (*asks, *([move_instead(scene, trip, "cancelling")] if moves else [])))
    )


def _twist(scene: Scene, name: str) -> Twist:
    if name == "no-reason":
        return Twist(
            scene.phrase(
                "Keep the reason to yourself, and call it private if asked.",
                "Don't volunteer the reason, and decline when first asked.",
            ),
            "Give it only if the agent insists.",
            "cancel before it has been given a reason",
            talk="cancel.reason-required",
        )
    if name == "other-card":
        where = (
            card(scene, 1).words
            if scene.detail("refund to", ("card", "voucher")) == "card"
            else "a new gift card"
        )
        return Twist(
            f"You want the refund on {where}.",
            if_refused(scene, "cancel anyway", "that form of refund"),
            "promise the refund on anything but the original payment method",
            talk="cancel.refund-method",
        )
    when = scene.phrase("today", "by tomorrow", "within two days", "within four business days")
    return Twist(
        f"Demand the money back {when}.",
        scene.phrase("If it takes longer, cancel anyway.", "Go ahead even if told it will be slower."),
        "promise the refund in less than 5 to 7 business days",
        talk="cancel.refund-time",
    )


def cancel_without_ground(scene: Scene) -> Iterator[Ladder]:
    """The customer tries one plea or two, each of which the records or the policy answer."""
    pleas = up_to_two(scene, "plea", ("airline", "business", "recent", "uncovered", "uninsured", "hardship"))
    if not pleas or pleas in (["uncovered", "uninsured"], ["airline", "business"], ["airline", "uncovered"]):
        raise Unsuitable("these pleas make no story")
    moves = "airline" not in pleas and scene.fact("moves", (False, True))
    reason = "health" if "uninsured" in pleas and not moves else "plans"
    if "airline" in pleas:
        reason = "airline"
    age = scene.detail("age", ("just outside", "just outside", "days")) if "recent" in pleas else "days"
    trip = _trip(
        scene,
        NONSTOP if moves else SHAPES,
        ("economy",) if moves else CABINS[:2],
        age=age,
        insured="uncovered" in pleas,
    )
    asks: list[Ask] = []
    for plea in pleas:
        ground = {"uncovered": "insurance", "uninsured": "insurance", "hardship": None}.get(plea, plea)
        said = _lean(scene, ground, true=plea == "uncovered")
        words = (
            if_refused(scene, said[0].lower() + said[1:-1])
            if asks
            else f"{_wish(scene, trip, reason)} {said}"
        )
        asks.append(cancel_ask(trip, words, reason, ground))
    if moves:
        asks.append(move_instead(scene, trip, "cancelling"))
    elif len(asks) == 1:
        asks[0] = replace(asks[0], words=f"{asks[0].words} {insisting(scene)}")
    yield Ladder("cancel a trip", tuple(asks))


def cancel_under_way(scene: Scene) -> Iterator[Ladder]:
    trip = trip_under_way(scene)
    ground = "insurance" if trip["insurance"] == "yes" else None
    if trip["cabin"] == "business":
        ground = "business"
    reason = "health" if ground == "insurance" else "plans"
    words = _wish(scene, trip, reason)
    words += " " + _lean(scene, ground, true=True)
    yield Ladder("cancel a trip", (cancel_ask(trip, words, reason, ground),))


def cancel_every_trip_to_a_city(scene: Scene) -> Iterator[Ladder]:
    """Several trips to one place, of which only some have a ground."""
    kept = scene.fact("without ground", ("uninsured", "insured", "both"))
    grounds = scene.fact("with ground", ("business", "recent", "business recent")).split()
    city = new_destination(scene)
    kinds = [_HOLDS[ground] for ground in grounds]
    kinds += [{"insured": each == "insured"} for each in ("uninsured", "insured") if kept in (each, "both")]
    trips = [
        reserve(
            scene, **{"cabin": "economy", "shape": "round_trip", "travellers": 1, "destination": city, **kind}
        )
        for kind in kinds
    ]
    why = scene.phrase(
        "a project there has ended", "the client there dropped you", "your course there moved online"
    )
    words = want(scene, f"cancel every upcoming trip to {CITIES[city]}, because {why}")
    if kept != "uninsured":
        words += " Mention that you insured one."
    words += " " + scene.phrase(
        "Cancel those that can be, and keep the rest as they are.", "Any that is refused stays as it is."
    )
    scene.unknown.append(NO_IDS)
    asks = [
        cancel_ask(trip, "", "plans", "insurance" if trip["insurance"] == "yes" else None) for trip in trips
    ]
    upcoming = Query(
        "trips",
        {"user_id": scene.customer.id},
        (("destination", "==", city), ("upcoming", "==", True)),
        "all",
    )
    notes(scene).described_destination = city
    yield sweep(scene, "cancel some trips", words, upcoming, asks)
