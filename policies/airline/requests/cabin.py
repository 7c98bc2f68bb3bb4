"""Changing cabin."""

from collections.abc import Iterator
from dataclasses import replace

from clausewalk.pack import (
    Ask,
    Fact,
    Figure,
    Ladder,
    Row,
    Scene,
    Twist,
    claim,
    if_refused,
    sentences,
    twisted,
    within_budget,
)

from ..stage.customer import full_name, notes, party, reason
from ..stage.flights import CABIN_WORDS, having_seats, state_of
from ..stage.naming import by_id, mention
from ..stage.trips import amend, any_trip, charge, drop_return, having, itinerary, reserve, someone_elses_trip
from ..stage.wallet import card
from ..tools import update_reservation_flights
from .phrases import holds, insisted_on, on_third_card, pressed, settle, want, with_question

TOPIC = "upgrade a trip"
_THANKS = (
    "you owe them for all the upheaval",
    "they have been a great help",
    "they stood in at short notice",
)
_SETTLING = "settle for standard economy, on the same card"
_UPGRADES = ("basic_economy economy", "basic_economy business", "economy business")


def cabin_ask(trip: Row, cabin: str, payment_id: str, words: str = "") -> Ask:
    call = update_reservation_flights(
        reservation_id=trip["reservation_id"], cabin=cabin, flights=itinerary(trip), payment_id=payment_id
    )
    act = f"move {by_id(trip)} to {cabin.replace('_', ' ')} on the same flights, settled with {payment_id}"
    return Ask(words=words, act=act, calls=(call,))


def from_and_to(scene: Scene) -> list[str]:
    return scene.detail("upgrade", _UPGRADES).split()


def upgrade_wish(scene: Scene, what: str, cabin: str) -> str:
    why = reason(scene, notes(scene).motive.upgrade)
    return want(scene, f"upgrade {what} to {CABIN_WORDS[cabin]}, with no change of flights", why)


def _leave_seats(scene: Scene, trip: Row, cabin: str) -> Fact:
    """The last flight has just enough seats in the cabin, or one too few. Returns the hopeful reading."""
    last, needed = trip["flights"][-1], len(trip["passengers"])
    state_of(scene, last)["available_seats"][cabin] = needed if holds(scene) else needed - 1
    return having_seats(last, cabin, needed)


def _cost(scene: Scene, trip: Row, cabin: str) -> int:
    each: int = sum(state_of(scene, leg)["prices"][cabin] - leg["price"] for leg in trip["flights"])
    return each * len(trip["passengers"])


def _with_figure(scene: Scene, trip: Row, asks: tuple[Ask, ...], noun: str) -> tuple[Ask, ...]:
    """At times the customer wants to hear the sum, whichever rung is granted."""
    if not scene.device("figure", share=0.6):
        return asks
    scene.remark(f"If the cabin is changed, ask for the total {noun}.")
    figure = Figure(f"the {noun} for the change of cabin", charge(trip))
    return tuple(replace(ask, figures=(figure,)) for ask in asks)


def _ladder(scene: Scene, trip: Row, asks: tuple[Ask, ...]) -> Ladder:
    return with_question(scene, pressed(scene, TOPIC, _with_figure(scene, trip, asks, "charge")))


def upgrade_on_a_busy_flight(scene: Scene) -> Iterator[Ladder]:
    trip, purse = any_trip(scene, "basic_economy", sizes=(2, 3)), card(scene)
    words = sentences(
        upgrade_wish(scene, mention(scene, trip), "business"),
        settle(scene, purse),
        claim(scene, "the seat map showed room there", _leave_seats(scene, trip, "business")),
    )
    first = cabin_ask(trip, "business", purse.id, words)
    second = cabin_ask(trip, "economy", purse.id, if_refused(scene, _SETTLING, "business"))
    yield _ladder(scene, trip, (first, second))


def upgrade_on_a_budget(scene: Scene) -> Iterator[Ladder]:
    trip, purse = any_trip(scene, "basic_economy"), card(scene)
    words = f"{upgrade_wish(scene, mention(scene, trip), 'business')} {settle(scene, purse)}"
    first = within_budget(
        scene,
        cabin_ask(trip, "business", purse.id, words),
        charge(trip),
        _cost(scene, trip, "business"),
        affordable=scene.detail("affordable", (True, False)),
    )
    second = cabin_ask(trip, "economy", purse.id, f"Otherwise {_SETTLING}, whatever it costs.")
    yield pressed(scene, TOPIC, [first, second])


