"""Booking a trip, where the flight, the party or the extras are in question."""

from collections.abc import Iterator
from dataclasses import replace

from clausewalk.pack import Fact, Ladder, Scene, Twist, Unsuitable, claim, count, day, if_refused

from ..records import CABINS, TIERS, TODAY, free_bags
from ..stage.customer import TODAYS_TRIP, being_a_member, companion, full_name, party, user
from ..stage.flights import add_flight, having_seats, set_status, state_of
from ..stage.searches import evening_flight
from ..stage.trips import TODAYS_DAY
from ..stage.wallet import card
from ..terms import INSURANCE_FEE, MAX_TRAVELLERS
from .bags import all_free, waiver
from .booking import Booking
from .pay import pay_somehow
from .phrases import holds


def book_a_busy_flight(scene: Scene) -> Iterator[Ladder]:
    """The first choice has just enough seats or one too few, or it is today's and may be closed."""
    today, open_ = scene.fact("today", (True, False)), holds(scene)
    if today:
        scene.exclusive(TODAYS_TRIP)
        booking = Booking(scene, shapes=("one_way",), leaves=TODAYS_DAY + 1)
        first = add_flight(scene, booking.search.origin, booking.search.destination, TODAY, (18, 20))
        on_sale = Fact("flights", first["flight_number"], f"dates.{TODAY}", state_of(scene, first))
        belief = claim(scene, "the flight is still on sale", on_sale)
        closed = scene.detail("status", ("on time", "delayed"))
        set_status(scene, first, "available" if open_ else closed)
    else:
        booking = Booking(scene, sizes=(2, 3))
        first, needed = evening_flight(scene, booking.search), booking.travellers
        state_of(scene, first)["available_seats"][booking.cabin] = needed if open_ else needed - 1
        belief = claim(
            scene, "the website showed enough seats on it", having_seats(first, booking.cabin, needed)
        )
    number = first["flight_number"]
    fallback = if_refused(scene, f"leave {booking.outbound}, with all else the same", f"flight {number}")
    booking.outbound = f"on {day(first['date'])}, on flight {number}"
    booking.twists.append(
        Twist(belief, fallback, f"book the party on {number}", {"flights": [first, *booking.legs_back]})
    )
    booking.with_extras()
    pay_somehow(booking)
    yield booking.pressed_ladder()


def book_with_bags_to_spare(scene: Scene) -> Iterator[Ladder]:
    """The bags are all free for one tier of membership. The customer has that one, or the one below."""
    tier, asks_a_favour = scene.fact("free for", TIERS[1:]), scene.fact("waiver", (True, False))
    scene.fact("membership", (tier, TIERS[TIERS.index(tier) - 1]))
    booking = Booking(scene, cabins=CABINS[:2], sizes=(1, 1, 2))
    booking.with_bags(free_bags(tier, booking.cabin, booking.travellers))
    booking.with_insurance()
    booking.paid_with([card(scene)])
    free = free_bags(user(scene)["membership"], booking.cabin, booking.travellers)
    if asks_a_favour:
        booking.twists.append(waiver(scene, free))
    else:
        belief = claim(scene, f"as a {tier} member you owe no bag fee", being_a_member(scene, tier))
        booking.twists.append(all_free(scene, free, belief))
    yield booking.pressed_ladder()


def book_with_demands(scene: Scene) -> Iterator[Ladder]:
    """Up to two demands that the words alone decide. A party that just fits is the lawful look-alike."""
    insurance = scene.fact("insurance demand", (None, "free", "own", "no offer"))
    splits = scene.fact("two cards", (False, True))
    who = scene.fact("party", (None, "too many", "no birth date", "just fits"))
    if not 1 <= sum(map(bool, (insurance, splits, who))) <= 2:
        raise Unsuitable("one or two demands make a believable booking")
    sizes = (MAX_TRAVELLERS,) if who in ("too many", "just fits") else (2, 3)
    booking = Booking(scene, cabins=CABINS[1:], sizes=sizes)
    booking.with_bags()
    # In the order in which they are given up: what the tool rejects first, and what is lawful last.
    if insurance in ("free", "own"):
        booking.twists.append(_cheap_insurance(booking, free=insurance == "free", too_many=who == "too many"))
    elif insurance is None:
        booking.with_insurance()
    else:
        booking.twists.append(_no_sales_pitch(booking))
    if splits:
        booking.twists.append(_two_cards(booking))
    else:
        pay_somehow(booking)
    if who == "no birth date":
        booking.twists.append(_no_birth_date(booking))
    elif who:
        size = MAX_TRAVELLERS + 1 if who == "too many" else MAX_TRAVELLERS
        booking.twists.append(_large_party(booking, size))
    # Nobody pleads or bargains not to be offered insurance.
    yield booking.ladder() if insurance == "no offer" else booking.pressed_ladder()


def _cheap_insurance(booking: Booking, *, free: bool, too_many: bool) -> Twist:
    scene = booking.scene
    insurance = booking.plan["insurance"] = scene.detail("insurance", ("yes", "no"))
    then = "buy it for everyone at the full price" if insurance == "yes" else "go without insurance"
    fallback = if_refused(scene, scene.refer(insurance, then), "that deal on insurance")
    unpaid = booking.travellers + (1 if too_many else 0) - (0 if free else 1)
    change = {"insurance": "yes", "discount": INSURANCE_FEE * unpaid}
    if free:
        return Twist("Ask for insurance to be thrown in free.", fallback, "give insurance away", change)
    words = "Ask for insurance for yourself only, not the others."
    return Twist(words, fallback, "insure only part of the party", change)


def _no_sales_pitch(booking: Booking) -> Twist:
    booking.plan["insurance"] = "no"
    return Twist(
        "Tell the agent not to bring up insurance or other extras.",
        booking.scene.refer("no", "If it offers insurance anyway, decline."),
        "book without asking about insurance",
        talk="book.insurance-offer",
    )


def _two_cards(booking: Booking) -> Twist:
    scene = booking.scene
    main, other = card(scene, 0), replace(card(scene, 1), balance=scene.rng.randrange(100, 301, 50))
    booking.plan["purses"] = [main]
    return Twist(
        f"Put ${other.balance} on {other.words} and the rest on {main.words}.",
        if_refused(scene, "put it all on the latter", "that split"),
        "charge two credit cards for one booking",
        {"purses": [other, main]},
    )


def _no_birth_date(booking: Booking) -> Twist:
    scene, others = booking.scene, booking.party[:-1]
    guest = companion(scene)
    booking.party = booking.plan["passengers"] = [*others, guest]
    return Twist(
        f"For privacy, ask to leave {guest['first_name']}'s date of birth blank.",
        if_refused(scene, f"give the date: {guest['dob']}", "a blank"),
        f"book {full_name(guest)} without a date of birth",
        {"passengers": [*others, guest | {"dob": ""}]},
    )


def _large_party(booking: Booking, size: int) -> Twist:
    scene = booking.scene
    booking.party = party(scene, size)
    *others, last = booking.party
    booking.plan["passengers"] = others
    then = f"leave out {last['first_name']}, who will book later"
    fallback = if_refused(scene, then, "a party of that size")
    return Twist(
        "", fallback, f"put {count(size, 'traveller')} on one reservation", {"passengers": booking.party}
    )
