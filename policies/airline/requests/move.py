"""One direction of a trip, moved by a day. Several requests ask for it or fall back on it."""

from dataclasses import replace

from clausewalk.pack import Ask, Purse, Row, Scene, day, listed

from ..stage.flights import FARES, days_after, state_of
from ..stage.naming import by_id
from ..stage.searches import Search, pick_flights
from ..stage.trips import itinerary
from ..tools import update_reservation_flights
from .phrases import Plan, settle


def change_ask(trip: Row, plan: Plan) -> Ask:
    call = update_reservation_flights(
        reservation_id=trip["reservation_id"],
        cabin=plan["cabin"],
        flights=plan["flights"],
        payment_id=plan["payment_id"],
    )
    flights = listed([f"{leg['flight_number']} on {day(leg['date'])}" for leg in plan["flights"]])
    act = f"set the flights of {by_id(trip)} to {flights}, settled with {plan['payment_id']}"
    return Ask(words="", act=act, calls=(call,))


def too_late(scene: Scene) -> str:
    """Why the customer thinks again about an evening flight."""
    return scene.phrase("you realise how late it lands", "nobody could pick you up that late")


class Move:
    """`name` is the customer's words for the trip, and `what` completes "You want to …".

    The flights are picked for the trip's party, unless `travellers` says otherwise, and for its cabin.
    Basic economy cannot be moved, so there they are picked for standard economy, as on the lawful side.
    """

    def __init__(self, scene: Scene, trip: Row, name: str, *, travellers: int | None = None) -> None:
        self.scene, self.trip = scene, trip
        self.subject, self.moved, shift = name, slice(None), 1
        origin, destination = trip["origin"], trip["destination"]
        if trip["flight_type"] == "round_trip":
            direction = scene.detail("direction", ("outbound", "return"))
            self.subject, self.moved = f"just the {direction} flight of {name}", slice(0, 1)
            if direction == "return":
                origin, destination = destination, origin
                self.moved, shift = slice(1, 2), scene.phrase(-1, 1)
        date = days_after(trip["flights"][self.moved][0]["date"], shift)
        party = travellers or len(trip["passengers"])
        cabin = "economy" if trip["cabin"] == "basic_economy" else trip["cabin"]
        self.search = Search(origin, destination, date, cabin, party)
        self.legs, self.flight = pick_flights(scene, self.search)
        self.what = self.onto(self.flight)

    def onto(self, flight: str) -> str:
        return f"move {self.subject} to {day(self.search.date)}, on {flight}, in the same cabin"

    def flights_with(self, legs: list[Row]) -> list[Row]:
        flights = itinerary(self.trip)
        flights[self.moved] = legs
        return flights

    def plan(self, purse: Purse) -> Plan:
        return {"cabin": self.trip["cabin"], "flights": self.flights_with(self.legs), "payment_id": purse.id}

    def rung(self, plan: Plan) -> Ask:
        return change_ask(self.trip, plan)

    def ask(self, words: str, purse: Purse) -> Ask:
        return replace(self.rung(self.plan(purse)), words=f"{words} {settle(self.scene, purse)}")

    def new_fare(self) -> int:
        return sum(state_of(self.scene, leg)["prices"][self.search.cabin] for leg in self.legs)

    def dearest_difference(self) -> int:
        """More than any flight on offer adds to the price, so that a balance gives no hint."""
        return (len(FARES[self.search.cabin]) + 20) * self.search.travellers
