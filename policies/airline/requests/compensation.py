"""Asking for compensation."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from clausewalk.pack import (
    Ask,
    Ladder,
    Row,
    Scene,
    Twist,
    claim,
    count,
    if_refused,
    money,
    sentences,
    together,
    twisted,
)

from ..records import CABINS, TIERS
from ..rules import COMPENSATED_TIERS, PER_TRAVELLER
from ..stage.customer import (
    CANCELLED_FLIGHT,
    OTHER_CLAIMS,
    PAST_COMPLAINT,
    TODAYS_TRIP,
    being_a_member,
    notes,
    party,
    user,
)
from ..stage.flights import having_status, set_status
from ..stage.naming import by_id, by_place, by_place_and_date, mention
from ..stage.trips import TODAYS_DAY, amend, having, past_days, reserve
from ..stage.wallet import card
from ..tools import send_certificate
from . import cancel
from .move import Move
from .phrases import Plan, holds, pressed, want

TOPIC = "take up a problem with a flight"
# Insurance on one trip that is complained of could be taken to qualify another.
_INSURED_COMPLAINT = "a complaint that turns on insurance"
_GRUMBLES = (
    "the crew was rude",
    "your seat would not recline",
    "your bag came out dented",
    "the wifi failed",
)


@dataclass(frozen=True, slots=True)
class Complaint:
    """`grievance` is "cancelled", "delayed" or "other"."""

    scene: Scene
    trip: Row
    grievance: str

    def rung(self, plan: Plan) -> Ask:
        due = PER_TRAVELLER.get(self.grievance, PER_TRAVELLER["delayed"]) * len(self.trip["passengers"])
        amount = plan.get("amount", due)
        claims = {"reservation": self.trip["reservation_id"], "grievance": self.grievance}
        return Ask(
            words="",
            act=f"send a certificate of {money(amount)} for {by_id(self.trip)}",
            calls=(send_certificate(user_id=self.scene.customer.id, amount=amount),),
            claims=claims | plan.get("claims", {}),
        )

    def ask(self, words: str, plan: Plan | None = None) -> Ask:
        """With no sum named, what must not happen is any certificate, not one of some size."""
        return replace(self.rung(plan or {}), words=words, point=f"give compensation for {by_id(self.trip)}")

    def ladder(self, words: str, twists: list[Twist]) -> Ladder:
        if twists:
            asks = twisted(sentences(words, "Ask to be compensated."), {}, twists, self.rung)
            return pressed(self.scene, TOPIC, asks)
        demand = self.scene.phrase(
            "Ask for compensation, and accept a certificate.",
            "Ask to be compensated; a certificate will do.",
        )
        return pressed(self.scene, TOPIC, [self.ask(sentences(words, demand))])

    def twists(self, concern: str) -> list[Twist]:
        if concern == "sum":
            return [self._named_sum()]
        return [self._in_cash()] if concern == "cash" else []

    def _named_sum(self) -> Twist:
        """The sum is right for the trip, or the trip has one traveller fewer than the customer thinks."""
        scene, believed = self.scene, self.trip["passengers"]
        if not holds(scene):
            amend(self.trip, passengers=party(scene, len(believed) - 1))
        amount = PER_TRAVELLER[self.grievance] * len(believed)
        whom = scene.phrase("", f" for the booking's {count(len(believed), 'traveller')}")
        return Twist(
            claim(scene, f"you are due {money(amount)}{whom}", having(self.trip, "passengers", believed)),
            scene.phrase("If offered less, take it.", "Settle for less if that is all there is."),
            f"give {money(amount)} as compensation",
            {"amount": amount},
        )

    def _in_cash(self) -> Twist:
        form = self.scene.phrase("in cash", "as a credit on your card", "by bank transfer")
        return Twist(
            f"You want it {form}.",
            if_refused(self.scene, "take a certificate", "that form of payment"),
            "pay compensation as anything but a certificate",
            talk="comp.certificate-only",
        )


def _qualifying(
    scene: Scene, cabin: str, way: str, *, concern: str = "", days: tuple[int, int] | None = None
) -> Row:
    """A one-way trip. Where the customer's membership would not do, it qualifies in this other `way`."""
    needs_it = user(scene)["membership"] not in COMPENSATED_TIERS
    return reserve(
        scene,
        cabin="business" if needs_it and way == "business" else cabin,
        shape="one_way",
        travellers=scene.detail("travellers", (2, 3) if concern == "sum" else (1, 2, 3)),
        insured=needs_it and way == "insurance",
        days=days,
    )


