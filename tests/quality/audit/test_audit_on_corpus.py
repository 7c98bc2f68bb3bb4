"""Other people's task sets, before and after their authors' repairs."""

from pathlib import Path

import pytest

from clausewalk.api.audit import audit

CORPUS = Path(__file__).parents[4] / "shared" / "corpus"
pytestmark = pytest.mark.skipif(not CORPUS.is_dir(), reason="the τ-bench corpus is not beside the repository")


@pytest.fixture
def findings(tmp_path):
    return lambda name: audit(CORPUS / name, out=tmp_path).summary.findings


def errors(found):
    return {each.task: each.clause for each in found if each.severity == "error"}


def saying(found, words):
    return {each.task for each in found if words in each.detail}


def test_the_tau2_airline_errors_are_found_with_their_clauses(findings):
    found = findings("airline/tasks-tau2.json")
    assert errors(found) == {
        **dict.fromkeys(("2", "27", "38"), "comp.delay-needs-change"),
        **dict.fromkeys(("9", "37"), "cancel.flown-segment"),
        "7": "cancel.no-ground",
        "29": "modify.origin-destination",
        "33": "bags.allowance",
    }
    assert saying(found, "dob =") == {"23", "35"}
    assert "7" in saying(found, "picks none")  # its authors later added the card to the description


def test_the_repaired_airline_tasks_are_weak_but_not_wrong(findings):
    found = findings("airline/tasks-tau3.json")
    assert errors(found) == {}
    assert len(saying(found, "does nothing passes")) == 23
    assert saying(found, "lawful only if") == {"39"}
    assert not saying(found, "dob =")


def test_only_failing_writes_are_errors_in_retail(findings):
    found = findings("retail/tasks-tau3.json")
    assert errors(found) == {"64": "exchange.delivered-only", "105": "items.gift-covers-diff"}
    assert len({each.task for each in found if each.check == "replay"}) == 15


def test_first_generation_tasks_are_read_and_their_domain_is_recognised(findings):
    found = findings("airline/tasks-v1.json")
    assert len(saying(found, "does nothing passes")) == 19
    assert not [each for each in found if each.check == "replay"]
