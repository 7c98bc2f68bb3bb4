import pytest

from clausewalk.pack import Context, Database, Domain, Fact, rule, tool
from clausewalk.policies.core.facts import cells_of, changed_since, deciding_cells
from clausewalk.policies.core.pack import Pack

ROWS = {
    "users": {"u": {"tier": "gold", "cards": {"c1": 5, "c2": 7}, "name": "Ann"}},
    "trips": {"t": {"user": "u", "legs": [{"status": "flown"}, {"status": "open"}], "party": ["a", "b"]}},
}


@tool(writes=True)
def change(db: Database, trip: str) -> None:
    """Change a trip."""


def cells_read(function, db=ROWS, **options):
    pack, made = Pack("test", "", (), Domain(tools=[change])), rule(on=change, **options)(function)
    return deciding_cells(pack, [made], change(trip="t"), db, Context({}, ROWS))


def facts(function, **options):
    return cells_of(ROWS, cells_read(function, **options))


@pytest.mark.parametrize(
    ("read", "cells"),
    [
        (lambda db, trip: db["users"][trip["user"]]["tier"], [("users", "u", "tier", "gold")]),
        (lambda db, trip: trip["legs"][-1].get("status"), [("trips", "t", "legs.1.status", "open")]),
        (
            lambda db, trip: any(leg["status"] == "flown" for leg in trip["legs"]),
            [("trips", "t", "legs.0.status", "flown")],
        ),
        (lambda db, trip: len(trip["party"]), [("trips", "t", "party", ["a", "b"])]),
        (lambda db, trip: "c2" in db["users"]["u"]["cards"], [("users", "u", "cards.c2", 7)]),
        (lambda db, trip: "c3" in db["users"]["u"]["cards"], [("users", "u", "cards", {"c1": 5, "c2": 7})]),
        (lambda db, trip: db["users"][trip["user"]], [("trips", "t", "user", "u")]),
        (lambda db, trip: None, []),
    ],
)
def test_the_facts_are_the_innermost_cells_read_without_the_ids_that_led_there(read, cells):
    assert facts(lambda call, db, context: read(db, db["trips"][call["trip"]])) == [Fact(*c) for c in cells]


def test_what_a_write_changed_or_added_is_told_apart_from_the_opening_values():
    later = ROWS | {"users": {"u": {"tier": "silver", "debt": 3, "name": "Ann"}}}
    cells = cells_read(lambda call, db, context: list(db["users"]["u"].values()), later)
    assert cells_of(ROWS, cells) == [Fact("users", "u", "name", "Ann"), Fact("users", "u", "tier", "gold")]
    assert changed_since(ROWS, later, cells) == [
        Fact("users", "u", "debt", 3),
        Fact("users", "u", "tier", "silver"),
    ]


def test_a_rule_may_name_its_own_facts():
    found = facts(lambda call, db, context: None, facts=lambda call, *_: [("trips", call["trip"], "party.1")])
    assert found == [Fact("trips", "t", "party.1", "b")]
