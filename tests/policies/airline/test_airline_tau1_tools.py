"""The two ways in which the first τ-bench's tools write otherwise, on the gold calls of a run."""

from clausewalk.policies.core.database import clone
from clausewalk.policies.core.replay import perform


def gold_calls(airline, run, name):
    """Each gold call of this tool, with the database before and after it."""
    for task in run.tasks():
        db = task.rows
        for call in task.actions:
            before, db = db, perform(airline, call, db)
            if call.name == name:
                yield call, before, db


def test_a_booking_leaves_its_seats_on_sale(airline, airline_run):
    bookings = list(gold_calls(airline, airline_run, "book_reservation"))
    assert bookings
    for call, before, after in bookings:
        assert after["flights"] != before["flights"]
        assert perform(airline.in_tau1(), call, before) == after | {"flights": before["flights"]}


def test_a_new_cabin_is_charged_for_but_not_recorded(airline, airline_run):
    new_cabins = 0
    for call, before, after in gold_calls(airline, airline_run, "update_reservation_flights"):
        id_, expected = call.arguments["reservation_id"], clone(after)
        expected["reservations"][id_]["cabin"] = before["reservations"][id_]["cabin"]
        assert perform(airline.in_tau1(), call, before) == expected
        new_cabins += expected != after
    assert new_cabins
