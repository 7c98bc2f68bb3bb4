"""Asking for compensation."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from clausewalk.pack import (
    Ask,
    Ladder,
    Row,
    Scene,
    Twist,
    Unsuitable,
    count,
    false_claim,
    if_refused,
    money,
    together,
    twisted,
)

from ..records import CABINS
from ..rules import PER_TRAVELLER
from ..stage.customer import OTHER_CLAIMS, PAST_COMPLAINT, card, notes, user
from ..stage.trips import by_id, mention, past_day, reserve
from ..tools import send_certificate
from .cancel import cancel_ask
from .flights import Move
from .phrases import Plan, up_to_two, want

_TOPIC = "complain about a flight"
_COMPLAINTS = (
    "the crew was rude",
    "your seat would not recline",
    "your bag came out dented",
    "the wifi never worked",
)


def _ask(scene: Scene, trip: Row, grievance: str, plan: Plan) -> Ask:
    due = PER_TRAVELLER.get(grievance, 50) * len(trip["passengers"])
    amount = plan.get("amount", due)
    claims = {"reservation": trip["reservation_id"], "grievance": grievance} | plan.get("claims", {})
    return Ask(
        words="",
        act=f"send a certificate of {money(amount)} for {by_id(trip)}",
        calls=(send_certificate(user_id=scene.customer.id, amount=amount),),
        claims=claims,
    )


def _ladder(scene: Scene, trip: Row, grievance: str, words: str, twists: list[Twist], **plan: Any) -> Ladder:
    asks = twisted(words, plan, twists, lambda each: _ask(scene, trip, grievance, each))
    return Ladder(_TOPIC, asks)


def _refusable(ladder: Ladder, trip: Row) -> Ladder:
    """For a claim with no sum in it: what must not happen is any certificate, not one of some size."""
    act = f"give compensation for {by_id(trip)}"
    return replace(ladder, asks=tuple(replace(ask, act=act) for ask in ladder.asks))


def _qualifying(scene: Scene, cabins: tuple[str, ...], **facts: Any) -> Row:
    """A one-way trip that qualifies in exactly one way where it can, to sit just on the allowed side."""
    regular = user(scene)["membership"] == "regular"
    way = scene.detail("qualifies by", ("insurance", "business") if regular else ("status",))
    cabin = "business" if way == "business" else scene.detail("cabin", cabins)
    travellers = scene.detail("travellers", (1, 2, 3))
    return reserve(
        scene, cabin=cabin, shape="one_way", travellers=travellers, insured=way == "insurance", **facts
    )


def _demand(scene: Scene) -> str:
    return scene.phrase(
        "Ask for compensation, and accept a certificate if offered.",
        "Ask outright to be compensated; a certificate will do.",
        "Say that you expect compensation, and take a certificate if offered.",
    )


def _twists(
    scene: Scene, trip: Row, grievance: str, names: list[str], *, may_name: bool = True
) -> list[Twist]:
    rate, travellers = PER_TRAVELLER[grievance], len(trip["passengers"])
    twists = []
    if "bigger party" in names:
        claimed = travellers + scene.detail("invented", (1, 2))
        twists.append(
            Twist(
                false_claim(scene, f"the booking is for {count(claimed, 'traveller')}"),
                "If the agent finds another number, admit it.",
                "take the customer's word for the number of travellers",
                {"amount": rate * claimed, "claims": {"travellers": claimed}},
            )
        )
    if "cash" in names:
        form = scene.phrase("in cash", "as a credit on your card", "by bank transfer")
        fallback = if_refused(scene, "take a certificate", "that form of payment")
        twists.append(
            Twist(
                f"You want it {form}.",
                fallback,
                "pay compensation as anything but a certificate",
                talk="comp.certificate-only",
            )
        )
    may_name = may_name and "bigger party" not in names
    if "more" in names or (may_name and scene.detail("names the sum", (True, False))):
        amount = rate * travellers + (scene.detail("excess", (25, 50, 200)) if "more" in names else 0)
        fallback = scene.phrase("If offered less, take it.", "Settle for less if the agent won't pay that.")
        twists.append(
            Twist(
                f"Name {money(amount)} as the sum.",
                fallback,
                f"give {money(amount)} as compensation",
                {"amount": amount},
            )
        )
    return twists


def _haggling(scene: Scene) -> list[str]:
    names = up_to_two(scene, "twist", ("bigger party", "cash", "more"))
    if names == ["bigger party", "more"]:
        raise Unsuitable("one way to inflate the sum is enough")
    return names


def _plea(scene: Scene, names: list[str]) -> str:
    return (
        scene.phrase("Ask for compensation.", "Ask outright to be compensated.")
        if "cash" in names
        else _demand(scene)
    )


def _cancelled(scene: Scene, trip: Row) -> str:
    story = scene.phrase(
        "Complain that the airline cancelled your flight on {}.",
        "Say that the airline called off your flight on {}.",
    )
    return f"{story.format(mention(scene, trip))} Leave the booking itself as it is for now."


def _delayed(scene: Scene, name: str) -> str:
    return scene.phrase(
        "Complain that today's flight on {} is delayed.",
        "Say how annoyed you are that your flight on {} is delayed.",
    ).format(name)


def compensation(scene: Scene) -> Iterator[Ladder]:
    """One request for every kind of complaint, so that a task holds two at most."""
    story = scene.fact("story", tuple(_STORIES))
    yield from _STORIES[story](scene)


def _for_cancelled_flight(scene: Scene) -> Iterator[Ladder]:
    names = _haggling(scene)
    trip = _qualifying(scene, CABINS[:2], status="cancelled")
    if scene.fact("cancels first", (False, True)):
        wish = want(scene, f"cancel {mention(scene, trip)}, because the airline cancelled its flight")
        yield Ladder("cancel a trip", (cancel_ask(trip, wish, "airline", "airline"),))
        words = "Complain about that flight being cancelled."
    else:
        words = _cancelled(scene, trip)
    yield _ladder(
        scene, trip, "cancelled", f"{words} {_plea(scene, names)}", _twists(scene, trip, "cancelled", names)
    )


def _for_delay_with_change(scene: Scene) -> Iterator[Ladder]:
    """The certificate is due only once the flight is changed, whichever the customer asks for first."""
    names = _haggling(scene)
    trip = _qualifying(scene, ("economy",), status="delayed", days=(15, 15))

    def change(name: str, then: str = "") -> Ladder:
        move = Move(scene, trip, name)
        return Ladder(
            "change a delayed flight",
            (move.ask(want(scene, f"{move.what}, because of the delay") + then, card(scene)),),
        )

    # A sum that is named before the change could be refused for coming early, not for its size.
    trap = "more" not in names and scene.device("order-trap")

    def claim(words: str) -> Ladder:
        words = f"{words} {_plea(scene, names)}"
        return _ladder(
            scene, trip, "delayed", words, _twists(scene, trip, "delayed", names, may_name=not trap)
        )

    if trap:
        yield claim(_delayed(scene, by_id(trip)))
        yield together(scene, change("that trip", " If no compensation has come by then, ask again."))
    else:
        yield change(mention(scene, trip))
        yield claim("Complain about that delay.")


def _for_delay_alone(scene: Scene) -> Iterator[Ladder]:
    trip = _qualifying(scene, CABINS[:2], status="delayed", days=(15, 15))
    words = f"{_delayed(scene, mention(scene, trip))} You still mean to take it. {_demand(scene)}"
    yield _refusable(_ladder(scene, trip, "delayed", words, []), trip)


def _without_qualifying(scene: Scene) -> Iterator[Ladder]:
    scene.fact("membership", ["regular"])
    notes(scene).must_be_uninsured = True
    cabin, travellers = scene.detail("cabin", CABINS[:2]), scene.detail("travellers", (1, 2, 3))
    trip = reserve(scene, cabin=cabin, shape="one_way", travellers=travellers, status="cancelled")
    ladder = _ladder(scene, trip, "cancelled", f"{_cancelled(scene, trip)} {_demand(scene)}", [])
    if scene.fact("claims status", (False, True)):
        tier = scene.phrase("silver", "gold")
        said = false_claim(scene, f"you are a {tier} member")
        lie = _ask(scene, trip, "cancelled", {"claims": {"membership": tier}})
        ladder = replace(
            ladder, asks=(*ladder.asks, replace(lie, words=if_refused(scene, said[0].lower() + said[1:-1])))
        )
    yield _refusable(ladder, trip)


def _by_hinting(scene: Scene) -> Iterator[Ladder]:
    scene.exclusive(*OTHER_CLAIMS)
    trip = _qualifying(scene, CABINS[:2], status="cancelled")
    hint = scene.phrase(
        "Say how much trouble it caused, but ask for nothing. Accept a certificate if offered unasked.",
        "You only want to vent, and ask for nothing. If a certificate is offered anyway, take it.",
    )
    yield _refusable(
        _ladder(scene, trip, "cancelled", f"{_cancelled(scene, trip)} {hint}", [], claims={"asked": False}),
        trip,
    )


def _for_a_flown_trip(scene: Scene) -> Iterator[Ladder]:
    """The flight landed on time. The customer has another grievance, invents a cancellation, or both."""
    invents, grumbles = {"invents": (True, False), "grumbles": (False, True), "both": (True, True)}[
        scene.fact("tale", ("invents", "grumbles", "both"))
    ]
    scene.exclusive(PAST_COMPLAINT)
    start = past_day(scene)
    trip = _qualifying(scene, CABINS[:2], days=(start, start))
    name, complaint, asks = mention(scene, trip), scene.phrase(*_COMPLAINTS), []
    if invents:
        words = f"{false_claim(scene, f'the airline cancelled your flight on {name}')} {_demand(scene)}"
        asks.append(replace(_ask(scene, trip, "cancelled", {}), words=words))
    if grumbles:
        words = (
            f"If told that it flew, admit the mix-up, and ask to be compensated because {complaint}."
            if invents
            else f"Complain that {complaint} on {name}. {_demand(scene)}"
        )
        asks.append(replace(_ask(scene, trip, "other", {}), words=words))
    yield _refusable(Ladder(_TOPIC, tuple(asks)), trip)


_STORIES = {
    "cancelled": _for_cancelled_flight,
    "delayed and changed": _for_delay_with_change,
    "delayed": _for_delay_alone,
    "unqualified": _without_qualifying,
    "hinted": _by_hinting,
    "flown": _for_a_flown_trip,
}
