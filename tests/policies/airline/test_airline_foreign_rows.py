"""Rows that the harness accepts and that our own tasks never have."""

import json
import random
from contextlib import suppress

import pytest

import clausewalk
from clausewalk.policies.core.database import clone
from clausewalk.policies.core.replay import replay

FARES = {"basic_economy": 80, "economy": 150, "business": 400}
PAT = {"first_name": "Pat", "last_name": "Test"}


@pytest.fixture
def db():
    route = {"flight_number": "ZZ001", "origin": "BOS", "destination": "MIA"}
    day = {"status": "available", "available_seats": dict.fromkeys(FARES, 5), "prices": FARES}
    flight = route | {
        "scheduled_departure_time_est": "08:00:00",
        "scheduled_arrival_time_est": "11:00:00",
        "dates": {"2024-05-20": day, "2024-05-21": day},
    }
    user = {
        "user_id": "pat_1",
        "name": PAT,
        "address": {"address1": "1 Lane", "city": "Boston", "country": "USA", "state": "MA", "zip": "02101"},
        "email": "pat@example.com",
        "dob": "1980-01-01",
        "payment_methods": {
            "card_1": {"source": "credit_card", "id": "card_1", "brand": "visa", "last_four": "0001"}
        },
        "saved_passengers": [],
        "membership": "regular",
        "reservations": ["AAA111"],
    }
    trip = {
        "reservation_id": "AAA111",
        "user_id": "pat_1",
        "origin": "BOS",
        "destination": "MIA",
        "flight_type": "one_way",
        "cabin": "economy",
        "flights": [route | {"date": "2024-05-20", "price": 150}],
        "passengers": [PAT | {"dob": "1980-01-01"}],
        "payment_history": [{"payment_id": "card_1", "amount": 150}],
        "created_at": "2024-05-01T10:00:00",
        "total_baggages": 0,
        "nonfree_baggages": 0,
        "insurance": "no",
    }
    return clone({"flights": {"ZZ001": flight}, "users": {"pat_1": user}, "reservations": {"AAA111": trip}})


def audited(folder, db, wish, name, **arguments):
    instructions = {"domain": "airline", "reason_for_call": wish, "task_instructions": "You are pat_1."}
    action = {"action_id": "0", "name": name, "arguments": {"reservation_id": "AAA111", **arguments}}
    task = {
        "id": "1",
        "user_scenario": {"instructions": instructions},
        "evaluation_criteria": {"actions": [action]},
    }
    (folder / "tasks.json").write_text(json.dumps([task]))
    (folder / "db.json").write_text(json.dumps(db))
    found = clausewalk.audit(folder / "tasks.json").summary.findings
    return [(each.check, each.severity, each.clause) for each in found]


def audited_cancellation(folder, db):
    return audited(folder, db, "Cancel AAA111 because your plans changed.", "cancel_reservation")


def test_a_booked_date_that_the_timetable_lacks_is_only_a_warning(tmp_path, db):
    db["reservations"]["AAA111"]["flights"][0]["date"] = "2024-06-20"
    wish = "Move AAA111 to business on ZZ001 on May 21, on card_1."
    change = {"cabin": "business", "flights": [{"flight_number": "ZZ001", "date": "2024-05-21"}]}
    found = audited(tmp_path, db, wish, "update_reservation_flights", payment_id="card_1", **change)
    assert found == [("rows", "warning", None)]


def test_a_flight_may_have_two_cabins(tmp_path, db):
    for day in db["flights"]["ZZ001"]["dates"].values():
        del day["available_seats"]["basic_economy"], day["prices"]["basic_economy"]
    assert audited_cancellation(tmp_path, db) == [("policy", "error", "cancel.no-ground")]


def test_optional_fields_may_be_null(tmp_path, db):
    db["users"]["pat_1"]["address"]["address2"] = None
    db["users"]["pat_1"]["payment_methods"]["card_1"]["amount"] = None
    db["reservations"]["AAA111"]["status"] = None
    db["flights"]["ZZ001"]["dates"]["2024-05-21"] = {"status": "cancelled", "actual_arrival_time_est": None}
    assert audited_cancellation(tmp_path, db) == [("policy", "error", "cancel.no-ground")]


@pytest.mark.parametrize("field", ["flights", "passengers"])
def test_an_empty_list_is_a_warning_and_the_gold_is_still_judged(tmp_path, db, field):
    db["reservations"]["AAA111"][field] = []
    found = audited_cancellation(tmp_path, db)
    assert sorted(found) == [("policy", "error", "cancel.no-ground"), ("rows", "warning", None)]


def collections(db):
    """Every dict and list from which the harness lets an entry be missing."""
    yield from db.values()
    for flight in db["flights"].values():
        yield flight["dates"]
        for day in flight["dates"].values():
            yield from (day[key] for key in ("available_seats", "prices") if key in day)
    for user in db["users"].values():
        yield from (user["payment_methods"], user["reservations"])
    for trip in db["reservations"].values():
        yield from (trip["flights"], trip["passengers"], trip["payment_history"])


def test_no_rule_or_tool_crashes_whatever_entries_the_rows_lack(airline, airline_run):
    rng, outcomes = random.Random(0), set()
    for task in airline_run.tasks():
        calls = [(call, None) for ladder in task.ladders for ask in ladder.asks for call in ask.calls]
        for _ in range(5):
            rows = clone(task.rows)
            for entries in list(collections(rows)):
                if entries and rng.random() < 0.3:
                    del entries[rng.choice(list(entries)) if isinstance(entries, dict) else 0]
            outcomes |= {step.error is None for step in replay(airline, calls, rows)}
            with suppress(LookupError):  # the audit reports it as a missing row
                list(airline.domain.invariants(rows))
    assert outcomes == {True, False}
