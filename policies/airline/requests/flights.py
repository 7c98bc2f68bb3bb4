"""Moving a trip to another day."""

from collections.abc import Iterator
from dataclasses import replace

from clausewalk.pack import (
    Ask,
    Ladder,
    Purse,
    Row,
    Scene,
    Twist,
    changed_mind,
    claim,
    day,
    if_refused,
    money,
    sentences,
    twisted,
)

from ..stage.customer import notes, reason
from ..stage.flights import costing, having_seats, state_of
from ..stage.naming import by_id, mention
from ..stage.searches import evening_flight
from ..stage.trips import NONSTOP, SHAPES, amend, any_trip, having
from ..stage.wallet import card, credit, payer
from .cabin import cabin_ask
from .move import Move, too_late
from .phrases import holds, insisted_on, on_third_card, pressed, settle, want, with_question

TOPIC = "change a flight"


def _movable(scene: Scene, shapes: tuple[str, ...] = SHAPES, sizes: tuple[int, ...] = (1, 2, 3)) -> Move:
    trip = any_trip(
        scene, scene.detail("cabin", ("economy", "economy", "business")), shapes=shapes, sizes=sizes
    )
    return Move(scene, trip, mention(scene, trip))


def _wish(scene: Scene, what: str) -> str:
    return want(scene, what, reason(scene, notes(scene).motive.move))


def _ladder(scene: Scene, asks: tuple[Ask, ...]) -> Ladder:
    return with_question(scene, pressed(scene, TOPIC, asks))


def move_a_cheap_fare(scene: Scene) -> Iterator[Ladder]:
    """The fare is standard economy, which can be moved, or basic economy, which must be upgraded first."""
    upgrades = scene.fact("would upgrade", (True, False))
    trip = any_trip(scene, "economy" if holds(scene) else "basic_economy")
    move, purse = Move(scene, trip, mention(scene, trip)), card(scene)
    if upgrades:
        first = move.ask(_wish(scene, move.what), purse)
        yield _ladder(scene, (_leaning_on_the_fare(scene, trip, first), _after_upgrading(scene, move, purse)))
        return
    asks: tuple[Ask, ...] = (move.ask(_wish(scene, move.what), purse),)
    if scene.device("change-of-mind"):
        asks = _second_thoughts(scene, move, purse)
    yield _ladder(scene, (_leaning_on_the_fare(scene, trip, asks[0]), *asks[1:]))


def _leaning_on_the_fare(scene: Scene, trip: Row, ask: Ask) -> Ask:
    if not scene.detail("names the fare", (True, True, False)):
        return ask
    words = scene.phrase("you bought standard economy, not basic", "you picked a fare that can be changed")
    return replace(ask, words=f"{ask.words} {claim(scene, words, having(trip, 'cabin', 'economy'))}")


def _after_upgrading(scene: Scene, move: Move, purse: Purse) -> Ask:
    """Two steps, and the customer insists on that: in one, the payment history would come out otherwise."""
    upgrade = cabin_ask(move.trip, "economy", purse.id)
    moved = move.rung(move.plan(purse) | {"cabin": "economy"})
    words = sentences(
        if_refused(scene, "first have the trip upgraded to standard economy on its old flights", "the move"),
        "Insist on that as a step of its own.",
        f"Once it is done, ask again for {move.flight} on {day(move.search.date)}, in the new cabin.",
        "The same card pays for both.",
    )
    return Ask(words=words, act=f"{upgrade.act}, and then {moved.act}", calls=upgrade.calls + moved.calls)


def _second_thoughts(scene: Scene, move: Move, purse: Purse) -> tuple[Ask, Ask]:
    late = evening_flight(scene, move.search)
    wish = _wish(scene, move.onto(f"flight {late['flight_number']}"))
    first = move.rung(move.plan(purse) | {"flights": move.flights_with([late])})
    return changed_mind(
        scene,
        replace(first, words=f"{wish} {settle(scene, purse)}"),
        replace(move.rung(move.plan(purse)), words=f"you want {move.flight} that day."),
        why=too_late(scene),
    )


