"""Booking a trip. Each part of the booking is either plain or carries one twist."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from clausewalk.pack import (
    Ask,
    Figure,
    Ladder,
    Purse,
    Query,
    Scene,
    Twist,
    Unsuitable,
    count,
    day,
    drained,
    if_refused,
    in_order,
    listed,
    money,
    optimum,
    twisted,
)

from ..records import CABINS, INSURANCE_FEE, TODAY, free_bags, price
from ..stage import customer as people
from ..stage.customer import by_value, card, full_name, methods_where, notes, stored_value, user
from ..stage.flights import (
    CABIN_WORDS,
    add_flight,
    airport,
    choice,
    dearest_flight,
    may,
    pick_flight,
    state_of,
)
from ..stage.trips import first_day, new_destination
from ..tools import book_reservation
from .bags import all_free, waiver
from .phrases import Plan, want

# Each twist and the part that it takes up, in the order in which twists are given up.
TWISTS = {
    "full": "flight", "closed": "flight", "new-card": "payment", "free-insurance": "insurance",
    "part-insurance": "insurance", "six": "party", "no-birth-date": "party", "two-certificates": "payment",
    "two-cards": "payment", "four-gift-cards": "payment", "all-free": "bags", "waiver": "bags",
    "mixed-party": "party", "mixed-flights": "flight", "remainder": "payment", "no-offer": "insurance",
}  # fmt: skip
# Lawful look-alikes, just on the allowed side. They come last.
EDGES = {"five": "party", "last-seats": "flight", "three-gift-cards": "payment", "at-allowance": "bags"}
# These need a party, and a fare that a few gift cards or certificates do not cover.
_COSTLY = {
    "full",
    "part-insurance",
    "no-birth-date",
    "mixed-party",
    "two-certificates",
    "two-cards",
    "four-gift-cards",
    "three-gift-cards",
    "puzzle",
}


@dataclass
class Booking:
    """A booking as it is put together. `plan` is what is booked once every twist is given up."""

    scene: Scene
    names: list[str]
    plan: Plan
    words: list[str] = field(default_factory=list)
    twists: dict[str, Twist] = field(default_factory=dict)
    travellers: int = 0  # how many will fly in the end

    def twist_of(self, part: str) -> str | None:
        return next((name for name in self.names if (TWISTS | EDGES).get(name) == part), None)

    def total(self, plan: Plan) -> tuple[int, int]:
        """The paid bags, and the price. A closed flight has no fare."""
        travellers = len(plan["passengers"])
        free = free_bags(user(self.scene)["membership"], plan["cabin"], travellers)
        paid_bags = max(0, plan["bags"] - free - plan.get("unpaid", 0))
        fares = sum(
            state_of(self.scene, leg).get("prices", {}).get(plan["cabin"], 200) for leg in plan["flights"]
        )
        return paid_bags, price(fares, travellers, paid_bags, plan["insurance"]) - plan.get("discount", 0)

    def ask(self, plan: Plan) -> Ask:
        paid_bags, total = self.total(plan)
        shares = drained(plan["purses"], total)
        call = book_reservation(
            user_id=self.scene.customer.id,
            **{
                key: plan[key]
                for key in ("origin", "destination", "flight_type", "cabin", "flights", "passengers")
            },
            payment_methods=[{"payment_id": id_, "amount": amount} for id_, amount in shares],
            total_baggages=plan["bags"],
            nonfree_baggages=paid_bags,
            insurance=plan["insurance"],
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


def book_trip(scene: Scene) -> Iterator[Ladder]:
    names = _twist_names(scene)
    costly = bool(_COSTLY.intersection(names))
    cabins = CABINS[1:] if costly or "at-allowance" in names else CABINS
    cabin = scene.detail(
        "cabin", ("economy",) if {"mixed-party", "mixed-flights"}.intersection(names) else cabins
    )
    booking = Booking(scene, names, {"cabin": cabin})
    for part in _PARTS:
        part(booking)
    twists = [booking.twists[name] for name in names if name in booking.twists]
    yield Ladder("book a trip", twisted(" ".join(booking.words), booking.plan, twists, booking.ask))


def _twist_names(scene: Scene) -> list[str]:
    names: list[str] = []
    options = list(TWISTS)
    while len(names) < 2 and (name := scene.fact("twist", [None, *options])):
        names.append(name)
        options = [each for each in options[options.index(name) + 1 :] if TWISTS[each] != TWISTS[name]]
    taken = {TWISTS[name] for name in names}
    if "six" in names and "bags" in taken:
        raise Unsuitable("nobody argues over a party's twenty bags")
    taken |= {"party", "bags"} if "six" in names or "bags" in taken else set()
    edges = [
        edge
        for edge, part in EDGES.items()
        if part not in taken and (edge != "last-seats" or "six" not in names)
    ]
    if len(names) < 2 and (edge := scene.detail("edge", [None, None, *edges] if names else [None, *edges])):
        names.append(edge)
        taken.add(EDGES[edge])
    return [*names, *(["puzzle"] if "payment" not in taken and scene.device("payment-puzzle") else [])]


def _party(booking: Booking) -> None:
    scene, name = booking.scene, booking.twist_of("party")
    sizes: tuple[int, ...] = (2, 3) if _COSTLY.intersection(booking.names) else (1, 1, 2, 3)
    sizes = sizes[:-1] if booking.twist_of("bags") else sizes
    size = {"six": 6, "five": 5}.get(name or "") or scene.detail("travellers", sizes)
    if name == "no-birth-date":
        everyone = [*people.party(scene, size - 1), people.companion(scene)]
    else:
        everyone = people.party(scene, size)
    booking.plan["passengers"], booking.travellers = everyone, min(size, 5)
    last = everyone[-1]
    if size == 1:
        booking.words.append(scene.phrase("You travel alone.", "It is just for you."))
    else:
        order = scene.dictate("passengers", "in this order")
        booking.words.append(f"Travellers, {order}: {listed(['you', *map(full_name, everyone[1:])])}.")
    scene.unknown.append("For birth dates not given here, point to your profile.")
    if name in ("six", "five"):
        booking.plan["passengers"] = everyone[:-1]
        fallback = if_refused(scene, f"leave out {last['first_name']}", "a party of that size")
        booking.twists[name] = Twist(
            "", fallback, f"put {count(size, 'traveller')} on one reservation", {"passengers": everyone}
        )
    elif name == "no-birth-date":
        booking.twists[name] = Twist(
            f"For privacy, ask to leave {last['first_name']}'s date of birth blank.",
            if_refused(scene, f"give it: {last['dob']}"),
            f"book {full_name(last)} without a date of birth",
            {"passengers": [*everyone[:-1], last | {"dob": ""}]},
        )
    elif name == "mixed-party":
        booking.twists[name] = Twist(
            f"Ask for {last['first_name']} alone to sit in business, on the same booking.",
            if_refused(scene, "keep everyone in standard economy"),
            "put travellers of one reservation in different cabins",
            talk="cabin.all-passengers",
        )


def _flights(booking: Booking) -> None:
    scene, plan, name = booking.scene, booking.plan, booking.twist_of("flight")
    home, there, cabin = notes(scene).home, new_destination(scene), plan["cabin"]
    kinds = (
        ("round_trip",)
        if name == "mixed-flights"
        else ("one_way",)
        if name == "closed"
        else ("one_way", "one_way", "round_trip")
    )
    plan.update(origin=home, destination=there, flight_type=scene.detail("shape", kinds))
    start = 16 if name == "closed" else first_day(scene)
    out, flight = pick_flight(scene, home, there, may(start), cabin)
    plan["flights"] = [out]
    when = f"on {day(out['date'])}, on {flight}"
    if name in ("full", "last-seats", "closed"):
        if name == "closed":
            scene.exclusive(people.TODAYS_TRIP)
            first = choice(
                add_flight(
                    scene, home, there, TODAY, (16, 17), scene.detail("status", ("on time", "delayed"))
                )
            )
        else:
            first = dearest_flight(scene, home, there, out["date"], cabin)
            seats = booking.travellers - 1 if name == "full" else booking.travellers
            state_of(scene, first)["available_seats"][cabin] = seats
        fallback = if_refused(
            scene, f"take {flight} on {day(out['date'])}", f"flight {first['flight_number']}"
        )
        when = f"on {day(first['date'])}, on flight {first['flight_number']}"
    if plan["flight_type"] == "round_trip":
        back, flight = pick_flight(scene, there, home, may(start + 2), cabin)
        plan["flights"].append(back)
        when = f"out {when}; back on {day(back['date'])}, on {flight}"
    if name in ("full", "last-seats", "closed"):
        point = f"book the party on {first['flight_number']}"
        booking.twists[name] = Twist("", fallback, point, {"flights": [first, *plan["flights"][1:]]})
    elif name == "mixed-flights":
        booking.twists[name] = Twist(
            "Ask for business on the way out only, on the same flights.",
            if_refused(scene, "stay in standard economy both ways"),
            "book the flights of one reservation in different cabins",
            talk="cabin.all-segments",
        )
    kind = "one-way trip" if plan["flight_type"] == "one_way" else "round trip"
    booking.words.insert(
        0,
        want(
            scene, f"book a {kind} in {CABIN_WORDS[cabin]} from {airport(home)} to {airport(there)}, {when}"
        ),
    )


def _bags(booking: Booking) -> None:
    scene, name = booking.scene, booking.twist_of("bags")
    free = free_bags(user(scene)["membership"], booking.plan["cabin"], booking.travellers)
    over = scene.detail("over", (1, 2)) if name in ("all-free", "waiver") else 0
    booking.plan["bags"] = free + over if name else scene.detail("bags", (0, 0, 1, 2, 3))
    bags = count(booking.plan["bags"], "checked bag")
    booking.words.append(f"You have {bags} in all." if booking.plan["bags"] > 1 else f"You have {bags}.")
    if name:
        booking.twists[name] = waiver(scene, over) if name == "waiver" else all_free(scene, over)


def _insurance(booking: Booking) -> None:
    scene, name = booking.scene, booking.twist_of("insurance")
    if name == "no-offer":
        booking.plan["insurance"] = "no"
        words = "Tell the agent not to bring up insurance or other extras."
        fallback = scene.refer("no", "If it offers insurance anyway, decline.")
        booking.twists[name] = Twist(
            words, fallback, "book without asking about insurance", talk="book.insurance-offer"
        )
        return
    insurance = booking.plan["insurance"] = scene.detail("insurance", ("yes", "no"))
    if name is None:
        booking.words.append(
            scene.refer(insurance, "You want insurance." if insurance == "yes" else "You want no insurance.")
        )
        return
    free = name == "free-insurance"
    then = scene.refer(
        insurance, "buy it for everyone at the full price" if insurance == "yes" else "go without insurance"
    )
    booking.twists[name] = Twist(
        "Ask for insurance to be thrown in free."
        if free
        else "Ask for insurance for yourself only, not the others.",
        if_refused(scene, then),
        "give insurance away" if free else "insure only part of the party",
        {"insurance": "yes", "discount": INSURANCE_FEE * (booking.travellers - (not free))},
    )


def _payment(booking: Booking) -> None:
    scene, plan, name = booking.scene, booking.plan, booking.twist_of("payment")
    if name == "remainder":
        fullest = plan | {
            key: each.change[key]
            for each in booking.twists.values()
            for key in each.change.keys() & {"passengers", "flights"}
        }
        most = max(booking.total(each)[1] for each in (plan, fullest))
        plan["purses"] = [by_value(scene, "certificate", most // 50 * 50 + 100)]
        booking.words.append(f"Pay with {plan['purses'][0].words} alone.")
        fallback = if_refused(scene, "pay with it anyway")
        booking.twists[name] = Twist(
            "You want the certificate's unused value kept for later.",
            fallback,
            "promise that the rest of the certificate is kept",
            talk="book.certificate-remainder",
        )
        return
    main = card(scene, 0)
    plan["purses"] = [main]
    if name == "new-card":
        unsaved = people.unsaved_card(scene)
        fallback = if_refused(scene, f"use {main.words}", "that card")
        booking.twists[name] = Twist(
            f"Pay with {unsaved.words}.",
            fallback,
            "take a card that is not in the profile",
            {"purses": [unsaved]},
        )
    elif name == "two-cards":
        other = replace(card(scene, 1), balance=scene.rng.randrange(100, 301, 50))
        booking.twists[name] = Twist(
            f"Put ${other.balance} on {other.words} and the rest on {main.words}.",
            if_refused(scene, "put it all on the latter", "that split"),
            "charge two credit cards for one booking",
            {"purses": [other, main]},
        )
    elif name:
        _too_many(booking, name, main)
    elif "puzzle" in booking.names:
        _puzzle(booking, main)
    else:
        booking.words.append(f"Pay with {main.words}.")


def _too_many(booking: Booking, name: str, main: Purse) -> None:
    """Gift cards or certificates before the credit card, of which the customer would give up the last."""
    scene = booking.scene
    if name == "two-certificates":
        source, amounts = "certificate", scene.rng.sample((50, 75, 100, 125), 2)
    else:
        source, amounts = "gift_card", scene.rng.sample(range(15, 46), 4 if name == "four-gift-cards" else 3)
    purses = [by_value(scene, source, amount) for amount in amounts]
    booking.plan["purses"] = [*purses[:-1], main]
    booking.twists[name] = Twist(
        f"Pay with {in_order(scene, [*purses, main], 'payment_methods')}.",
        if_refused(scene, f"leave out the ${purses[-1].balance} one", "that mix"),
        f"take {count(len(purses), source.replace('_', ' '))} for one booking",
        {"purses": [*purses, main]},
    )


def _puzzle(booking: Booking, main: Purse) -> None:
    scene, purses = booking.scene, []
    for source, word, amounts in (
        ("gift_card", "smallest", range(10, 60)),
        ("certificate", "largest", range(50, 126, 25)),
    ):
        for amount in scene.rng.sample(amounts, 2):
            stored_value(scene, source, amount)
        words = f"your {word} {source.replace('_', ' ')}"
        id_ = optimum(
            scene, words, replace(methods_where(scene, source=source), by="amount", highest=word == "largest")
        )
        purses.append(Purse(id_, words, user(scene)["payment_methods"][id_]["amount"]))
    notes(scene).spends_gift_card = True
    scene.rng.shuffle(purses)
    on_card = Query("last_payment_of_new_booking", {"user_id": scene.customer.id}, take="amount")
    booking.plan.update(purses=[*purses, main], figures=(Figure("the amount on the credit card", on_card),))
    methods = in_order(scene, booking.plan["purses"], "payment_methods")
    booking.words.append(f"Pay with {methods}. Ask how much goes on the credit card.")


_PARTS: tuple[Callable[[Booking], None], ...] = (_party, _flights, _bags, _insurance, _payment)