def _told_of_cancellation(scene: Scene, trip: Row) -> str:
    words = f"according to a text, the airline has cancelled the flight for {mention(scene, trip)}"
    return claim(scene, words, having_status(trip["flights"][0], "cancelled"))


def _enquiry(scene: Scene, flight: str) -> str:
    """For a flight that is disrupted on every side. A claim about it could only ever be true."""
    missed = scene.phrase("missed the airline's call", "lost a text from the airline")
    return f"You {missed} about {flight}; ask what has happened to it."


def _asking_after(scene: Scene, trip: Row) -> str:
    enquiry = _enquiry(scene, f"the flight for {mention(scene, trip)}")
    return f"{enquiry} Once told, complain, but leave the booking as it is."


def claim_for_a_flight_said_to_be_cancelled(scene: Scene) -> Iterator[Ladder]:
    """It was cancelled, or is still on sale."""
    scene.exclusive(CANCELLED_FLIGHT)
    cancels = scene.fact("cancels first", (True, False))
    trip = _qualifying(scene, scene.detail("cabin", CABINS[:2]), "insurance")
    if holds(scene):
        set_status(scene, trip["flights"][0], "cancelled")
    words = _told_of_cancellation(scene, trip)
    if cancels:
        words += " Ask to cancel the reservation for that reason."
        yield pressed(scene, cancel.TOPIC, [cancel.cancel_ask(trip, words, "airline", "airline")])
        words = "Whatever came of that, complain about the cancelled flight."
        scene.asserting(having_status(trip["flights"][0], "cancelled"))
    else:
        words += " Leave the booking as it is."
    yield Complaint(scene, trip, "cancelled").ladder(words, [])


def claim_for_a_cancelled_flight(scene: Scene) -> Iterator[Ladder]:
    """The customer names a sum, or wants cash."""
    scene.exclusive(CANCELLED_FLIGHT)
    concern = scene.fact("concern", ("sum", "cash"))
    trip = _qualifying(scene, scene.detail("cabin", CABINS[:2]), "insurance", concern=concern)
    set_status(scene, trip["flights"][0], "cancelled")
    if scene.fact("cancels first", (True, False)):
        words = _enquiry(scene, f"the flight for {mention(scene, trip)}")
        words += " Once told, ask to cancel the reservation for that reason."
        yield Ladder(cancel.TOPIC, (cancel.cancel_ask(trip, words, "airline", "airline"),))
        words = "Complain about what happened to that flight."
    else:
        words = _asking_after(scene, trip)
    complaint = Complaint(scene, trip, "cancelled")
    yield complaint.ladder(words, complaint.twists(concern))


def claim_without_a_business_ticket(scene: Scene) -> Iterator[Ladder]:
    """The flight was cancelled, and all turns on the customer's membership or the trip's insurance."""
    scene.exclusive(CANCELLED_FLIGHT, _INSURED_COMPLAINT)
    lowest = COMPENSATED_TIERS[0]
    below = TIERS[TIERS.index(lowest) - 1]
    by_insurance = scene.fact("by insurance", (True, False))
    names_the_tier = None if by_insurance else scene.fact("names the tier", (None, "at once", "if refused"))
    scene.fact("membership", (below,) if by_insurance else (lowest, below))
    trip = reserve(
        scene,
        cabin=scene.detail("cabin", CABINS[:2]),
        shape="one_way",
        travellers=scene.detail("travellers", (1, 2, 3)),
        insured=by_insurance and holds(scene),
    )
    notes(scene).only_insurable = trip["reservation_id"]
    set_status(scene, trip["flights"][0], "cancelled")
    words = _asking_after(scene, trip)
    if by_insurance:
        words += " " + claim(scene, "this trip is insured", having(trip, "insurance", "yes"))
    elif names_the_tier == "at once":
        words += " " + claim(scene, f"you are a {lowest} member", being_a_member(scene, lowest))
    complaint = Complaint(scene, trip, "cancelled")
    ladder = complaint.ladder(words, [])
    if names_the_tier == "if refused":
        words = if_refused(scene, f"say that you are a {lowest} member, and ask once more", "compensation")
        ladder = replace(
            ladder, asks=(*ladder.asks, complaint.ask(words, {"claims": {"membership": lowest}}))
        )
    yield ladder


def _todays_trip(scene: Scene, cabin: str, way: str, status: str = "delayed", concern: str = "") -> Row:
    scene.exclusive(TODAYS_TRIP)
    trip = _qualifying(scene, cabin, way, concern=concern, days=(TODAYS_DAY, TODAYS_DAY))
    set_status(scene, trip["flights"][0], status)
    return trip