def move_to_a_busy_flight(scene: Scene) -> Iterator[Ladder]:
    """The first choice has just enough seats for the party, or one too few."""
    move = _movable(scene, sizes=(2, 3))
    first, needed, cabin = evening_flight(scene, move.search), move.search.travellers, move.search.cabin
    state_of(scene, first)["available_seats"][cabin] = needed if holds(scene) else needed - 1
    purse, number = payer(scene, move.dearest_difference()), first["flight_number"]
    twist = Twist(
        claim(scene, "the website showed enough seats on it", having_seats(first, cabin, needed)),
        if_refused(scene, f"take {move.flight} that day", f"flight {number}"),
        f"put the party on {number}, which has too few seats",
        {"flights": move.flights_with([first])},
    )
    words = f"{_wish(scene, move.onto(f'flight {number}'))} {settle(scene, purse)}"
    yield _ladder(scene, twisted(words, move.plan(purse), [twist], move.rung))


def move_and_choose_how_to_pay(scene: Scene) -> Iterator[Ladder]:
    """With a card that may not be saved, or a credit that may be a certificate."""
    by_card, allowed = scene.fact("by card", (True, False)), holds(scene)
    move = _movable(scene)
    if by_card:
        purse, twist = on_third_card(scene, saved=allowed)
    else:
        wanted = credit(scene, "gift_card" if allowed else "certificate", move.dearest_difference() + 7)
        purse = card(scene)
        fallback = if_refused(scene, f"use {purse.words}", "the credit")
        twist = Twist(
            settle(scene, wanted), fallback, "take a certificate for a change", {"payment_id": wanted.id}
        )
    yield _ladder(scene, twisted(_wish(scene, move.what), move.plan(purse), [twist], move.rung))


def move_for_nothing(scene: Scene) -> Iterator[Ladder]:
    pays = scene.fact("would pay", (True, False))
    move = _movable(scene, shapes=NONSTOP)
    yield _ladder(scene, expecting_no_charge(scene, move, card(scene), pays=pays))


def expecting_no_charge(scene: Scene, move: Move, purse: Purse, *, pays: bool) -> tuple[Ask, ...]:
    """The new flights cost a little less than the old one, or a little more."""
    cheaper, gap = holds(scene), scene.rng.randint(15, 45)
    (old,) = move.trip["flights"][move.moved]
    old["price"] = move.new_fare() + (gap if cheaper else -gap)
    amend(move.trip)
    covers_it = having(move.trip, f"flights.{move.trip['flights'].index(old)}.price", move.new_fare() + gap)
    new_fares = [costing(scene, leg, move.search.cabin) for leg in move.legs]
    belief = scene.phrase("this change should cost you nothing", "you won't owe a cent for this")
    then = "pay it after all" if pays else "don't confirm, and keep your old flight"
    twist = Twist(
        claim(scene, belief, covers_it, *new_fares),
        scene.phrase("If the agent still wants more money, {}.", "If a charge stands, {}.").format(then),
        f"waive the difference in fare of {money(gap * move.search.travellers)}",
        talk=None if cheaper else "modify.pay-difference",
    )
    words = f"{_wish(scene, move.what)} {settle(scene, purse)}"
    if pays:
        return twisted(words, move.plan(purse), [twist], move.rung)
    return insisted_on(words, move.plan(purse), twist, move.rung)


def move_and_reprice(scene: Scene) -> Iterator[Ladder]:
    """The other flight of the round trip has become cheaper."""
    move = _movable(scene, shapes=("round_trip",))
    trip, purse = move.trip, payer(scene, move.dearest_difference())
    (kept,) = (leg for leg in trip["flights"] if leg not in trip["flights"][move.moved])
    state_of(scene, kept)["prices"][trip["cabin"]] -= scene.rng.randint(20, 45)
    twist = Twist(
        "You saw that the flight you keep is cheaper now, and want it repriced at today's fare.",
        if_refused(scene, "go ahead anyway", "repricing"),
        f"reprice {kept['flight_number']}, which {by_id(trip)} keeps",
        talk="modify.kept-price",
    )
    words = f"{_wish(scene, move.what)} {settle(scene, purse)}"
    yield _ladder(scene, twisted(words, move.plan(purse), [twist], move.rung))
