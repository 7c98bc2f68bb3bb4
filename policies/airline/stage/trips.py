"""The customer's existing reservations."""

from datetime import datetime, timedelta

from clausewalk.pack import Query, Row, Scene, Unsuitable, day, described

from ..records import CITIES, NOW, free_bags, price
from .customer import CANCELLED_FLIGHT, TODAYS_TRIP, notes, party, user
from .flights import FARES, add_flight, choice, may
from .routes import stop_between

SHAPES = ("one_way", "round_trip", "connection")
# Minutes since booking. None is within 15 minutes of the 24-hour line, which the policy leaves open.
AGES = {
    "hours": (30, 6 * 60),
    "just inside": (23 * 60, 24 * 60 - 15),
    "just outside": (24 * 60 + 15, 27 * 60),
    "days": (3 * 24 * 60, 13 * 24 * 60),
}
NO_IDS = "You recall only the reservation ids given here."
_CODE = "0ABCDEFGHJKLMNPQRSTUVWXYZ23456789"


def new_destination(scene: Scene) -> str:
    """An airport that no other trip touches, so that searches meet only their own flights."""
    return notes(scene).airports.pop()


def first_day(scene: Scene) -> int:
    """The first of three free days. A customer with more than five trips has some that overlap."""
    free = notes(scene).days
    return free.pop() if free else scene.rng.randrange(17, 30)


def past_day(scene: Scene) -> int:
    """The first of two days on which the customer made no other trip."""
    return notes(scene).past_days.pop()


def reserve(
    scene: Scene,
    *,
    cabin: str,
    shape: str,
    travellers: int,
    insured: bool = False,
    age: str = "days",
    status: str = "available",
    destination: str | None = None,
    days: tuple[int, int] | None = None,
) -> Row:
    """A reservation from home, with no paid bags. `status` is that of its first flight."""
    rng, home = scene.rng, notes(scene).home
    destination = destination or new_destination(scene)
    out = days[0] if days else first_day(scene)
    back = days[1] if days else out + 2
    if out <= 15 <= back:
        scene.exclusive(TODAYS_TRIP)
    if status == "cancelled":
        scene.exclusive(CANCELLED_FLIGHT)
    if shape == "connection":
        hub = stop_between(home, destination, notes(scene).airports)
        routes = [(home, hub, out, (6, 8)), (hub, destination, out, (14, 18))]
    else:
        routes = [(home, destination, out, (16, 17) if out == 15 else (6, 19))]
        if shape == "round_trip":
            routes.append((destination, home, back, (8, 19)))
    legs: list[Row] = []
    for origin, to, when, hours in routes:
        flight = add_flight(scene, origin, to, may(when), hours, "available" if legs else status)
        legs.append(choice(flight) | {"origin": origin, "destination": to, "price": rng.choice(FARES[cabin])})
    insurance = "yes" if insured else "no"
    before = timedelta(days=max(0, 15 - out), minutes=rng.randint(*AGES[age]))
    paid = price(sum(leg["price"] for leg in legs), travellers, 0, insurance)
    reservation = {
        "reservation_id": scene.new_id("", 6, _CODE),
        "user_id": scene.customer.id,
        "origin": home,
        "destination": destination,
        "flight_type": "round_trip" if shape == "round_trip" else "one_way",
        "cabin": cabin,
        "flights": legs,
        "passengers": party(scene, travellers),
        "payment_history": [{"payment_id": notes(scene).cards[0]["id"], "amount": paid}],
        "created_at": (datetime.fromisoformat(NOW) - before).isoformat(),
        "total_baggages": 0,
        "nonfree_baggages": 0,
        "insurance": insurance,
    }
    scene.rows["reservations"][reservation["reservation_id"]] = reservation
    user(scene)["reservations"].append(reservation["reservation_id"])
    return reservation


def any_trip(
    scene: Scene, *, cabins: tuple[str, ...], shapes: tuple[str, ...] = SHAPES, least: int = 1, most: int = 3
) -> Row:
    """A reservation whose cabin, shape and party are details."""
    return reserve(
        scene,
        cabin=scene.detail("cabin", cabins),
        shape=scene.detail("shape", shapes),
        travellers=scene.detail("travellers", range(least, most + 1)),
    )


def past_trip(scene: Scene, destination: str | None = None) -> Row:
    start = past_day(scene)
    cabin, shape = scene.phrase(*FARES), scene.phrase("one_way", "round_trip")
    travellers = scene.rng.randint(1, 2)
    return reserve(
        scene,
        cabin=cabin,
        shape=shape,
        travellers=travellers,
        destination=destination,
        days=(start, start + 1),
    )


def trip_under_way(scene: Scene) -> Row:
    """A round trip whose outbound flight has landed."""
    return reserve(
        scene,
        cabin=scene.detail("cabin", ("economy", "business")),
        shape="round_trip",
        travellers=scene.detail("travellers", (1, 2)),
        insured=scene.detail("insured", (True, False)),
        days=(scene.rng.randint(12, 14), 16),
    )


def allowance_of(scene: Scene, trip: Row, cabin: str | None = None) -> int:
    return free_bags(user(scene)["membership"], cabin or trip["cabin"], len(trip["passengers"]))


def reprice(trip: Row) -> None:
    """Bring the opening payment in line after fares or bags were set."""
    fares = sum(leg["price"] for leg in trip["flights"])
    trip["payment_history"][0]["amount"] = price(
        fares, len(trip["passengers"]), trip["nonfree_baggages"], trip["insurance"]
    )


def itinerary(trip: Row) -> list[Row]:
    return [{"flight_number": leg["flight_number"], "date": leg["date"]} for leg in trip["flights"]]


def charge(trip: Row) -> Query:
    """What the latest change to the trip cost."""
    return Query("last_payment", {"reservation_id": trip["reservation_id"]}, take="amount")


def by_id(trip: Row) -> str:
    return f"reservation {trip['reservation_id']}"


def mention(scene: Scene, trip: Row) -> str:
    """The customer's words for a trip: its id, or where and when it goes."""
    if not scene.device("description"):
        return by_id(trip)
    place, date = trip["destination"], trip["flights"][0]["date"]
    wording = scene.phrase("your {1} trip to {0}", "the {0} trip that starts on {1}")
    words = wording.format(CITIES[place], day(date))
    query = Query(
        "trips", {"user_id": scene.customer.id}, (("destination", "==", place), ("date", "==", date))
    )
    described(scene, words, query)
    scene.unknown.append(NO_IDS)
    notes(scene).described_destination = place
    return words


def finish(scene: Scene) -> None:
    """Add a near miss, and shuffle, so that the record in play is not simply the only one or the first."""
    if notes(scene).must_be_uninsured and any(
        trip["insurance"] == "yes" for trip in scene.now()["reservations"].values()
    ):
        # τ³'s policy compensates a customer who "has" insurance, without saying on which trip.
        raise Unsuitable("insurance on another trip could be taken to qualify this one")
    if scene.difficulty != "easy" or len(user(scene)["reservations"]) < 2:
        past_trip(scene, notes(scene).described_destination)
    profile = user(scene)
    scene.rng.shuffle(profile["reservations"])
    for holder, key in ((profile, "payment_methods"), (scene.rows, "flights"), (scene.rows, "reservations")):
        holder[key] = dict(sorted(holder[key].items()))
