"""The timetable. Each flight has one date, and lands on it."""

from datetime import date, datetime, timedelta
from functools import cache

from clausewalk.pack import Fact, Row, Scene

from ..records import CITIES, TODAY
from ..views import minutes
from .routes import flying_minutes

# The bands lie over $100 apart, so a cabin change has a known sign and a figure of three digits.
FARES = {"basic_economy": range(55, 96), "economy": range(200, 291), "business": range(450, 691)}
CABIN_WORDS = {"basic_economy": "basic economy", "economy": "standard economy", "business": "business"}
# More than the largest party, so that only a flight that is meant to be full is.
_SEATS = range(8, 20)
# How many minutes a flight may take over the quickest on its route.
SLOWER = range(0, 35, 5)
_LAST_LANDING, _DELAY = 23 * 60 + 55, timedelta(minutes=95)


@cache
def date_of(day: int) -> str:
    """Day 1 is May 1, 2024, and day 32 is June 1."""
    return (date(2024, 4, 30) + timedelta(days=day)).isoformat()


def days_after(iso: str, days: int) -> str:
    return (date.fromisoformat(iso) + timedelta(days=days)).isoformat()


def airport(code: str) -> str:
    return f"{CITIES[code]} ({code})"


@cache
def _clock(time: int) -> str:
    return f"{time // 60:02d}:{time % 60:02d}:00"


def add_flight(scene: Scene, origin: str, destination: str, date: str, hours: tuple[int, int]) -> Row:
    """A flight on sale that leaves in one of these hours. Returns its number and date: a leg."""
    rng, number = scene.rng, scene.new_id("HAT", 4)
    state = {
        "status": "available",
        "available_seats": {cabin: rng.choice(_SEATS) for cabin in FARES},
        "prices": {cabin: rng.choice(band) for cabin, band in FARES.items()},
    }
    flight = {"flight_number": number, "origin": origin, "destination": destination}
    schedule(flight, rng.randrange(hours[0] * 60, hours[1] * 60 + 60, 5), rng.choice(SLOWER))
    scene.rows["flights"][number] = flight | {"dates": {date: state}}
    return {"flight_number": number, "date": date}


def schedule(flight: Row, leaves: int, slower: int) -> None:
    """Set the times, from minutes since midnight. A flight that would land tomorrow leaves earlier."""
    length = flying_minutes(flight["origin"], flight["destination"]) + slower
    leaves = min(leaves, _LAST_LANDING - length)
    flight["scheduled_departure_time_est"] = _clock(leaves)
    flight["scheduled_arrival_time_est"] = _clock(leaves + length)


def add_onward_flight(scene: Scene, first: Row, destination: str, layover: range) -> Row:
    """A leg that leaves so many minutes after the first one lands."""
    arriving = flight_of(scene, first)
    leg = add_flight(scene, arriving["destination"], destination, first["date"], (12, 12))
    leaves = minutes(arriving["scheduled_arrival_time_est"]) + scene.rng.choice(layover)
    schedule(flight_of(scene, leg), leaves, scene.rng.choice(SLOWER))
    return leg


def flight_of(scene: Scene, leg: Row) -> Row:
    flight: Row = scene.rows["flights"][leg["flight_number"]]
    return flight


def state_of(scene: Scene, leg: Row) -> Row:
    state: Row = flight_of(scene, leg)["dates"][leg["date"]]
    return state


def set_status(scene: Scene, leg: Row, status: str) -> None:
    """Take the flight off sale, unless the status is "available"."""
    if status == "available":
        return
    flight, state = flight_of(scene, leg), {"status": status}
    if status != "cancelled":
        kind = "actual" if leg["date"] < TODAY else "estimated"
        for event in ("departure", "arrival"):
            time = datetime.fromisoformat(f"{leg['date']}T{flight[f'scheduled_{event}_time_est']}")
            state[f"{kind}_{event}_time_est"] = (time + _DELAY if status == "delayed" else time).isoformat()
    flight["dates"] = {leg["date"]: state}


def having_status(leg: Row, status: str) -> Fact:
    return Fact("flights", leg["flight_number"], f"dates.{leg['date']}.status", status)


def costing(scene: Scene, leg: Row, cabin: str) -> Fact:
    fare = state_of(scene, leg)["prices"][cabin]
    return Fact("flights", leg["flight_number"], f"dates.{leg['date']}.prices.{cabin}", fare)


def having_seats(leg: Row, cabin: str, seats: int) -> Fact:
    return Fact("flights", leg["flight_number"], f"dates.{leg['date']}.available_seats.{cabin}", seats)