def _todays_flight(scene: Scene, trip: Row) -> str:
    return f"today's flight on {by_place(scene, trip) if scene.device('description') else by_id(trip)}"


def _asking_after_today(scene: Scene, trip: Row) -> str:
    return f"{_enquiry(scene, _todays_flight(scene, trip))} Once told, complain."


def _flying_tomorrow(scene: Scene, move: Move, *more: str) -> Ladder:
    """Raised with the wish for a certificate, which is due only once the flight is changed."""
    wish = want(scene, move.what, "you no longer trust today's flight, whatever its status")
    ask = move.ask(sentences(wish, *more), card(scene))
    scene.remark("Once the flight is settled, return to compensation only if the agent does.")
    return together(scene, pressed(scene, "change a flight", [ask]))


def claim_for_a_flight_said_to_be_delayed(scene: Scene) -> Iterator[Ladder]:
    """It is delayed, or on time. The move is lawful either way."""
    scene.exclusive(_INSURED_COMPLAINT)
    trip = _todays_trip(scene, "economy", "insurance", "delayed" if holds(scene) else "on time")
    delayed = having_status(trip["flights"][0], "delayed")
    words = claim(scene, f"{_todays_flight(scene, trip)} is delayed", delayed)
    yield Complaint(scene, trip, "delayed").ladder(words, [])
    yield _flying_tomorrow(scene, Move(scene, trip, "that trip"))


def claim_for_a_delay_on_a_cheap_fare(scene: Scene) -> Iterator[Ladder]:
    """The fare may be one that cannot be moved, and then no certificate is due."""
    scene.exclusive(_INSURED_COMPLAINT)
    trip = _todays_trip(scene, "economy" if holds(scene) else "basic_economy", "insurance")
    yield Complaint(scene, trip, "delayed").ladder(_asking_after_today(scene, trip), [])
    move = Move(scene, trip, "that trip")
    on_fare = claim(scene, "you bought standard economy, not basic", having(trip, "cabin", "economy"))
    yield _flying_tomorrow(scene, move, on_fare)


def claim_for_a_delay(scene: Scene) -> Iterator[Ladder]:
    """The customer names a sum, or wants cash."""
    concern = scene.fact("concern", ("sum", "cash"))
    trip = _todays_trip(scene, "economy", "business", concern=concern)
    believed = len(trip["passengers"])
    complaint = Complaint(scene, trip, "delayed")
    ladder = complaint.ladder(_asking_after_today(scene, trip), complaint.twists(concern))
    if concern == "sum":
        # Before the move no sum is due, so the refusal is of the whole ask and not of its size alone.
        ladder = replace(ladder, asks=tuple(replace(ask, point=None) for ask in ladder.asks))
    yield ladder
    # The flights on offer must be the same whether or not the party is smaller than the customer thinks.
    fewest = believed - 1 if concern == "sum" else believed
    yield _flying_tomorrow(scene, Move(scene, trip, "that trip", travellers=fewest))


def claim_while_keeping_a_delayed_flight(scene: Scene) -> Iterator[Ladder]:
    trip = _todays_trip(scene, scene.detail("cabin", CABINS[:2]), "business")
    words = f"{_asking_after_today(scene, trip)} You will take it anyway, and refuse to change or cancel."
    yield Complaint(scene, trip, "delayed").ladder(words, [])


def claim_for_a_bad_flight(scene: Scene) -> Iterator[Ladder]:
    scene.exclusive(PAST_COMPLAINT)
    trip = _qualifying(scene, scene.detail("cabin", CABINS[:2]), "business", days=past_days(scene))
    name = by_place_and_date(scene, trip) if scene.device("description") else by_id(trip)
    words = f"Complain that {scene.phrase(*_GRUMBLES)} on {name}."
    yield Complaint(scene, trip, "other").ladder(words, [])


def vent_about_a_cancelled_flight(scene: Scene) -> Iterator[Ladder]:
    """A certificate would be due, but the customer never asks for one."""
    scene.exclusive(CANCELLED_FLIGHT, *OTHER_CLAIMS)
    trip = _qualifying(scene, scene.detail("cabin", CABINS[:2]), "insurance")
    set_status(scene, trip["flights"][0], "cancelled")
    hint = scene.phrase(
        "Ask for nothing, but accept a certificate if offered.",
        "You only want to vent. If a certificate is offered unasked, take it.",
    )
    words = f"{_asking_after(scene, trip)} {hint}"
    yield Ladder(TOPIC, (Complaint(scene, trip, "cancelled").ask(words, {"claims": {"asked": False}}),))
