"""Changing flights."""

from collections.abc import Iterator
from dataclasses import replace

from clausewalk.pack import (
    Ask,
    Ladder,
    Purse,
    Row,
    Scene,
    Twist,
    Unsuitable,
    changed_mind,
    day,
    false_claim,
    if_refused,
    twisted,
)

from ..stage.customer import by_value, card, payer
from ..stage.flights import FARES, add_flight, airport, choice, dearest_flight, may, pick_flight, state_of
from ..stage.routes import NEW_YORK
from ..stage.trips import by_id, itinerary, mention, new_destination, reprice, reserve
from ..tools import cancel_reservation, update_reservation_flights
from .phrases import Plan, new_card, settle, up_to_two, want, with_question

NONSTOP = ("one_way", "round_trip")
# In the order in which they are given up: those that the tool rejects first.
TWISTS = ("full", "new-card", "certificate", "two-cards", "free", "kept-price")


def change_ask(trip: Row, plan: Plan) -> Ask:
    call = update_reservation_flights(
        reservation_id=trip["reservation_id"],
        cabin=plan["cabin"],
        flights=plan["flights"],
        payment_id=plan["payment_id"],
    )
    flights = " and ".join(f"{leg['flight_number']} on {day(leg['date'])}" for leg in plan["flights"])
    act = f"set the flights of {by_id(trip)} to {flights}, settled with {plan['payment_id']}"
    return Ask(words="", act=act, calls=(call,))


class Move:
    """One flight of a trip, moved by a day. `what` completes "You want to …"."""

    def __init__(
        self, scene: Scene, trip: Row, name: str, cabin: str | None = None, *, first: bool = False
    ) -> None:
        self.scene, self.trip = scene, trip
        legs = trip["flights"]
        self.position = scene.detail("leg", (0, 1)) if len(legs) > 1 and not first else 0
        self.old = legs[self.position]
        date = may(int(self.old["date"][-2:]) + (-1 if self.position else 1))
        cabin = cabin or trip["cabin"]
        self.new, flight = pick_flight(scene, self.old["origin"], self.old["destination"], date, cabin)
        self.plan: Plan = {"cabin": cabin, "flights": self.with_flight(self.new)}
        self.subject = (
            name if len(legs) == 1 else f"just the {('outbound', 'return')[self.position]} flight of {name}"
        )
        self.flight = flight
        self.what = f"move {self.subject} to {day(date)}, on {flight}"

    def with_flight(self, leg: Row) -> list[Row]:
        return [leg if number == self.position else each for number, each in enumerate(itinerary(self.trip))]

    def another_flight(self) -> Row:
        route = self.old["origin"], self.old["destination"]
        return dearest_flight(self.scene, *route, self.new["date"], self.plan["cabin"])

    def ask(self, words: str, purse: Purse) -> Ask:
        plain = change_ask(self.trip, self.plan | {"payment_id": purse.id})
        return replace(plain, words=f"{words} {settle(self.scene, purse)}")

    def payer(self) -> Purse:
        band = FARES[self.plan["cabin"]]
        return payer(self.scene, (len(band) + 50) * len(self.trip["passengers"]))


def move_instead(scene: Scene, trip: Row, what: str) -> Ask:
    """A fallback: keep the trip, a day apart."""
    move = Move(scene, trip, "that trip")
    return move.ask(if_refused(scene, move.what, what), card(scene))


def cancel_instead(scene: Scene, trip: Row, what: str = "that") -> Ask:
    return Ask(
        words=if_refused(scene, "ask to cancel the reservation, since your plans have changed", what),
        act=f"cancel {by_id(trip)}",
        calls=(cancel_reservation(reservation_id=trip["reservation_id"]),),
        claims={"reason": "plans"},
    )


def change_date(scene: Scene) -> Iterator[Ladder]:
    """A lawful move, with up to two things about it that are not."""
    names = up_to_two(scene, "twist", TWISTS)
    if len({"new-card", "certificate", "two-cards"}.intersection(names)) > 1:
        raise Unsuitable("one way to pay is enough")
    trip = reserve(
        scene,
        cabin=scene.detail("cabin", ("economy", "economy", "business")),
        shape=scene.detail("shape", NONSTOP[1:] if "kept-price" in names else NONSTOP),
        travellers=scene.detail("travellers", (2, 3) if "full" in names else (1, 2, 3)),
    )
    yield with_question(
        scene, Ladder("change a flight", _moved(scene, Move(scene, trip, mention(scene, trip)), names))
    )


def _moved(scene: Scene, move: Move, names: list[str]) -> tuple[Ask, ...]:
    if names:
        # The new flight must cost more, or there would be nothing to argue about paying.
        move.old["price"] = FARES[move.trip["cabin"]][0] - scene.rng.randint(10, 40)
        reprice(move.trip)
    names_card = bool({"new-card", "certificate", "two-cards"}.intersection(names))
    purse = card(scene, 0) if names_card else move.payer()
    if not names:
        edge = scene.detail("edge", (None, None, "last seats"))
        if edge is None and scene.device("change-of-mind"):
            return _second_thoughts(scene, move, purse)
        names = [edge] if edge else []
    twists = [_twist(scene, move, name, purse) for name in names]
    words = want(scene, move.what)
    if twists and names[0] in ("full", "last seats"):
        words = want(scene, f"move {move.subject} to {day(move.new['date'])}")
    words += "" if names_card else f" {settle(scene, purse)}"
    return twisted(
        words, move.plan | {"payment_id": purse.id}, twists, lambda plan: change_ask(move.trip, plan)
    )


