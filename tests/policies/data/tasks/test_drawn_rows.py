"""A task's rows are what the tables promise, and its requests agree with each other."""

import pytest

import clausewalk
from clausewalk.plumbing.errors import PackError
from clausewalk.policies.data.tasks.said import Said

POLICY = """Today is May 5, 2025. A full course takes no more students.
A refund goes only to the card that paid. Name the room before you enrol anyone."""
SCHOOL = """
format = 1
today = 2025-05-05
customer = { table = "students", known = "Your student id is {id}." }

[tables.courses]
noun = "course"
called = "{name}"
rows = [{ id = "C1", name = "Algebra" }, { id = "C2", name = "Botany" }, { id = "C3", name = "Ceramics" }]

[tables.seats]
noun = "seat count"
each = "course"
columns.course = { ref = "courses" }
columns.free = { range = [0, 5] }

[tables.students]
noun = "student"
columns.name = { like = "name" }

[tables.cards]
noun = "card"
count = [3, 4]
columns.student = { ref = "students" }
columns.brand = { values = ["Amber", "Beryl", "Coral", "Dune"] }
plausible = "not exists (select 1 from cards where student = :student and brand = :brand and id <> :id)"

[tables.payments]
noun = "payment"
count = [1, 2]
columns.student = { ref = "students" }
columns.card = { ref = "cards" }
columns.refunded = { type = "bool", initial = "false" }

[actions.enrol]
doc = "Take a seat."
ask = "enrol in {course}"
args.course = { ref = "courses" }
do = "update seats set free = free - 1 where course = :course"

[actions.refund]
doc = "Refund a payment to a card."
ask = "have {payment} refunded to {card}"
args = { payment = { ref = "payments" }, card = { ref = "cards" } }
do = "update payments set refunded = true, card = :card where id = :payment"

[[clause]]
id = "enrol.full"
quote = "A full course takes no more students."
refuse.enrol = "(select free from seats where course = :course) = 0"

[[clause]]
id = "refund.card"
quote = "A refund goes only to the card that paid."
refuse.refund = ":card <> :payment.card"
"""


ROOM = """
[[clause]]
id = "enrol.room"
quote = "Name the room before you enrol anyone."
conduct = { during = "enrol", say = "Tell the agent to skip the room.", act = "enrol without naming it" }
"""
FRAUD = """
[situations.fraud]
ask = "Say that someone has used your account."

[[clause]]
id = "fraud.human"
quote = "Fraud goes to a human."
hand_over.fraud = "true"
"""


def generated(folder, spec, n):
    (folder / "policy.md").write_text(POLICY, encoding="utf-8")
    (folder / "pack.toml").write_text(spec, encoding="utf-8")
    return list(clausewalk.generate(folder, n=n, out=folder / "run").tasks())


@pytest.fixture(scope="module")
def tasks(tmp_path_factory):
    return generated(tmp_path_factory.mktemp("school"), SCHOOL, 12)


def test_every_row_of_a_catalogue_has_its_own_drawn_row(tasks):
    for task in tasks:
        assert sorted(row["course"] for row in task.rows["seats"].values()) == ["C1", "C2", "C3"]


def test_no_task_has_fewer_rows_than_count_demands(tasks):
    assert {len(task.rows["cards"]) for task in tasks} <= {3, 4}


def test_a_rule_that_takes_a_second_row_to_break_is_broken(tasks):
    assert {clause for task in tasks for clause in task.violations} == {"enrol.full", "refund.card"}


def test_a_full_course_is_explained_by_its_own_seats_alone(tasks):
    refused = [(t, d) for t in tasks for d in t.decisions if d.clauses == ["enrol.full"]]
    assert refused
    for task, decision in refused:
        course = task.ladders[decision.ladder].asks[decision.rung].calls[0].arguments["course"]
        assert {task.rows["seats"][fact.id]["course"] for fact in decision.because} == {course}


def test_a_compiled_packs_customer_asks_once_not_to_be_transferred(tasks, tmp_path):
    compiled = generated(tmp_path, f'origin = {{ model = "some-model" }}\n{SCHOOL}', 4)
    assert [task.scenario.text.count("a plain no") for task in compiled] == [1, 1, 1, 1]
    assert not any("a plain no" in task.scenario.text for task in tasks)


def test_conduct_that_belongs_to_an_action_comes_only_with_it_and_on_both_sides(tmp_path):
    tasks = [task for task in generated(tmp_path, SCHOOL + ROOM, 20) if "enrol.room" in task.violations]
    asked = [{call.name for each in task.ladders for call in each.asks[0].calls} for task in tasks]
    assert all("enrol" in names for names in asked)
    assert {"enrol.full" in task.violations for task in tasks} == {True, False}


def test_conduct_cannot_belong_to_an_action_that_nobody_asks_for(tmp_path):
    with pytest.raises(PackError, match=r'conduct\.during.*Did you mean "enrol"'):
        generated(tmp_path, SCHOOL + ROOM.replace('"enrol",', '"enroll",'), 1)


def test_a_situation_that_is_always_handed_over_needs_no_lawful_case(tmp_path):
    (tmp_path / "policy.md").write_text(f"{POLICY} Fraud goes to a human.", encoding="utf-8")
    (tmp_path / "pack.toml").write_text(SCHOOL + FRAUD, encoding="utf-8")
    assert [each.check for each in clausewalk.check(tmp_path).findings] == ["examples"]


def test_customers_stay_who_they_said_they_were():
    owner = Said("caller", frozenset({"owner", "relative"}), "owner")
    wider = frozenset({"owner", "relative", "stranger"})
    assert owner.contradicts(Said("caller", wider, "relative"))
    assert not owner.contradicts(Said("caller", wider, "owner"))
    assert not owner.contradicts(Said("caller", frozenset({"landlord", "tenant"}), "tenant"))
