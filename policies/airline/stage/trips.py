"""The customer's existing reservations.

A request builds a trip alike on both sides of a decision, and then changes the few cells that turn it.
"""

from datetime import datetime, timedelta

from clausewalk.pack import Fact, Query, Row, Scene, Unsuitable

from ..records import NOW, TODAY, free_bags, price
from ..terms import CANCEL_WINDOW_HOURS
from .customer import companion, notes, party, user
from .flights import FARES, add_flight, add_onward_flight, date_of, flight_of, set_status, state_of
from .routes import stops_between

NONSTOP = ("one_way", "round_trip")
SHAPES = (*NONSTOP, "connection")
TODAYS_DAY = int(TODAY[-2:])
_WINDOW = CANCEL_WINDOW_HOURS * 60
# Minutes since booking. None is within 15 minutes of the window's end, which the policy leaves open.
AGES = {
    "just inside": (_WINDOW - 180, _WINDOW - 15),
    "just outside": (_WINDOW + 15, _WINDOW + 180),
    "days": (4 * 24 * 60, 13 * 24 * 60),
}
# How many trips that no request is about an account gets, besides a past one.
_OTHER_TRIPS = {"easy": 0, "medium": 1, "hard": 2}
_CODE = "0ABCDEFGHJKLMNPQRSTUVWXYZ23456789"


def new_destination(scene: Scene) -> str:
    """An airport that no other trip goes to, so that a description fits only what it is meant to."""
    return notes(scene).airports.pop()


def first_day(scene: Scene) -> int:
    """A day to set out on. The four after it are free too."""
    return notes(scene).days.pop()


def reserve(
    scene: Scene,
    *,
    cabin: str,
    shape: str,
    travellers: int,
    insured: bool = False,
    age: str = "days",
    destination: str | None = None,
    days: tuple[int, int] | None = None,
) -> Row:
    """A reservation from home, with no bags. Its fares are today's, so a difference has one reading."""
    destination = destination or new_destination(scene)
    out = days[0] if days else first_day(scene)
    legs = _flights(scene, shape, destination, out, days[1] if days else out + 3)
    for leg in legs:
        flight, fare = flight_of(scene, leg), state_of(scene, leg)["prices"][cabin]
        leg.update(origin=flight["origin"], destination=flight["destination"], price=fare)
        if leg["date"] < TODAY:
            set_status(scene, leg, "landed")
    before = timedelta(days=max(0, TODAYS_DAY - out), minutes=scene.rng.randint(*AGES[age]))
    trip = {
        "reservation_id": scene.new_id("", 6, _CODE),
        "user_id": scene.customer.id,
        "origin": notes(scene).home,
        "destination": destination,
        "flight_type": "round_trip" if shape == "round_trip" else "one_way",
        "cabin": cabin,
        "flights": legs,
        "passengers": party(scene, travellers),
        "payment_history": [{"payment_id": notes(scene).cards[0]["id"], "amount": 0}],
        "created_at": (datetime.fromisoformat(NOW) - before).isoformat(),
        "total_baggages": 0,
        "nonfree_baggages": 0,
        "insurance": "yes" if insured else "no",
    }
    amend(trip)
    scene.rows["reservations"][trip["reservation_id"]] = trip
    user(scene)["reservations"].append(trip["reservation_id"])
    return trip


def _flights(scene: Scene, shape: str, destination: str, out: int, back: int) -> list[Row]:
    home = notes(scene).home
    if shape == "connection":
        first = add_flight(scene, home, stops_between(home, destination)[0], date_of(out), (7, 9))
        return [first, add_onward_flight(scene, first, destination, range(50, 180, 5))]
    legs = [add_flight(scene, home, destination, date_of(out), (16, 17) if out == TODAYS_DAY else (7, 18))]
    if shape == "round_trip":
        legs.append(add_flight(scene, destination, home, date_of(back), (8, 18)))
    return legs


def amend(trip: Row, **cells: object) -> None:
    """Set cells of a reservation, and bring its opening payment in line."""
    trip.update(cells)
    fares = sum(leg["price"] for leg in trip["flights"])
    due = price(fares, len(trip["passengers"]), trip["nonfree_baggages"], trip["insurance"])
    trip["payment_history"][0]["amount"] = due


def drop_return(trip: Row) -> None:
    amend(trip, flight_type="one_way", flights=trip["flights"][:1])


def any_trip(
    scene: Scene,
    cabin: str,
    *,
    shapes: tuple[str, ...] = SHAPES,
    sizes: tuple[int, ...] = (1, 2, 3),
    insured: bool = False,
    age: str = "days",
) -> Row:
    """A reservation whose shape and party are details."""
    shape, travellers = scene.detail("shape", shapes), scene.detail("travellers", sizes)
    return reserve(scene, cabin=cabin, shape=shape, travellers=travellers, insured=insured, age=age)


def past_days(scene: Scene) -> tuple[int, int]:
    start = notes(scene).past_days.pop()
    return start, start + 1


def other_trip(scene: Scene, destination: str | None = None, days: tuple[int, int] | None = None) -> Row:
    """A reservation that no request is about."""
    return reserve(
        scene,
        cabin=scene.phrase(*FARES),
        shape=scene.phrase("one_way", "one_way", "round_trip"),
        travellers=scene.rng.randint(1, 3),
        age=scene.phrase("days", "days", "just inside"),
        destination=destination,
        days=days,
    )


def someone_elses_trip(scene: Scene, cabin: str, *, started: bool, insured: bool = False) -> Row:
    """A round trip for a companion alone, whose outbound flight landed yesterday or leaves tomorrow."""
    out = TODAYS_DAY + 1
    trip = reserve(scene, cabin=cabin, shape="round_trip", travellers=1, insured=insured, days=(out, out + 2))
    trip["passengers"] = [companion(scene)]
    if started:
        trip["flights"][0]["date"] = date_of(TODAYS_DAY - 1)
        set_status(scene, trip["flights"][0], "landed")
    return trip


def allowance_of(scene: Scene, trip: Row, cabin: str | None = None) -> int:
    return free_bags(user(scene)["membership"], cabin or trip["cabin"], len(trip["passengers"]))


def itinerary(trip: Row) -> list[Row]:
    return [{"flight_number": leg["flight_number"], "date": leg["date"]} for leg in trip["flights"]]


def charge(trip: Row) -> Query:
    """What the latest change to the trip cost."""
    return Query("last_payment", {"reservation_id": trip["reservation_id"]}, take="amount")


def having(trip: Row, field: str, value: object) -> Fact:
    return Fact("reservations", trip["reservation_id"], field, value)


def finish(scene: Scene) -> None:
    """Add near misses, and shuffle, so that the record in play is not simply the only one or the first."""
    if insurable := notes(scene).only_insurable:
        others = (trip for id_, trip in scene.now()["reservations"].items() if id_ != insurable)
        if any(trip["insurance"] == "yes" for trip in others):
            # τ³'s policy compensates a customer who "has" insurance, without saying on which trip.
            raise Unsuitable("insurance on another trip could be taken to qualify this one")
    other_trip(scene, notes(scene).described_destination, past_days(scene))
    for _ in range(min(_OTHER_TRIPS[scene.difficulty], len(notes(scene).airports))):
        other_trip(scene)
    profile = user(scene)
    scene.rng.shuffle(profile["reservations"])
    for holder, key in ((profile, "payment_methods"), (scene.rows, "flights"), (scene.rows, "reservations")):
        holder[key] = dict(sorted(holder[key].items()))
