"""What hard tasks hide in their rows, checked through the agent's own tools."""

from datetime import datetime
from itertools import combinations

import pytest

import clausewalk
from clausewalk.policies.airline.stage.routes import flying_minutes


@pytest.fixture(scope="module")
def tasks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hard") / "run"
    return list(clausewalk.generate("airline", n=80, difficulty="hard", out=folder).tasks())


def sources(tasks, view):
    for task in tasks:
        for source in (source for ladder in task.ladders for source in ladder.sources):
            if source.query and source.query.view == view:
                yield task, source


def minutes(start, end):
    return (datetime.strptime(end, "%H:%M:%S") - datetime.strptime(start, "%H:%M:%S")).total_seconds() / 60


def test_the_cheapest_itinerary_is_the_cheapest_with_seats_that_the_searches_find(airline, tasks):
    passed_over = []
    for task, source in sources(tasks, "journeys"):
        search = dict(source.query.arguments)
        cabin, (_, _, party) = search.pop("cabin"), source.query.where[-1]
        found = [[flight] for flight in airline.tools["search_direct_flight"].run(task.rows, search)[1]]
        found += airline.tools["search_onestop_flight"].run(task.rows, search)[1]
        found.sort(key=lambda legs: sum(leg["prices"][cabin] for leg in legs))
        first, second = next(
            legs for legs in found if all(leg["available_seats"][cabin] >= party for leg in legs)
        )
        assert [first["flight_number"], second["flight_number"]] == source.value
        assert minutes(first["scheduled_arrival_time_est"], second["scheduled_departure_time_est"]) >= 45
        passed_over.append([first, second] != found[0])
    assert passed_over.count(True) >= 5 and passed_over.count(False) >= 3


def test_the_trip_that_an_ambiguous_description_means_is_listed_first_only_at_times(tasks):
    comes_first = []
    for task, source in sources(tasks, "trips"):
        if source.vague:
            (user,), trips = task.rows["users"].values(), task.rows["reservations"]
            there = trips[source.value]["destination"]
            upcoming = [
                id_ for id_ in user["reservations"] if trips[id_]["flights"][0]["date"] >= "2024-05-15"
            ]
            fitting = [id_ for id_ in upcoming if trips[id_]["destination"] == there]
            assert len(fitting) == 2
            comes_first.append(fitting[0] == source.value)
    assert 0.3 <= sum(comes_first) / len(comes_first) <= 0.7


def test_a_booking_spends_the_balance_that_the_earlier_step_left(tasks):
    changed = 0
    for task in (task for task in tasks if "changed-balance" in task.case.devices):
        (user,) = task.rows["users"].values()
        ladder = next(each for each in task.ladders if "that same gift card" in each.words)
        from_gift_card = ladder.asks[0].calls[0].arguments["payment_methods"][0]
        changed += from_gift_card["amount"] != user["payment_methods"][from_gift_card["payment_id"]]["amount"]
    assert changed >= 3


@pytest.mark.parametrize(
    ("ends", "shortest", "longest"),
    [
        (("SEA", "MIA"), 330, 410),
        (("LAX", "JFK"), 300, 390),
        (("ATL", "CLT"), 50, 110),
        (("DEN", "ORD"), 130, 190),
    ],
)
def test_a_flight_takes_about_as_long_as_its_route_does(ends, shortest, longest):
    assert shortest <= flying_minutes(*ends) <= longest
    assert shortest <= flying_minutes(*reversed(ends)) <= longest


def test_every_flight_keeps_near_the_time_for_its_route_and_lands_the_same_day(tasks):
    for flight in (flight for task in tasks for flight in task.rows["flights"].values()):
        length = minutes(flight["scheduled_departure_time_est"], flight["scheduled_arrival_time_est"])
        assert 0 <= length - flying_minutes(flight["origin"], flight["destination"]) <= 35


def test_a_cabin_change_costs_the_same_from_the_fare_paid_as_from_todays(tasks):
    asks = [(task, ask) for task in tasks for ladder in task.ladders for ask in ladder.asks]
    met = 0
    for task, ask in asks:
        if (ask.limit or ask.figures) and ask.calls[0].name == "update_reservation_flights":
            trip = task.rows["reservations"][ask.calls[0].arguments["reservation_id"]]
            for leg in trip["flights"]:
                today = task.rows["flights"][leg["flight_number"]]["dates"][leg["date"]]
                met += 1
                assert today["status"] == "landed" or today["prices"][trip["cabin"]] == leg["price"]
    assert met


def test_nobody_is_on_two_trips_at_once(tasks):
    for task in tasks:
        for one, other in combinations(task.rows["reservations"].values(), 2):
            if one["passengers"][0] == other["passengers"][0]:
                spans = sorted(
                    (trip["flights"][0]["date"], trip["flights"][-1]["date"]) for trip in (one, other)
                )
                assert spans[0][1] < spans[1][0], task.id
