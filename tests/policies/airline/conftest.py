import pytest

from clausewalk.policies.core.replay import breaches
from clausewalk.policies.core.rule import Context
from clausewalk.policies.core.tool import Call

ROUTES = {
    "OUT": ("BOS", "SEA", "2024-05-20"),
    "BACK": ("SEA", "BOS", "2024-05-24"),
    "LATER": ("BOS", "SEA", "2024-05-21"),
    "ELSEWHERE": ("BOS", "SFO", "2024-05-20"),
}


def traveller(number):
    return {"first_name": f"Ada{'x' * number}", "last_name": "Okafor", "dob": "1980-02-03"}


def legs(*numbers):
    return [{"flight_number": number, "date": ROUTES[number][2]} for number in numbers]


class Desk:
    """A regular member with one reservation, R: two travellers, economy, out and back, booked on May 1.

    Every flight costs 80, 200 or 500 by cabin and has six seats in each.
    """

    def __init__(self, pack):
        self.pack = pack
        methods = {f"card{n}": {"source": "credit_card"} for n in range(2)}
        methods |= {f"gift{n}": {"source": "gift_card", "amount": 900} for n in range(4)}
        methods |= {f"cert{n}": {"source": "certificate", "amount": 900} for n in range(2)}
        self.user = {"membership": "regular", "payment_methods": methods, "reservations": ["R"]}
        self.trip = {
            "reservation_id": "R",
            "user_id": "U",
            "origin": "BOS",
            "destination": "SEA",
            "flight_type": "round_trip",
            "cabin": "economy",
            "flights": [leg | {"price": 200} for leg in legs("OUT", "BACK")],
            "passengers": [traveller(0), traveller(1)],
            "payment_history": [{"payment_id": "card0", "amount": 800}],
            "created_at": "2024-05-01T09:00:00",
            "total_baggages": 1,
            "nonfree_baggages": 0,
            "insurance": "no",
        }
        flights = {
            number: {
                "origin": origin,
                "destination": destination,
                "dates": {
                    date: {
                        "status": "available",
                        "available_seats": {"basic_economy": 6, "economy": 6, "business": 6},
                        "prices": {"basic_economy": 80, "economy": 200, "business": 500},
                    }
                },
            }
            for number, (origin, destination, date) in ROUTES.items()
        }
        self.db = {"users": {"U": self.user}, "reservations": {"R": self.trip}, "flights": flights}

    def flight(self, number):
        return self.db["flights"][number]["dates"][ROUTES[number][2]]

    def broken(self, call, claims=None, done=()):
        found = breaches(self.pack, call, self.db, Context(claims or {}, self.db, tuple(done)))
        return [breach.clause for breach in found]

    def book(self, travellers=1, paid_with=("card0",), amount=None, **changes):
        shares = [(amount or 200 * travellers) - (len(paid_with) - 1), *[1] * (len(paid_with) - 1)]
        arguments = {
            "user_id": "U",
            "origin": "BOS",
            "destination": "SEA",
            "flight_type": "one_way",
            "cabin": "economy",
            "flights": legs("LATER"),
            "passengers": [traveller(number) for number in range(travellers)],
            "payment_methods": [
                {"payment_id": id_, "amount": share} for id_, share in zip(paid_with, shares, strict=True)
            ],
            "total_baggages": 0,
            "nonfree_baggages": 0,
            "insurance": "no",
        }
        return Call("book_reservation", arguments | changes)

    def change(self, *numbers, cabin=None, payment_id="card0"):
        arguments = {
            "cabin": cabin or self.trip["cabin"],
            "flights": legs(*numbers),
            "payment_id": payment_id,
        }
        return Call("update_reservation_flights", {"reservation_id": "R", **arguments})

    def bags(self, total, paid, payment_id="card0"):
        arguments = {"total_baggages": total, "nonfree_baggages": paid, "payment_id": payment_id}
        return Call("update_reservation_baggages", {"reservation_id": "R", **arguments})

    def travellers(self, *numbers):
        passengers = [traveller(number) for number in numbers]
        return Call("update_reservation_passengers", {"reservation_id": "R", "passengers": passengers})

    def cancel(self):
        return Call("cancel_reservation", {"reservation_id": "R"})

    def certificate(self, amount):
        return Call("send_certificate", {"user_id": "U", "amount": amount})


@pytest.fixture
def desk(airline):
    return Desk(airline)
