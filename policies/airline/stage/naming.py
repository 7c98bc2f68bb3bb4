"""The customer's words for a reservation."""

from dataclasses import replace

from clausewalk.pack import Query, Row, Scene, ambiguous, day, described

from ..records import CITIES
from .customer import notes
from .trips import other_trip

NO_IDS = "You recall only the reservation ids given here."


def by_id(trip: Row) -> str:
    return f"reservation {trip['reservation_id']}"


def mention(scene: Scene, trip: Row) -> str:
    """Its id, or where and when it goes, or only where, though a second trip goes there too."""
    if not scene.device("description"):
        return by_id(trip)
    if not scene.device("ambiguity"):
        return by_place_and_date(scene, trip)
    place, date = trip["destination"], trip["flights"][0]["date"]
    other_trip(scene, place)
    words = scene.phrase("your trip to {}", "your {} trip").format(CITIES[place])
    ambiguous(scene, words, upcoming_to(scene, place), f"the one starting {day(date)}", ("date", "==", date))
    return words


def by_place_and_date(scene: Scene, trip: Row) -> str:
    place, date = trip["destination"], trip["flights"][0]["date"]
    wording = scene.phrase("your {1} trip to {0}", "the {0} trip that starts on {1}")
    words = wording.format(CITIES[place], day(date))
    trips = Query("trips", {"user_id": scene.customer.id})
    described(scene, words, replace(trips, where=(("destination", "==", place), ("date", "==", date))))
    scene.unknown.append(NO_IDS)
    notes(scene).described_destination = place
    return words


def by_place(scene: Scene, trip: Row) -> str:
    """Words that still fit once the trip has been moved to another day."""
    place = notes(scene).described_destination = trip["destination"]
    words = f"your upcoming trip to {CITIES[place]}"
    described(scene, words, upcoming_to(scene, place))
    return words


def upcoming_to(scene: Scene, place: str) -> Query:
    scene.unknown.append(NO_IDS)
    return Query(
        "trips", {"user_id": scene.customer.id}, (("destination", "==", place), ("upcoming", "==", True))
    )
