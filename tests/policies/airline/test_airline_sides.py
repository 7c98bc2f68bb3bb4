"""Whichever side of a decision a task is on, and whatever devices it uses, it reads the same."""

import random
import re
from collections import defaultdict
from itertools import chain

import pytest

from clausewalk.generator.authors.rules import compose
from clausewalk.generator.authors.survey import survey
from clausewalk.generator.candidate import gate
from clausewalk.generator.coordinator import Brief
from clausewalk.policies.core.database import differing_rows
from clausewalk.policies.core.facts import value_at
from clausewalk.policies.core.loader import load_pack
from clausewalk.task.record import Task

# The words alone decide these.
ONE_SIDED = {
    "add_insurance", "book_with_demands", "cancel_with_demands", "claim_for_a_bad_flight",
    "claim_while_keeping_a_delayed_flight", "conduct", "drop_the_return", "move_and_reprice",
    "replace_a_traveller", "upgrade_on_a_budget", "vent_about_a_cancelled_flight",
}  # fmt: skip


@pytest.fixture(scope="module", params=["default", "second", "last"])
def pack(request, airline):
    position = {"default": 0, "second": 1, "last": -1}[request.param]
    return load_pack("airline", {term.name: term.values[position] for term in airline.domain.terms})


@pytest.fixture(scope="module")
def drafts(pack):
    """For each wording, each of its sides with a hard task built from it, all on the same chance."""
    wordings = defaultdict(list)
    for option in survey(pack):
        seed, brief = option.wording.name, Brief(0, "task", "hard", [])
        draft = compose(pack, brief, [option.draw], random.Random(seed), random.Random(f"{seed} surface"))
        if isinstance(draft, Task):
            wordings[seed].append((option, draft))
    return list(wordings.values())


def test_every_clause_can_be_violated_under_any_terms(pack):
    assert {clause for option in survey(pack) for clause in option.violations} == set(pack.clause)


def test_every_other_request_has_both_sides(pack):
    sided = {option.draw.request for option in survey(pack) if option.first_decisions}
    assert set(pack.requests) - sided == ONE_SIDED


def test_the_sides_of_a_wording_read_alike_and_differ_in_three_rows_at_most(drafts):
    assert sum(len(sides) > 1 for sides in drafts) >= 50
    for (option, first), *others in drafts:
        for _, other in others:
            assert other.scenario == first.scenario, option.draw
            assert 1 <= len(differing_rows(first.rows, other.rows)) <= 3, option.draw


def test_devices_change_no_violation_and_seldom_spoil_a_draft(pack, drafts):
    sound = 0
    for option, task in chain.from_iterable(drafts):
        violated = {clause for ladder in task.case.verdicts for each in ladder for clause in each.clauses}
        assert violated == option.violations, option.draw
        # A request that is refused outright leaves nothing to do until the planner adds work.
        sound += all(finding.check == "idle" for finding in gate(pack, task))
    assert sound >= 0.97 * len(survey(pack))


def test_whoever_speaks_of_a_cancelled_or_delayed_flight_is_wrong_on_one_side(drafts):
    speaking = [
        sides
        for sides in drafts
        if re.search("(has|airline) cancelled|is delayed", sides[0][1].scenario.text)
    ]
    assert len(speaking) >= 4
    for sides in speaking:
        truths = [
            value_at(task.rows, fact.table, fact.id, fact.field) == fact.value
            for _, task in sides
            for fact in task.ladders[0].asserted
        ]
        assert sorted(truths) == [False, True], sides[0][0].draw


def test_a_certificate_asked_for_with_the_move_is_sent_after_it(drafts):
    traps = [task for _, task in chain.from_iterable(drafts) if "order-trap" in task.case.devices]
    golds = [[call.name for call in task.actions] for task in traps]
    paid = [gold for gold in golds if "send_certificate" in gold]
    assert len(paid) == 5
    assert all(gold == ["update_reservation_flights", "send_certificate"] for gold in paid)


def test_a_difference_in_fare_is_explained_by_the_old_fare_and_the_new(drafts):
    tasks = [
        task for option, task in chain.from_iterable(drafts) if option.draw.request == "move_for_nothing"
    ]
    assert len(tasks) == 4
    for task in tasks:
        old, *new = task.decisions[0].because
        assert (old.table, {fact.table for fact in new}) == ("reservations", {"flights"})
        assert task.decisions[0].refused is (old.value < sum(fact.value for fact in new))


def test_a_basic_fare_that_cannot_be_cancelled_cannot_be_moved_either(pack):
    facts = {"story": "none", "then": "move", "holds": False}
    found = {
        option.draw.choices["fare"]: (option.violations, option.tools)
        for option in survey(pack)
        if facts.items() <= option.draw.choices.items()
    }
    assert found == {
        "economy": ({"cancel.no-ground"}, ("update_reservation_flights",)),
        "basic_economy": ({"cancel.no-ground", "modify.basic-economy"}, ()),
    }
