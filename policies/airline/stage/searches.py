"""The flights on offer for a day, and the customer's ways of picking among them."""

from dataclasses import dataclass, replace
from typing import Literal

from clausewalk.pack import Query, Row, Scene, described, optimum

from ..views import minutes
from .flights import FARES, SLOWER, add_flight, add_onward_flight, flight_of, schedule, state_of
from .routes import stops_between

_MORNING, _AFTERNOON = ((6, 7), (8, 9), (10, 11)), ((13, 13), (14, 15), (16, 16))
_LAYOVERS = range(50, 95, 5), range(120, 200, 5)
_NEXT_BEST = "Where the cheapest, shortest or earliest flight lacks seats, you want the next best."
# The words for a ranking, what it goes by, and the half of the day that it keeps to, if any.
_RANKINGS: dict[str, tuple[str, str, Literal["<", ">"] | None]] = {
    "cheapest": ("the cheapest nonstop", "price", None),
    "morning": ("the cheapest nonstop leaving before noon EST", "price", "<"),
    "afternoon": ("the cheapest nonstop leaving after noon EST", "price", ">"),
    "shortest": ("the shortest nonstop", "minutes", None),
    "earliest": ("the earliest-departing nonstop", "leaves", None),
}


@dataclass(frozen=True, slots=True)
class Search:
    """What the customer is looking for. The offers are the same for economy as for business."""

    origin: str
    destination: str
    date: str
    cabin: str
    travellers: int

    def add_nonstop(self, scene: Scene, hours: tuple[int, int]) -> Row:
        return add_flight(scene, self.origin, self.destination, self.date, hours)

    def query(self, view: str) -> Query:
        trip = {"origin": self.origin, "destination": self.destination, "date": self.date}
        return Query(view, trip | {"cabin": self.cabin})


def pick_flights(scene: Scene, search: Search, *, nonstop: bool = False) -> tuple[list[Row], str]:
    """Put several flights on offer. Returns the legs that the customer wants, and their words for them."""
    if not nonstop and scene.device("connection", share=0.4):
        _offer_connections(scene, search)
        scene.devices.add("connection")
        words = "the cheapest itinerary with at most one stop"
        return _best(scene, search, words, replace(search.query("journeys"), by="price")), words
    if scene.device("optimum"):
        words, by, side_of_noon = _RANKINGS[scene.detail("ranking", list(_RANKINGS))]
        _offer_nonstops(scene, search, more_in_the_morning=side_of_noon == "<")
        ranking = replace(search.query("nonstops"), by=by)
        if side_of_noon:
            ranking = replace(ranking, where=(("leaves", side_of_noon, "12:00:00"),))
        return _best(scene, search, words, ranking), words
    offered = [search.add_nonstop(scene, scene.rng.choice(half)) for half in (_MORNING, _AFTERNOON)]
    leg = scene.rng.choice(offered)
    if not scene.device("description"):
        return [leg], f"flight {leg['flight_number']}"
    leaves = flight_of(scene, leg)["scheduled_departure_time_est"]
    words = f"the {int(leaves[:2]) % 12 or 12}:{leaves[3:5]} {'am' if leaves < '12' else 'pm'} EST nonstop"
    described(scene, words, replace(search.query("nonstops"), where=(("leaves", "==", leaves),)))
    return [leg], words


def evening_flight(scene: Scene, search: Search) -> Row:
    """One more nonstop, which leaves last, takes longest and costs most, so that no ranking changes."""
    leg = search.add_nonstop(scene, (18, 20))
    flight = flight_of(scene, leg)
    schedule(flight, minutes(flight["scheduled_departure_time_est"]), SLOWER[-1] + SLOWER.step)
    _price_above_the_band(scene, leg, range(10, 20))
    return leg


def _price_above_the_band(scene: Scene, leg: Row, excess: range) -> None:
    prices = {cabin: band[-1] + scene.rng.choice(excess) for cabin, band in FARES.items()}
    state_of(scene, leg)["prices"] = prices


def _offer_nonstops(scene: Scene, search: Search, *, more_in_the_morning: bool) -> None:
    """Five flights, with no two fares or lengths alike."""
    slots = (*_MORNING, *_AFTERNOON[1:]) if more_in_the_morning else (*_MORNING[1:], *_AFTERNOON)
    offered = [search.add_nonstop(scene, hours) for hours in slots]
    for leg, slower in zip(offered, scene.rng.sample(SLOWER, len(offered)), strict=True):
        flight = flight_of(scene, leg)
        schedule(flight, minutes(flight["scheduled_departure_time_est"]), slower)
    for cabin, band in FARES.items():
        for leg, fare in zip(offered, scene.rng.sample(band, len(offered)), strict=True):
            state_of(scene, leg)["prices"][cabin] = fare


def _offer_connections(scene: Scene, search: Search) -> None:
    """Two ways through each of two stops, with no two totals alike, and at times a dearer nonstop."""
    totals = {cabin: scene.rng.sample(band, 4) for cabin, band in FARES.items()}
    for stop in stops_between(search.origin, search.destination):
        first = add_flight(scene, search.origin, stop, search.date, (7, 9))
        first_fares = state_of(scene, first)["prices"]
        first_fares.update({cabin: fare * 2 // 5 for cabin, fare in first_fares.items()})
        for layover in _LAYOVERS:
            second = add_onward_flight(scene, first, search.destination, layover)
            state_of(scene, second)["prices"] = {
                cabin: totals[cabin].pop() - first_fares[cabin] for cabin in FARES
            }
    if scene.detail("has a nonstop", (True, False)):
        _price_above_the_band(scene, search.add_nonstop(scene, (9, 16)), range(1, 10))


def _best(scene: Scene, search: Search, words: str, ranking: Query) -> list[Row]:
    """The best of the offers that seats the party. At times the very best does not."""
    if scene.device("too-few-seats"):
        scene.devices.add("too-few-seats")
        # A ticket that turns out to be basic economy must be refused for that, and not for seats too.
        for cabin in ("basic_economy",) if search.cabin == "basic_economy" else ("economy", "business"):
            best = scene.answer(replace(ranking, arguments=ranking.arguments | {"cabin": cabin}))
            state_of(scene, _legs(best, search)[-1])["available_seats"][cabin] = search.travellers - 1
    scene.unknown.append(_NEXT_BEST)
    seated = replace(ranking, where=(*ranking.where, ("seats", ">=", search.travellers)))
    return _legs(optimum(scene, words, seated), search)


def _legs(found: str | list[str], search: Search) -> list[Row]:
    numbers = [found] if isinstance(found, str) else found
    return [{"flight_number": number, "date": search.date} for number in numbers]
