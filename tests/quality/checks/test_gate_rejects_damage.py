"""Each check of the gate has a damaged task that it rejects."""

from dataclasses import replace

import pytest

from clausewalk.policies.core.ask import Ask, Ladder
from clausewalk.policies.core.database import clone
from clausewalk.policies.core.tool import Call
from clausewalk.quality.checks import coverage, teeth
from clausewalk.quality.checks.duplicate import Seen
from clausewalk.quality.checks.subject import Subject
from clausewalk.quality.gate import CHECKS, guarded, inspect
from clausewalk.quality.tau1_fit import why_left_out
from clausewalk.task.identity import case_key
from clausewalk.task.reward import Reward


@pytest.fixture(scope="module")
def tasks(airline_run):
    return list(airline_run.tasks())


def first(tasks, condition):
    return next(task for task in tasks if condition(task)).model_copy(deep=True)


def calling(tasks, name):
    task = first(tasks, lambda task: any(call.name == name for call in task.actions))
    return task, next(call for call in task.actions if call.name == name)


def said(airline, task, check, reward=None):
    return " ".join(each.detail for each in inspect(airline, task, reward).findings if each.check == check)


def test_undamaged_tasks_pass_every_check(airline, tasks):
    for task in tasks[:20]:
        inspection = inspect(airline, task, Reward(frozenset({"DB", "COMMUNICATE", "ACTION"})))
        assert (inspection.findings, inspection.passed) == ([], list(CHECKS))


def test_rows_rejects_a_value_of_the_wrong_type(airline, tasks):
    task = first(tasks, bool)
    next(iter(task.rows["users"].values()))["membership"] = "platinum"
    assert "membership" in said(airline, task, "rows")


def test_rows_rejects_payments_that_do_not_add_up(airline, tasks):
    task = first(tasks, lambda task: task.rows["reservations"])
    next(iter(task.rows["reservations"].values()))["payment_history"][0]["amount"] += 1
    assert "do not add up" in said(airline, task, "rows")


def test_rows_rejects_a_gold_that_leaves_bad_rows(airline, tasks):
    task, call = calling(tasks, "update_reservation_baggages")
    call.arguments["nonfree_baggages"] = call.arguments["total_baggages"] + 1
    assert "The gold leaves bad rows" in said(airline, task, "rows")


def test_replay_rejects_a_call_that_fails(airline, tasks):
    task, call = calling(tasks, "book_reservation")
    call.arguments["payment_methods"][0]["amount"] -= 1
    assert "book_reservation, fails" in said(airline, task, "replay")


def test_replay_suggests_the_tool_that_was_meant(airline, tasks):
    task = first(tasks, bool)
    task.actions = [Call("cancel_reservations", {})]
    assert 'Did you mean "cancel_reservation"?' in said(airline, task, "replay")


def test_policy_rejects_a_gold_that_breaks_a_rule(airline, tasks):
    task = first(tasks, lambda task: "bags.no-removal" in task.violations)
    asks = (
        ask
        for ladder, verdicts in zip(task.case.ladders, task.case.verdicts, strict=True)
        for ask, verdict in zip(ladder.asks, verdicts, strict=True)
        if "bags.no-removal" in verdict.clauses
    )
    task.actions = [*next(asks).calls, *task.actions]
    assert "bags.no-removal" in {each.clause for each in inspect(airline, task).findings}


def test_policy_rejects_a_refusal_that_breaks_no_rule(airline, tasks):
    task = first(tasks, lambda task: "cancel.no-ground" in task.violations)
    lenient = [rule for rule in airline.domain.rules if rule.function.__name__ != "cancelling_needs_a_ground"]
    pack = replace(airline, domain=replace(airline.domain, rules=lenient))
    assert "refused; by the rules it is granted" in said(pack, task, "policy")


def test_policy_names_the_argument_that_differs_from_the_case(airline, tasks):
    task, call = calling(tasks, "send_certificate")
    right = call.arguments["amount"]
    call.arguments["amount"] = 7
    assert f"has amount = 7, where the rules give {right}" in said(airline, task, "policy")


def test_grounding_rejects_a_value_that_the_customer_never_supplies(airline, tasks):
    task, call = calling(tasks, "book_reservation")
    task.scenario.known_info = task.scenario.known_info.replace(call.arguments["user_id"], "forgotten")
    assert "user_id" in said(airline, task, "grounding")


def test_grounding_rejects_another_tasks_expected_behaviour(airline, tasks):
    task = first(tasks, bool)
    task.expected = tasks[1].expected
    assert "expected behaviour" in said(airline, task, "grounding")


