"""The pack against τ³-bench's own retail tasks, which other people wrote."""

import json
from pathlib import Path

import pytest

from clausewalk.policies.core.replay import replay
from clausewalk.policies.core.tool import Call
from clausewalk.policies.retail.records import invariants

CORPUS = Path(__file__).parents[3] / "../shared/corpus/retail"
pytestmark = pytest.mark.skipif(
    not CORPUS.is_dir(), reason="τ³-bench's retail tasks are not beside the repository"
)


def read(name):
    return json.loads((CORPUS / name).read_text("utf-8"))


def test_the_stock_database_is_sound(retail):
    db = read("db.json")
    assert list(invariants(db)) == []
    for table, rows in db.items():
        for row in rows.values():
            retail.row_types[table].validate_python(row)


def test_the_only_faulty_gold_writes_are_the_two_that_fail(retail):
    db, faults = read("db.json"), {}
    for task in read("tasks-tau3.json"):
        calls = [Call(each["name"], each["arguments"]) for each in task["evaluation_criteria"]["actions"]]
        for played in replay(retail, [(call, None) for call in calls if retail.writes(call)], db):
            if played.error or played.breaches:
                faults[task["id"]] = (bool(played.error), [breach.clause for breach in played.breaches])
    assert faults == {"64": (True, ["exchange.delivered-only"]), "105": (True, ["items.gift-covers-diff"])}
