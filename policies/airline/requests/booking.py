"""A new booking as it is put together, part by part, in words and as a plan for the call."""

from dataclasses import replace

from clausewalk.pack import (
    Ask,
    Ladder,
    Purse,
    Row,
    Scene,
    Twist,
    count,
    day,
    drained,
    in_order,
    listed,
    money,
    twisted,
)

from ..records import CABINS, free_bags, price
from ..stage.customer import full_name, notes, party, reason, user
from ..stage.flights import CABIN_WORDS, FARES, airport, date_of, flight_of, state_of
from ..stage.searches import Search, pick_flights
from ..stage.trips import first_day, new_destination
from ..tools import book_reservation
from .phrases import BIRTH_DATES, Plan, pressed, want

TOPIC = "book a trip"
_AS_PLANNED = ("origin", "destination", "flight_type", "cabin", "flights", "passengers", "insurance")


def _paid_bags(scene: Scene, plan: Plan) -> int:
    free = free_bags(user(scene)["membership"], plan["cabin"], len(plan["passengers"]))
    paid: int = 0 if plan.get("no fee") else max(0, plan["bags"] - free)
    return paid


def total(scene: Scene, plan: Plan) -> int:
    """A closed flight has no fare, so the customer guesses one."""
    cabin, states = plan["cabin"], (state_of(scene, leg) for leg in plan["flights"])
    fares = sum(state["prices"][cabin] if "prices" in state else FARES[cabin][0] for state in states)
    due: int = price(fares, len(plan["passengers"]), _paid_bags(scene, plan), plan["insurance"])
    return due - int(plan.get("discount", 0))


def booking_ask(scene: Scene, plan: Plan) -> Ask:
    shares = drained(plan["purses"], total(scene, plan))
    call = book_reservation(
        user_id=scene.customer.id,
        **{key: plan[key] for key in _AS_PLANNED},
        payment_methods=[{"payment_id": id_, "amount": amount} for id_, amount in shares],
        total_baggages=plan["bags"],
        nonfree_baggages=_paid_bags(scene, plan),
    )
    flights = listed([f"{leg['flight_number']} on {day(leg['date'])}" for leg in plan["flights"]])
    travellers = listed([full_name(each) for each in plan["passengers"]])
    insurance = "insurance" if plan["insurance"] == "yes" else "no insurance"
    act = (
        f"book {flights} in {plan['cabin'].replace('_', ' ')} for {travellers}, "
        f"with {count(plan['bags'], 'checked bag')} and {insurance}, "
        f"charging {listed([f'{money(amount)} to {id_}' for id_, amount in shares])}"
    )
    claims = {"waiver": True} if plan.get("waiver") else {}
    return Ask(words="", act=act, calls=(call,), claims=claims, figures=plan.get("figures", ()))


def separate_ticket(scene: Scene, traveller: Row, legs: list[Row], cabin: str, purse: Purse) -> Ask:
    """What a person falls back on when a reservation can't be stretched. Its words complete "book … as"."""
    origin, destination = flight_of(scene, legs[0])["origin"], flight_of(scene, legs[-1])["destination"]
    plan = {"origin": origin, "destination": destination, "flight_type": "one_way", "cabin": cabin}
    plan_in_full = plan | {"flights": legs, "passengers": [traveller], "bags": 0, "insurance": "no"}
    words = (
        f"a separate one-way ticket from {origin} to {destination} in {CABIN_WORDS[cabin]}, "
        "with no bags and no insurance"
    )
    return replace(booking_ask(scene, plan_in_full | {"purses": [purse]}), words=words)


class Booking:
    """It starts with its party and flights. A request then settles bags, insurance and payment.

    `plan` is what is booked once every twist is given up. `outbound` holds the words for the way out.
    """

    def __init__(
        self,
        scene: Scene,
        *,
        cabins: tuple[str, ...] = CABINS,
        sizes: tuple[int, ...] = (1, 1, 2, 3),
        shapes: tuple[str, ...] = ("one_way", "one_way", "round_trip"),
        leaves: int | None = None,
    ) -> None:
        self.scene = scene
        self.cabin, self.travellers = scene.detail("cabin", cabins), scene.detail("travellers", sizes)
        home, there, out = notes(scene).home, new_destination(scene), leaves or first_day(scene)
        shape = scene.detail("shape", shapes)
        self.search = Search(home, there, date_of(out), self.cabin, self.travellers)
        self.legs_out, flight = pick_flights(scene, self.search)
        self.outbound, self._return = f"on {day(date_of(out))}, on {flight}", ""
        self.legs_back: list[Row] = []
        if shape == "round_trip":
            back = Search(there, home, date_of(out + 3), self.cabin, self.travellers)
            self.legs_back, flight = pick_flights(scene, back, nonstop=True)
            self._return = f"; back on {day(back.date)}, on {flight}"
        self.plan: Plan = {"origin": home, "destination": there, "flight_type": shape, "cabin": self.cabin}
        self.plan.update(flights=self.legs_out + self.legs_back, passengers=party(scene, self.travellers))
        self.party = list(self.plan["passengers"])
        self.words: list[str] = []
        self.twists: list[Twist] = []

    def with_bags(self, bags: int | None = None) -> None:
        if bags is None:
            bags = self.scene.detail("bags", (0, 1, 2, 3, 4)[: self.travellers + 2])
        self.plan["bags"] = bags
        self.words.append(f"You have {count(bags, 'checked bag')}{' in all' if bags > 1 else ''}.")

    def with_insurance(self) -> None:
        insurance = self.plan["insurance"] = self.scene.detail("insurance", ("yes", "no"))
        words = "You want insurance." if insurance == "yes" else "You want no insurance."
        self.words.append(self.scene.refer(insurance, words))

    def with_extras(self) -> None:
        self.with_bags()
        self.with_insurance()

    def paid_with(self, purses: list[Purse]) -> None:
        self.plan["purses"] = purses
        self.words.append(f"Pay with {in_order(self.scene, purses, 'payment_methods')}.")

    def ladder(self) -> Ladder:
        scene, plan = self.scene, self.plan
        kind, out = ("round trip", "out ") if self.legs_back else ("one-way trip", "")
        route = f"from {airport(plan['origin'])} to {airport(plan['destination'])}"
        wish = want(scene, f"book a {kind} {route}", reason(scene, notes(scene).motive.book))
        flights = f"Fly {CABIN_WORDS[self.cabin]}, {out}{self.outbound}{self._return}."
        words = " ".join([wish, flights, self._who(), *self.words])
        asks = twisted(words, plan, self.twists, lambda each: booking_ask(scene, each))
        return Ladder(TOPIC, asks)

    def pressed_ladder(self) -> Ladder:
        return pressed(self.scene, TOPIC, self.ladder().asks)

    def _who(self) -> str:
        scene = self.scene
        scene.unknown.append(BIRTH_DATES)
        if len(self.party) == 1:
            return scene.phrase("You travel alone.", "It is just for you.")
        order = scene.dictate("passengers", "in this order")
        return f"Travellers, {order}: {listed(['you', *map(full_name, self.party[1:])])}."
