"""The model author with a pack's tools, and the model as the voice of a pack's rules."""

import json
from pathlib import Path

import pytest

from clausewalk import open_run
from clausewalk.generator.store import Store
from clausewalk.policies.core.loader import load_pack
from clausewalk.quality.judges.rewording import changed_facts
from clausewalk.task.record import Scenario, Task
from tests.support.harness import Harness
from tests.support.scripted_staff import Staff, parts_of

CODE = '''
from clausewalk.pack import Domain, ToolError, tool

@tool()
def get_booking(db, booking_id: str):
    """A booking."""
    return db["bookings"][booking_id]

@tool(writes=True)
def cancel_booking(db, booking_id: str):
    """Cancel a booking."""
    if booking_id not in db["bookings"]:
        raise ToolError("no such booking")
    booking = db["bookings"][booking_id]
    booking["status"], booking["paid"] = "cancelled", booking["paid"] - 10
    return booking

domain = Domain(tools=[get_booking, cancel_booking])
'''


def written(reply, *, row=None, table="bookings", tools=("get_booking", "cancel_booking"), booking=None):
    id_ = reply["rows"][0]["id"]
    record = json.dumps({"booking_id": id_, "status": "booked", "paid": 40} if row is None else row)
    arguments = json.dumps({"booking_id": booking or id_})
    return reply | {
        "rows": [{"table": table, "id": id_, "json_object": record}],
        "actions": [{"tool": tool, "json_arguments": arguments} for tool in tools],
    }


@pytest.fixture
def generate(desk):
    desk("split", "hire.md", "--model", "openai/a", "--out", "hire")
    Path("hire/pack.py").write_text(CODE)
    Path("tables").mkdir()
    Path("tables/bookings.csv").write_text("booking_id,status,paid\nB1,booked,25\n")
    Path("db.json").write_text('{"bookings": {"B1": {"booking_id": "B1", "status": "booked", "paid": 25}}}')
    desk.staff = Staff(author=lambda parts, reply: written(reply))
    return lambda *arguments: desk("--domain", "hire", "--model", "openai/a", "--out", "run", *arguments)


def test_gold_is_replayed_judged_and_scores_in_the_harness(desk, generate):
    assert "Add --db" in generate("--n", 3).err
    done = generate("--n", 3, "--db", "tables")
    assert (done.status, "--assertion-llm" in done.out) == (0, False)
    harness, pack = Harness("run"), load_pack("hire")
    for task in open_run("run").tasks():
        assert (task.assurance, [call.name for call in task.actions]) == ("replayed", ["cancel_booking"])
        assert harness.disagreement(pack, task) is None
        assert harness.play(task.id, []).reward == 0
    assert all("calls cancel_booking" in parts_of(body)["expected"] for body in desk.asked("policy"))
    assert generate("--n", 3, "--db", "db.json", "--json").json["model_calls"] == 0
    assert desk("fill", "run", "--n", 1, "--json").json["assurance"] == {"replayed": 4}
    Path("tables/bookings.csv").write_text("booking_id,status\nB1,booked\n")
    assert "another --db" in generate("--n", 9, "--db", "tables").err


@pytest.mark.parametrize(
    ("fault", "check", "says"),
    [
        ({"booking": "B0"}, "replay", "no such booking"),
        ({"row": {"booking_id": "B2", "status": "booked", "paid": "forty"}}, "replay", "TypeError"),
        ({"tools": ["get_booking"]}, "idle", "does nothing"),
        ({"tools": ["cancel_bookings"]}, "author", 'Did you mean "cancel_booking"'),
        ({"row": {"booking_id": "B2"}}, "author", "lacks status, paid"),
        ({"row": [1]}, "author", "one JSON object"),
        ({"row": {"paid": float("nan")}}, "author", "not valid JSON"),
        ({"table": "orders"}, "author", 'no table "orders"'),
    ],
)
def test_rows_or_gold_that_do_not_hold_are_rejected_before_any_judge(desk, generate, fault, check, says):
    met = []

    def author(parts, reply):
        met.append(parts["customer"])
        return written(reply, **fault) if parts["customer"] == met[0] else written(reply)

    desk.staff = Staff(author=author)
    assert generate("--n", 1, "--db", "db.json").status == 0
    [rejection] = Store(Path("run")).rejections()
    assert (rejection.findings[0].check, says in rejection.findings[0].detail) == (check, True)
    assert len(desk.asked("violations")) == 1


def test_a_sample_without_tools_shapes_the_rows_of_judged_tasks(desk, generate):
    assert desk.generate("--n", 1, "--db", "tables").status == 0
    [task] = open_run("run").tasks()
    assert (task.assurance, task.actions, *task.rows["bookings"].values()) == (
        "judged", None, {"booking_id": next(iter(task.rows["bookings"])), "status": "booked", "paid": 40},
    )  # fmt: skip


