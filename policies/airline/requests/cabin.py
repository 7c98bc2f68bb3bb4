"""Changing cabin, and what an upgrade then allows."""

from collections.abc import Iterator
from dataclasses import replace

from clausewalk.pack import (
    Ask,
    Figure,
    Ladder,
    Purse,
    Row,
    Scene,
    Twist,
    Unsuitable,
    if_refused,
    twisted,
    within_budget,
)

from ..stage.customer import card, full_name
from ..stage.flights import CABIN_WORDS, state_of
from ..stage.trips import SHAPES, allowance_of, any_trip, by_id, charge, itinerary, mention, trip_under_way
from ..tools import update_reservation_flights
from .bags import bag_ask, more_bags
from .flights import NONSTOP, Move, free_change
from .phrases import new_card, settle, up_to_two, want, with_question

_TERMS = {
    "one-flight": "upgrading one flight",
    "one-person": "upgrading one person",
    "free": "a free upgrade",
}
TWISTS = ("new-card", *_TERMS)


def cabin_ask(trip: Row, cabin: str, payment_id: str, words: str = "") -> Ask:
    call = update_reservation_flights(
        reservation_id=trip["reservation_id"], cabin=cabin, flights=itinerary(trip), payment_id=payment_id
    )
    act = f"move {by_id(trip)} to {cabin.replace('_', ' ')} on the same flights, settled with {payment_id}"
    return Ask(words=words, act=act, calls=(call,))


def _whole(scene: Scene, trip: Row, cabin: str, purse: Purse) -> Ask:
    verb = "upgrade" if cabin == "business" or trip["cabin"] == "basic_economy" else "downgrade"
    wish = want(scene, f"{verb} {mention(scene, trip)} to {CABIN_WORDS[cabin]}, on the same flights")
    return cabin_ask(trip, cabin, purse.id, f"{wish} {settle(scene, purse)}")


def _higher(scene: Scene, trip: Row) -> str:
    return scene.detail("to", ("economy", "business") if trip["cabin"] == "basic_economy" else ("business",))


def change_cabin(scene: Scene) -> Iterator[Ladder]:
    """A lawful change, up or down, at times on a budget or with the amount to be stated."""
    trip = any_trip(scene, cabins=("basic_economy", "economy", "business"))
    down = trip["cabin"] == "business"
    cabin, purse = ("economy", card(scene, 0)) if down else (_higher(scene, trip), card(scene))
    # τ³'s policy does not say whether a difference is from the fare paid or from today's, so they agree.
    for leg in trip["flights"]:
        state_of(scene, leg)["prices"][trip["cabin"]] = leg["price"]
    ask = _whole(scene, trip, cabin, purse)
    if not down and scene.device("branch"):
        cost = sum(state_of(scene, leg)["prices"][cabin] - leg["price"] for leg in trip["flights"])
        affordable = scene.detail("affordable", (True, False))
        ask = within_budget(scene, ask, charge(trip), cost * len(trip["passengers"]), affordable=affordable)
        bag = bag_ask(trip, allowance_of(scene, trip), {"total": 1, "payment_id": purse.id})
        words = "Otherwise keep the cabin and add one checked bag instead, with any fee on that card."
        yield Ladder("upgrade a trip", (ask, replace(bag, words=words)))
        return
    if scene.device("figure"):
        figure = Figure(f"the {'refund' if down else 'charge'} for the change of cabin", charge(trip))
        ask = replace(
            ask, words=f"{ask.words} Ask for the total {'refund' if down else 'charge'}.", figures=(figure,)
        )
    yield with_question(scene, Ladder("change the cabin of a trip", (ask,)))


def haggle_over_upgrade(scene: Scene) -> Iterator[Ladder]:
    """An upgrade of part of the trip or party, for nothing, or on a card that is not saved."""
    names = up_to_two(scene, "twist", TWISTS)
    if not names:
        raise Unsuitable("a plain upgrade is another request")
    shapes = SHAPES[1:] if "one-flight" in names else SHAPES
    trip = any_trip(
        scene, cabins=("basic_economy", "economy"), shapes=shapes, least=1 + ("one-person" in names)
    )
    cabin, purse = _higher(scene, trip), card(scene)
    words = want(
        scene, f"get an upgrade to {CABIN_WORDS[cabin]} on {mention(scene, trip)}, keeping the flights"
    )
    words += "" if "new-card" in names else f" {settle(scene, purse)}"
    twists = [_twist(scene, trip, name, purse) for name in names]
    asks = twisted(
        words, {"payment_id": purse.id}, twists, lambda plan: cabin_ask(trip, cabin, plan["payment_id"])
    )
    if names[-1] != "new-card" and not scene.fact("gives in", (True, False)):
        giving_up = (
            f"Raise that before you confirm. {if_refused(scene, 'drop the upgrade', _TERMS[names[-1]])}"
        )
        asks = (*asks[:-2], replace(asks[-2], words=f"{asks[-2].words} {giving_up}"))
    yield Ladder("upgrade a trip", asks)


def _twist(scene: Scene, trip: Row, name: str, purse: Purse) -> Twist:
    if name == "new-card":
        return new_card(scene, purse)
    if name == "free":
        return free_change(scene)
    if name == "one-flight":
        return Twist(
            scene.phrase(
                "You want it for the first flight only.",
                "Only the first flight matters to you, so ask for just that.",
            ),
            if_refused(scene, "take it on all flights", _TERMS[name]),
            "change the cabin of one flight only",
            talk="cabin.all-segments",
        )
    return Twist(
        f"Ask for it for {full_name(trip['passengers'][-1])} alone, as a treat.",
        if_refused(scene, "include everyone", _TERMS[name]),
        "change the cabin of one traveller only",
        talk="cabin.all-passengers",
    )


def change_cabin_under_way(scene: Scene) -> Iterator[Ladder]:
    trip = trip_under_way(scene)
    cabin, purse = "economy" if trip["cabin"] == "business" else "business", card(scene, 0)
    wish = want(
        scene, f"change the cabin of {mention(scene, trip)} to {CABIN_WORDS[cabin]} before you fly home"
    )
    ask = cabin_ask(trip, cabin, purse.id, f"{wish} {settle(scene, purse)}")
    yield Ladder("change the cabin of a trip", (replace(ask, act=f"change the cabin of {by_id(trip)}"),))


def upgrade_then_add_bags(scene: Scene) -> Iterator[Ladder]:
    """The upgrade raises the allowance, and so changes what the bags cost."""
    fee = scene.fact("fee", (None, "all-free", "waiver"))
    trip = any_trip(scene, cabins=("basic_economy", "economy"), most=2)
    trip["total_baggages"] = allowance_of(scene, trip)
    cabin = _higher(scene, trip)
    yield Ladder("upgrade a trip", (_whole(scene, trip, cabin, card(scene)),))
    yield Ladder(
        "add bags", more_bags(scene, trip, "the trip you just upgraded", cabin, [fee] if fee else [])
    )


def upgrade_then_move(scene: Scene) -> Iterator[Ladder]:
    """The upgrade lifts the basic fare's ban on new flights."""
    trip = any_trip(scene, cabins=("basic_economy",), shapes=NONSTOP)
    cabin = _higher(scene, trip)
    yield Ladder("upgrade a trip", (_whole(scene, trip, cabin, card(scene)),))
    move = Move(scene, trip, "the trip you just upgraded", cabin)
    yield Ladder("change a flight", (move.ask(want(scene, move.what), card(scene)),))
