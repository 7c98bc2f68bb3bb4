"""Whichever side of a decision a task is on, and whatever devices it uses, it reads the same."""

import random
from collections import defaultdict
from itertools import chain

import pytest

from clausewalk.generator.authors.rules import compose
from clausewalk.generator.authors.survey import survey
from clausewalk.generator.candidate import gate
from clausewalk.generator.coordinator import Brief
from clausewalk.policies.core.database import differing_rows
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