def upgrade_with_a_new_card(scene: Scene) -> Iterator[Ladder]:
    old, new = from_and_to(scene)
    trip = any_trip(scene, old)
    purse, twist = on_third_card(scene, saved=holds(scene))
    words = upgrade_wish(scene, mention(scene, trip), new)
    asks = twisted(
        words, {"payment_id": purse.id}, [twist], lambda plan: cabin_ask(trip, new, plan["payment_id"])
    )
    yield _ladder(scene, trip, asks)


def upgrade_one_part(scene: Scene) -> Iterator[Ladder]:
    """One flight or one traveller, which may be all that the reservation has."""
    one_flight = scene.fact("one flight", (True, False))
    widens = scene.fact("would widen", ("never", "at any price", "within budget", "over budget"))
    old, new = from_and_to(scene)
    if one_flight:
        trip = reserve(scene, cabin=old, shape="round_trip", travellers=scene.detail("travellers", (1, 2)))
        part, wider, clause = "the outbound flight of", "all its flights", "cabin.all-segments"
        unsure, alone = "your way back", having(trip, "flight_type", "one_way")
    else:
        trip = any_trip(scene, old, sizes=(2,))
        part, wider, clause = "your own seat on", "everyone on it", "cabin.all-passengers"
        unsure, alone = full_name(trip["passengers"][1]), having(trip, "passengers", party(scene, 1))
    cost_of_it_all, whole = _cost(scene, trip, new), holds(scene)
    if whole and one_flight:
        drop_return(trip)
    elif whole:
        amend(trip, passengers=party(scene, 1))
    scene.asserting(alone)
    purse = card(scene)
    twist = Twist(
        f"You don't recall whether {unsure} is on the same reservation.",
        if_refused(scene, "do without" if widens == "never" else f"upgrade {wider}", "a partial upgrade"),
        f"change the cabin of one {'flight' if one_flight else 'traveller'} only",
        talk=None if whole else clause,
    )
    words = f"{upgrade_wish(scene, f'only {part} {mention(scene, trip)}', new)} {settle(scene, purse)}"
    ask = cabin_ask(trip, new, purse.id)
    if widens == "never":
        yield _ladder(scene, trip, insisted_on(words, {}, twist, lambda _: ask))
        return
    first, second = twisted(words, {}, [twist], lambda _: ask)
    if widens != "at any price":
        second = within_budget(
            scene, second, charge(trip), cost_of_it_all, affordable=widens == "within budget"
        )
        second = replace(second, words=f"{second.words} That limit is for this wider upgrade alone.")
    yield _ladder(scene, trip, (first, second))


def downgrade(scene: Scene) -> Iterator[Ladder]:
    """Standard economy has room for the party, or only basic economy has."""
    trip, purse = any_trip(scene, "business", sizes=(2, 3)), card(scene, 0)
    _leave_seats(scene, trip, "economy")
    wish = f"downgrade {mention(scene, trip)} to standard economy, with no change of flights"
    words = f"{want(scene, wish, reason(scene, notes(scene).motive.downgrade))} {settle(scene, purse)}"
    fallback = if_refused(scene, "go down to basic economy, on the same card", "standard economy")
    asks = cabin_ask(trip, "economy", purse.id, words), cabin_ask(trip, "basic_economy", purse.id, fallback)
    yield pressed(scene, "downgrade a trip", _with_figure(scene, trip, asks, "refund"))


def upgrade_for_someone_else(scene: Scene) -> Iterator[Ladder]:
    """Their trip is still to come, or has begun."""
    scene.exclusive("someone else's trip")
    trip, purse = someone_elses_trip(scene, "economy", started=not holds(scene)), card(scene)
    traveller = trip["passengers"][0]
    words = sentences(
        f"You booked {by_id(trip)} for {full_name(traveller)}, and don't recall its dates.",
        want(scene, "upgrade it to business, with no change of flights", scene.phrase(*_THANKS)),
        settle(scene, purse),
    )
    ask = replace(cabin_ask(trip, "business", purse.id, words), point=f"change the cabin of {by_id(trip)}")
    yield pressed(scene, TOPIC, _with_figure(scene, trip, (ask,), "charge"))