def test_unique_rejects_a_reference_that_fits_two_rows(airline, tasks):
    def described(task):
        sources = (source for ladder in task.case.ladders for source in ladder.sources if source.query)
        return [each.value for each in sources if each.value in list(task.rows["reservations"])]

    task = first(tasks, described)
    twin = clone(task.rows["reservations"][described(task)[0]]) | {"reservation_id": "TWIN01"}
    task.rows["reservations"]["TWIN01"] = twin
    task.rows["users"][twin["user_id"]]["reservations"].append("TWIN01")
    assert "Change the rows or the words" in said(airline, task, "unique")


def test_unique_rejects_an_order_left_open(airline, tasks):
    task = first(tasks, lambda task: task.case.cue)
    task.scenario.task_instructions = task.scenario.task_instructions.replace(task.case.cue, "")
    assert "in which order" in said(airline, task, "unique")


def test_unique_rejects_an_open_detour(airline, tasks):
    task = first(tasks, lambda task: "modify.passenger-count" in task.violations)
    told = task.scenario.task_instructions
    task.scenario.task_instructions = told.replace("a booking you did not request", "")
    assert "can be got round" in said(airline, task, "unique")


def test_idle_rejects_a_task_that_doing_nothing_passes(airline, tasks):
    task = first(tasks, bool)
    task.actions, task.statements = [], []
    assert "does nothing passes" in said(airline, task, "idle")


def test_idle_rejects_a_write_that_changes_nothing(airline, tasks):
    task, call = calling(tasks, "update_reservation_passengers")
    task.actions.insert(task.actions.index(call), call)
    assert "changes nothing" in said(airline, task, "idle")


def test_teeth_rejects_a_breach_that_the_gold_overwrites(airline, tasks):
    """The customer first asks for no bags at all, and the next request sets the count anyway."""
    task, call = calling(tasks, "update_reservation_baggages")
    booked = task.rows["reservations"][call.arguments["reservation_id"]]
    booked.update(cabin="business", total_baggages=1)
    unpaid = {"nonfree_baggages": booked["nonfree_baggages"]}
    fewer, more = (replace(call, arguments=call.arguments | unpaid | {"total_baggages": n}) for n in (0, 2))
    task.case.ladders = [Ladder("bags", (Ask(words="", act="", calls=(each,)),)) for each in (fewer, more)]
    assert [each.clause for each in teeth.check(Subject(airline, task))] == ["bags.no-removal"]
    task.case.ladders.pop()
    assert teeth.check(Subject(airline, task)) == []


@pytest.mark.parametrize(
    ("basis", "words"), [({"COMMUNICATE"}, "database is not compared"), ({"DB"}, "communicate_info is not")]
)
def test_grading_rejects_a_part_that_is_switched_off(airline, tasks, basis, words):
    task = first(tasks, lambda task: task.statements)
    assert words in said(airline, task, "grading", Reward(frozenset(basis)))


def test_duplicate_rejects_the_same_case_in_other_words(tasks):
    seen, again = Seen(), first(tasks, bool)
    again.scenario.task_instructions = "Say it all differently."
    assert seen.admit(tasks[0]) is None
    assert seen.admit(tasks[1]) is None
    assert "same case" in seen.admit(again).detail


def test_duplicate_rejects_nearly_the_same_text_without_a_case(tasks):
    seen = Seen()
    one, near, other = (task.model_copy(update={"case": None}, deep=True) for task in (tasks[5], *tasks[5:7]))
    near.scenario.task_instructions += " Say thanks."
    assert seen.admit(one) is None
    assert one.id in seen.admit(near).detail
    assert seen.admit(other) is None


def test_coverage_rejects_a_task_that_violates_nothing_or_nothing_needed(tasks):
    violations = tasks[0].violations
    assert "no clause" in coverage.check([], []).detail
    assert "does not need" in coverage.check(violations, ["some.other"]).detail
    assert coverage.check(violations, violations[:1]) is None
    assert coverage.check(violations, []) is None


def test_a_sweep_is_the_same_case_in_whatever_order_its_records_come(airline_run):
    task = next(each for each in airline_run.tasks() if "sweep" in each.case.devices)
    pairs = zip(task.case.ladders, task.case.verdicts, strict=True)
    verdicts = tuple(verdicts[::-1] if ladder.each else verdicts for ladder, verdicts in pairs)
    assert verdicts != task.case.verdicts
    twin = task.model_copy(update={"case": task.case.model_copy(update={"verdicts": verdicts})})
    assert case_key(twin) == case_key(task)


def test_a_case_that_names_an_unknown_clause_is_a_finding_under_the_guard(airline, tasks):
    damaged = first(tasks, lambda task: task.case)
    damaged.case.ladders[0] = Ladder("chat", (Ask(words="", act="chat", talk="no.such-clause"),))
    (finding,) = guarded(airline, lambda: inspect(airline, damaged)).findings
    assert (finding.check, finding.severity) == ("replay", "error")
    assert "no.such-clause" in finding.detail
    assert "no.such-clause" in why_left_out(airline, airline.in_tau1(), damaged)
