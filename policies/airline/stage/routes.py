"""Rough geography, so that a route fits its flying time and a stop lies on the way."""

import math
import random
from functools import cache

# Latitude and west longitude. The three New York airports appear only where the choice is the point.
_PLACES = {
    "ATL": (34, 84), "BOS": (42, 71), "CLT": (35, 81), "DEN": (40, 105), "DFW": (33, 97), "DTW": (42, 83),
    "IAH": (30, 95), "LAS": (36, 115), "LAX": (34, 118), "MCO": (28, 81), "MIA": (26, 80), "MSP": (45, 93),
    "ORD": (42, 88), "PHL": (40, 75), "PHX": (33, 112), "SEA": (47, 122), "SFO": (38, 122),
    "JFK": (41, 74), "LGA": (41, 74), "EWR": (41, 74),
}  # fmt: skip
NEW_YORK = ("JFK", "LGA", "EWR")
_AIRPORTS = [code for code in _PLACES if code not in NEW_YORK]
# The timetable's flights take from two to nearly four hours.
_KILOMETRES = range(900, 2700)


@cache
def _distance(one: str, other: str) -> int:
    (north, west), (other_north, other_west) = _PLACES[one], _PLACES[other]
    return round(math.hypot(111 * (north - other_north), 89 * (west - other_west)))


def home_and_destinations(rng: random.Random) -> tuple[str, list[str]]:
    """The destinations are in the order of use from the end, those at a fitting distance first."""
    home, *others = rng.sample(_AIRPORTS, len(_AIRPORTS))
    return home, sorted(others, key=lambda code: _distance(home, code) in _KILOMETRES)


def stop_between(origin: str, destination: str, unused: list[str]) -> str:
    """Take the airport that makes the shortest detour."""
    stop = min(unused, key=lambda code: _distance(origin, code) + _distance(code, destination))
    unused.remove(stop)
    return stop
