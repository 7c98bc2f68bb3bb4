"""The timetable, and the customer's ways of picking a flight from it."""

from dataclasses import replace
from functools import cache

from clausewalk.pack import Query, Row, Scene, described, optimum, superlative

from ..records import CITIES, TODAY
from ..views import minutes

# The bands lie over $100 apart, so a cabin change has a known sign and a figure of three digits.
FARES = {"basic_economy": range(55, 96), "economy": range(200, 291), "business": range(450, 891)}
CABIN_WORDS = {"basic_economy": "basic economy", "economy": "standard economy", "business": "business"}
# Departure hours of the flights on offer on a route: two before noon, two after.
_HOURS = ((6, 8), (9, 11), (13, 15), (16, 19))


def may(day: int) -> str:
    return f"2024-05-{day:02d}"


def airport(code: str) -> str:
    return f"{CITIES[code]} ({code})"


@cache
def _clock(time: int) -> str:
    return f"{time // 60:02d}:{time % 60:02d}:00"


def add_flight(
    scene: Scene, origin: str, destination: str, date: str, hours: tuple[int, int], status: str = "available"
) -> Row:
    """A flight on one date. One in the past has landed, unless it was cancelled."""
    rng = scene.rng
    leaves = rng.randrange(hours[0] * 60, hours[1] * 60 + 55, 5)
    lands = leaves + rng.randrange(110, 220, 5)
    state: Row = {"status": "landed" if date < TODAY and status == "available" else status}
    if state["status"] == "available":
        state["available_seats"] = {cabin: 7 + int(13 * rng.random()) for cabin in FARES}
        state["prices"] = {cabin: rng.choice(band) for cabin, band in FARES.items()}
    elif state["status"] != "cancelled":
        kind = "actual" if state["status"] == "landed" else "estimated"
        late = rng.randrange(70, 110, 5) if status == "delayed" else 0
        state[f"{kind}_departure_time_est"] = f"{date}T{_clock(leaves + late)}"
        state[f"{kind}_arrival_time_est"] = f"{date}T{_clock(lands + late)}"
    flight = {
        "flight_number": scene.new_id("HAT", 4),
        "origin": origin,
        "destination": destination,
        "scheduled_departure_time_est": _clock(leaves),
        "scheduled_arrival_time_est": _clock(lands),
        "dates": {date: state},
    }
    scene.rows["flights"][flight["flight_number"]] = flight
    return flight


def choice(flight: Row) -> Row:
    return {"flight_number": flight["flight_number"], "date": next(iter(flight["dates"]))}


def state_of(scene: Scene, leg: Row) -> Row:
    state: Row = scene.rows["flights"][leg["flight_number"]]["dates"][leg["date"]]
    return state


def dearest_flight(scene: Scene, origin: str, destination: str, date: str, cabin: str) -> Row:
    """One more flight that day, which leaves last, takes longest and costs most, so no ranking changes."""
    flight = add_flight(scene, origin, destination, date, (20, 20))
    flight.update(scheduled_departure_time_est="20:05:00", scheduled_arrival_time_est="23:55:00")
    flight["dates"][date]["prices"][cabin] = FARES[cabin][-1] + scene.rng.randint(2, 9)
    return choice(flight)


def pick_flight(scene: Scene, origin: str, destination: str, date: str, cabin: str) -> tuple[Row, str]:
    """Put several nonstops on offer. Returns the one that the customer wants, and their words for it."""
    search = Query("nonstops", {"origin": origin, "destination": destination, "date": date, "cabin": cabin})
    if scene.device("optimum"):
        words, query = _ranking(scene, search)
        return {"flight_number": optimum(scene, words, query), "date": date}, words
    offered = [add_flight(scene, origin, destination, date, hours) for hours in scene.rng.sample(_HOURS, 2)]
    flight = scene.rng.choice(offered)
    if not scene.device("description"):
        return choice(flight), f"flight {flight['flight_number']}"
    leaves = flight["scheduled_departure_time_est"]
    words = f"the {int(leaves[:2]) % 12 or 12}:{leaves[3:5]} {'am' if leaves < '12' else 'pm'} departure"
    described(scene, words, replace(search, where=(("leaves", "==", leaves),)))
    return choice(flight), words


def _ranking(scene: Scene, search: Query) -> tuple[str, Query]:
    """Four flights with no two fares or lengths alike, and a way to rank them."""
    origin, destination, date, cabin = search.arguments.values()
    offered = [add_flight(scene, origin, destination, date, hours) for hours in scene.rng.sample(_HOURS, 4)]
    fares, lengths = scene.rng.sample(FARES[cabin], 4), scene.rng.sample(range(110, 220, 5), 4)
    kind = scene.detail("ranking", ("cheapest", "second-cheapest", "morning", "afternoon", "shortest"))
    if kind in ("morning", "afternoon"):
        # The two cheapest fall outside the wanted half of the day, so that the constraint decides.
        offered.sort(
            key=lambda flight: (flight["scheduled_departure_time_est"] < "12") == (kind == "morning")
        )
        fares.sort()
    for flight, fare, length in zip(offered, fares, lengths, strict=True):
        flight["dates"][date]["prices"][cabin] = fare
        flight["scheduled_arrival_time_est"] = _clock(
            minutes(flight["scheduled_departure_time_est"]) + length
        )
    fare_words = f"nonstop in {CABIN_WORDS[cabin]}"
    if kind == "shortest":
        return "the nonstop with the shortest flying time", replace(search, by="minutes")
    if kind in ("morning", "afternoon"):
        words = f"the cheapest {fare_words} that leaves {'before' if kind == 'morning' else 'after'} noon"
        by_price = replace(search, by="price")
        return words, replace(by_price, where=(("leaves", "<" if kind == "morning" else ">", "12:00:00"),))
    rank = 1 if kind == "cheapest" else 2
    return f"the {superlative('cheapest', rank)} {fare_words}", replace(search, by="price", rank=rank)