@pytest.mark.parametrize("domain", ["airline", "retail"])
def test_a_rewording_keeps_the_proved_answer_and_costs_four_calls(desk, domain):
    plain = desk("--domain", domain, "--judge", "openai/b", "--n", 8, "--out", "plain", "--json").json
    assert plain["usage"].keys() == {"judge-description", "judge-policy"}
    assert (plain["model_calls"], plain["policy_alignment"]) == (16, 10)
    done = desk("--domain", domain, "--model", "openai/a", "--n", 8, "--out", "run", "--json").json
    assert done["model_calls"] == 32
    for proved, task in zip(open_run("plain").tasks(), open_run("run").tasks(), strict=True):
        assert task.original == proved.scenario != task.scenario
        assert (task.assurance, task.actions, task.violations) == (
            "proved",
            proved.actions,
            proved.violations,
        )
    exported = Path(f"run/tau2/domains/{domain}/tasks.json").read_text()
    assert "Mind that." in exported


def test_a_rewording_that_drops_a_fact_is_mended_and_one_that_changes_the_sense_is_rejected(desk):
    def careless(parts, reply):
        lost = [text.translate(str.maketrans("", "", "0123456789")) for text in reply["paragraphs"]]
        return reply if "has lost" in parts.get("findings", "") else {"paragraphs": lost}

    met = []

    def judge(parts, reply):
        met.append(parts["original"])
        return {"differences": ["The fallback is gone."]} if parts["original"] == met[0] else reply

    desk.staff = Staff(reword=careless, rewording=judge)
    done = desk("--domain", "airline", "--model", "openai/a", "--n", 2, "--max-concurrency", 1, "--json").json
    assert (done["tasks"], done["repaired"], done["rejected"]) == (2, 2, {"rewording": 1})
    for task in open_run("outputs/airline").tasks():
        assert task.scenario.reason_for_call == f"{task.original.reason_for_call} Mind that."


ORIGINAL = "Move trip 2TZKA9 from May 20 to May 21, with two bags for Ana Ruiz.\n\nPay at most $1,200.50."


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("Move trip", "Please shift booking", None),
        ("two bags", "2 bags", None),
        ("$1,200.50", "1200.50 dollars", None),
        ("2TZKA9", "2TZKA8", "has lost 2tzka9"),
        ("two bags", "three bags", "has lost 2"),
        ("Ana Ruiz", "Anna Ruiz", "has lost Ana"),
        ("$1,200.50", "$1,200", "has lost 1200.50"),
        ("May 20 to May 21", "May 21 to May 20", "in that order"),
        ("Pay", "Within 3 days, pay", "has gained 3"),
        (" for Ana Ruiz.\n\nPay", ".\n\nFor Ana Ruiz, pay", "has lost Ana, Ruiz"),
    ],
)
def test_facts_are_compared_paragraph_by_paragraph(old, new, says):
    task = Task(id="t", scenario=Scenario(task_instructions=ORIGINAL.replace(old, new)))
    found = " ".join(changed_facts(task, Scenario(task_instructions=ORIGINAL)))
    assert says in found if says else not found


def test_a_changed_term_of_the_gold_is_caught(airline_run):
    changed = 0
    for task in airline_run.tasks():
        words = task.scenario.task_instructions
        if "business" in words and any(call.arguments.get("cabin") == "business" for call in task.actions):
            scenario = task.scenario.model_copy(
                update={"task_instructions": words.replace("business", "first")}
            )
            assert any(changed_facts(task.model_copy(update={"scenario": scenario}), task.scenario))
            changed += 1
        assert not any(changed_facts(task, task.scenario))
    assert changed


def test_an_audit_passes_a_reworded_run_in_every_format_and_finds_a_changed_fact(desk, gen):
    assert desk("--domain", "retail", "--model", "openai/a", "--n", 4, "--out", "run").status == 0
    for form in ("tau2", "tau1", "jsonl"):
        assert gen("export", "run", "--format", form, "--out", form).status == 0
        assert gen("audit", form, "--json").json["findings"] == []
    path = Path("tau2/tau2/domains/retail/tasks.json")
    tasks = json.loads(path.read_text())
    tasks[1]["user_scenario"]["instructions"]["task_instructions"] += " Spend no more than $31."
    path.write_text(json.dumps(tasks))
    [finding] = gen("audit", path, "--json").json["findings"]
    assert (finding["task"], finding["check"], finding["severity"]) == (tasks[1]["id"], "rewording", "error")


def test_a_model_written_run_can_be_audited_calibrated_and_reviewed(desk, gen):
    made = desk.generate("--n", 8, "--json").json
    audited = desk("audit", "run", "--judge", "openai/b", "--json")
    assert (audited.status, audited.json["clauses"]) == (0, made["clauses"])
    assert gen("audit", "run", "--json").json["clauses"] == made["clauses"]
    # The scripted judge gives every task 10.
    assert desk("calibrate", "run", "--judge", "openai/b", "--json").json["problems"]
    assert gen("review", "run", "--to", "sheet.csv").status == 0
    assert gen("vary", "run", "--seed", 1, "--out", "varied").status == 2
