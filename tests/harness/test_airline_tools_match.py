"""Random calls, valid and not, on our airline tools and τ²-bench's: same rejections, same databases."""

import os
import random
from collections import Counter
from itertools import islice

from clausewalk.policies.airline.records import CABINS, CITIES
from clausewalk.policies.core.database import clone
from clausewalk.policies.core.tool import ToolError

os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"  # or importing a harness downloads a price list
SEQUENCES, CALLS = 100, 16


def random_arguments(rng, tool, db):
    """Mostly plausible values, so that calls get past the first check."""

    def mostly(usual, *odd):
        return usual if rng.random() < 0.9 else rng.choice(odd)

    trip = rng.choice(list(db["reservations"].values()))
    methods = list(db["users"][trip["user_id"]]["payment_methods"])
    dated = [(number, date) for number, flight in db["flights"].items() for date in flight["dates"]]
    kept = [(leg["flight_number"], leg["date"]) for leg in trip["flights"]]
    legs = rng.choice([kept, rng.sample(dated, 1), rng.sample(dated, 2), [*kept[:1], rng.choice(dated)]])
    legs = mostly(legs, [("HAT000", legs[0][1])], [(legs[0][0], "2024-07-01")])
    cabin, insurance = rng.choice([trip["cabin"], *CABINS]), rng.choice(["yes", "no"])
    heads = rng.choice([len(trip["passengers"])] * 3 + [1, 2, 6])
    paid_bags = rng.randrange(4)
    states = [db["flights"].get(number, {}).get("dates", {}).get(date, {}) for number, date in legs]
    fares = sum(state.get("prices", {}).get(cabin, 0) for state in states)
    due = mostly((fares + 30 * (insurance == "yes")) * heads + 50 * paid_bags, 1, fares + 1)
    first = rng.randrange(min(due, 150) + 1)
    shares = rng.choice([[due], [first, due - first]])[: len(methods)]
    flight = db["flights"][rng.choice(dated)[0]]
    values = {
        "user_id": mostly(trip["user_id"], "nobody"),
        "reservation_id": mostly(trip["reservation_id"], "NOSUCH"),
        "origin": rng.choice([flight["origin"], trip["origin"]]),
        "destination": rng.choice([flight["destination"], trip["destination"], rng.choice(list(CITIES))]),
        "date": mostly(rng.choice(list(flight["dates"])), "2024-05-30"),
        "flight_number": mostly(flight["flight_number"], "HAT000"),
        "flight_type": rng.choice(["one_way", "round_trip"]),
        "cabin": cabin,
        "flights": [{"flight_number": number, "date": date} for number, date in legs],
        "passengers": [
            {"first_name": "A" * n, "last_name": "Ito", "dob": "1990-01-02"} for n in range(heads)
        ],
        "payment_methods": [
            {"payment_id": mostly(method, f"unknown_{method}"), "amount": share}
            for method, share in zip(rng.sample(methods, len(shares)), shares, strict=True)
        ],
        "payment_id": mostly(rng.choice(methods), "credit_card_0"),
        "total_baggages": rng.randrange(6),
        "nonfree_baggages": paid_bags,
        "insurance": insurance,
        "amount": rng.choice([50, 100, 400]),
        "expression": rng.choice(["47.5 - 40.1", "(1 + 2) / 7", "2 * x"]),
        "summary": "Wants a seat.",
    }
    return {name: values[name] for name in tool.parameters.model_fields}


def compare(pack, run, harness):
    """`harness(rows)` gives a function that makes a call and says (accepted, database, answer)."""
    playable = list(pack.tools.values())
    rng, outcomes = random.Random(0), Counter()
    for task in islice(run.tasks(), SEQUENCES):
        ours, theirs = task.rows, harness(clone(task.rows))
        for tool in rng.choices(playable, [3 if tool.writes else 1 for tool in playable], k=CALLS):
            arguments = random_arguments(rng, tool, ours)
            try:
                (ours, answer), accepted = tool.run(ours, arguments), True
            except ToolError:
                answer, accepted = None, False
            also_accepted, db, their_answer = theirs(tool.name, clone(arguments))
            assert (accepted, ours) == (also_accepted, db), (task.id, tool.name, arguments)
            if tool.name.startswith("search") and accepted:
                assert flight_numbers(answer) == flight_numbers(their_answer), (task.id, arguments)
                outcomes["found"] += bool(answer)
            outcomes[tool.name, accepted] += 1
    assert outcomes["found"] >= 5
    for tool in playable:
        assert not tool.writes or min(outcomes[tool.name, True], outcomes[tool.name, False]) >= 10


def flight_numbers(found):
    if isinstance(found, list | tuple):
        return [flight_numbers(each) for each in found]
    return found["flight_number"] if isinstance(found, dict) else found.flight_number


def test_random_calls_end_as_they_do_in_tau2(airline, airline_run):
    from tau2.domains.airline.data_model import FlightDB
    from tau2.domains.airline.tools import AirlineTools

    def harness(rows):
        toolkit = AirlineTools(FlightDB.model_validate(rows))

        def call(name, arguments):
            try:
                answer, accepted = getattr(toolkit, name)(**arguments), True
            except ValueError:
                answer, accepted = None, False
            return accepted, toolkit.db.model_dump(exclude_none=True), answer

        return call

    compare(airline, airline_run, harness)


def test_every_tool_of_the_harness_is_here_with_the_same_arguments(airline):
    from tau2.domains.airline.data_model import FlightDB
    from tau2.domains.airline.tools import AirlineTools

    theirs = AirlineTools(FlightDB(flights={}, users={}, reservations={})).get_tools()
    assert {name: list(tool.params.model_fields) for name, tool in theirs.items()} == {
        name: list(tool.parameters.model_fields) for name, tool in airline.tools.items()
    }