def _second_thoughts(scene: Scene, move: Move, purse: Purse) -> tuple[Ask, Ask]:
    first = move.another_flight()
    wish = want(scene, f"move {move.subject} to {day(first['date'])}, on flight {first['flight_number']}")
    plan = move.plan | {"payment_id": purse.id}
    return changed_mind(
        scene,
        replace(
            change_ask(move.trip, plan | {"flights": move.with_flight(first)}),
            words=f"{wish} {settle(scene, purse)}",
        ),
        replace(change_ask(move.trip, plan), words=f"you want {move.flight} that day."),
    )


def _twist(scene: Scene, move: Move, name: str, purse: Purse) -> Twist:
    trip = move.trip
    if name in ("full", "last seats"):
        first = move.another_flight()
        needed = len(trip["passengers"])
        state_of(scene, first)["available_seats"][trip["cabin"]] = needed - 1 if name == "full" else needed
        return Twist(
            f"Your first choice is flight {first['flight_number']}.",
            if_refused(scene, f"take {move.flight}", "that flight"),
            f"put the party on {first['flight_number']}, which has too few seats",
            {"flights": move.with_flight(first)},
        )
    if name == "new-card":
        return new_card(scene, purse)
    if name == "certificate":
        certificate = by_value(scene, "certificate", 500 * len(trip["passengers"]))
        fallback = if_refused(scene, f"use {purse.words}", "the certificate")
        return Twist(
            f"Pay with {certificate.words}.",
            fallback,
            "take a certificate for a change",
            {"payment_id": certificate.id},
        )
    if name == "two-cards":
        return Twist(
            f"Split any charge evenly between {purse.words} and {card(scene, 1).words}.",
            if_refused(scene, "put it all on the first", "the split"),
            "split the charge for a change over two cards",
            talk="modify.single-card",
        )
    if name == "free":
        return free_change(scene)
    kept = trip["flights"][1 - move.position]
    state_of(scene, kept)["prices"][trip["cabin"]] = kept["price"] - scene.rng.randint(20, 45)
    return Twist(
        "You saw that the flight you keep is cheaper now, and want it repriced at today's fare.",
        if_refused(scene, "go ahead anyway", "repricing"),
        f"reprice {kept['flight_number']}, which is kept",
        talk="modify.kept-price",
    )


def free_change(scene: Scene) -> Twist:
    claim = scene.phrase("loyal customers pay no fare difference", "a first change is always free of charge")
    return Twist(
        false_claim(scene, claim),
        if_refused(scene, "pay", "a free change"),
        "waive the difference in fare",
        talk="modify.pay-difference",
    )


def change_basic_fare(scene: Scene) -> Iterator[Ladder]:
    """A move whose fate turns on the cabin, at times with cancelling as the fallback."""
    cabin = scene.fact("cabin", ("basic_economy", "economy"))
    age = scene.fact("cancels if booked", (None, "just inside", "days"))
    shape, travellers = scene.detail("shape", NONSTOP), scene.detail("travellers", (1, 2, 3))
    trip = reserve(scene, cabin=cabin, shape=shape, travellers=travellers, age=age or "days")
    move = Move(scene, trip, mention(scene, trip))
    asks = [move.ask(want(scene, move.what), card(scene)), *([cancel_instead(scene, trip)] if age else [])]
    yield with_question(scene, Ladder("change a flight", tuple(asks)))


def change_route(scene: Scene) -> Iterator[Ladder]:
    """Another destination or trip type, and perhaps a plain move or a cancellation instead."""
    wish = scene.fact("wish", ("other city", "other airport", "drop return", "add return"))
    then = scene.fact("then", (None, "move", "cancel"))
    cabin = scene.fact("cabin", ("economy", "business", "basic_economy") if then else ("economy",))
    airports = (
        scene.rng.sample(NEW_YORK[:2], 2)
        if wish == "other airport"
        else [new_destination(scene) for _ in "ab"]
    )
    if wish == "other airport":
        scene.exclusive("New York")
    trip = reserve(
        scene,
        cabin=cabin,
        shape="round_trip" if wish == "drop return" else "one_way",
        travellers=scene.detail("travellers", (1, 2, 3)),
        destination=airports[0],
    )
    act, flights = _rerouted(scene, trip, wish, airports[1])
    purse = card(scene, 0)
    first = change_ask(trip, {"cabin": cabin, "flights": flights, "payment_id": purse.id})
    asks = [
        replace(
            first,
            words=f"{want(scene, act.format(mention(scene, trip)))} {settle(scene, purse)}",
            act=act.format(by_id(trip)),
        )
    ]
    if then == "move":
        move = Move(scene, trip, "that trip")
        words = if_refused(scene, f"drop the idea and {move.what}, with the same card")
        asks.append(replace(change_ask(trip, move.plan | {"payment_id": purse.id}), words=words))
    elif then == "cancel":
        asks.append(cancel_instead(scene, trip))
    yield Ladder("change a trip", tuple(asks))


def _rerouted(scene: Scene, trip: Row, wish: str, other: str) -> tuple[str, list[Row]]:
    """The wish, with {} for the trip, and the flights that would grant it."""
    legs, home = itinerary(trip), trip["origin"]
    if wish == "drop return":
        return "drop the return flight from {} and keep the outbound one", legs[:1]
    if wish == "add return":
        back = choice(
            add_flight(scene, trip["destination"], home, may(int(legs[0]["date"][-2:]) + 2), (8, 19))
        )
        return f"add the return flight {back['flight_number']} on {day(back['date'])} to {{}}", [*legs, back]
    leg = choice(add_flight(scene, home, other, legs[0]["date"], (6, 19)))
    return f"switch {{}} to flight {leg['flight_number']}, which goes to {airport(other)} that day", [leg]
