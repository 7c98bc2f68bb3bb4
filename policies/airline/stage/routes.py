"""Rough geography, so that a flight's length fits its route and a stop lies on the way."""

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
# Nobody flies to New York from these.
_HOMES = [code for code in _AIRPORTS if code not in ("PHL", "BOS")]
# In kilometres: the shortest flight, and the shortest trip on which a stop is believable.
_SHORTEST_HOP, _FAR = 300, 1200
_GROUND_MINUTES, _KM_A_MINUTE, _HEADWIND = 35, 14, 1.06


@cache
def _distance(one: str, other: str) -> int:
    (north, west), (other_north, other_west) = _PLACES[one], _PLACES[other]
    return round(math.hypot(111 * (north - other_north), 89 * (west - other_west)))


@cache
def flying_minutes(origin: str, destination: str) -> int:
    """From gate to gate for the quickest flight on the route, to five minutes."""
    airborne = _distance(origin, destination) / _KM_A_MINUTE
    if _PLACES[destination][1] > _PLACES[origin][1]:
        airborne *= _HEADWIND
    return 5 * round((_GROUND_MINUTES + airborne) / 5)


def home_and_destinations(rng: random.Random) -> tuple[str, list[str]]:
    """The destinations are used from the end, where the far ones are."""
    home = rng.choice(_HOMES)
    others = [code for code in rng.sample(_AIRPORTS, len(_AIRPORTS)) if code != home]
    return home, sorted(others, key=lambda code: _distance(home, code) >= _FAR)


@cache
def stops_between(origin: str, destination: str) -> tuple[str, ...]:
    """The two airports that make the shortest detours."""
    legs = {code: (_distance(origin, code), _distance(code, destination)) for code in _AIRPORTS}
    stops = [code for code in legs if min(legs[code]) >= _SHORTEST_HOP]
    return tuple(sorted(stops, key=lambda code: sum(legs[code]))[:2])
