"""Task sets as other tools write them. Each is one of our own tasks, without its case, in another form."""

import json

import pytest
import tomli_w

import clausewalk
from clausewalk.formats.task_files import read_tasks
from clausewalk.plumbing.errors import InputError
from tests.support.saved_results import write

CARDS = {
    "credit_card_1": {"source": "credit_card", "id": "credit_card_1", "brand": "visa", "last_four": "0001"},
    "paypal_2": {"source": "paypal", "id": "paypal_2"},
}
ADDRESS = {
    "address1": "1 Elm",
    "address2": "",
    "city": "Boston",
    "country": "USA",
    "state": "MA",
    "zip": "02101",
}
SWAP = {"order_id": "#W1", "item_ids": ["21"], "new_item_ids": ["22"], "payment_method_id": "paypal_2"}
TOOL, WORDS = "modify_pending_order_items", "You are pat_1. Change the red mug in #W1 to the blue one."


def shop(status="pending"):
    def mug(id_, colour):
        return {"item_id": id_, "options": {"color": colour}, "price": 10.0}

    variants = {id_: mug(id_, c) | {"available": True} for id_, c in (("21", "red"), ("22", "blue"))}
    name = {"first_name": "Pat", "last_name": "Test"}
    user = {"user_id": "pat_1", "name": name, "address": ADDRESS, "email": "pat@example.com"}
    order = {"order_id": "#W1", "user_id": "pat_1", "address": ADDRESS, "status": status, "fulfillments": []}
    order["items"] = [mug("21", "red") | {"name": "Mug", "product_id": "1"}]
    order["payment_history"] = [
        {"transaction_type": "payment", "amount": 10.0, "payment_method_id": "paypal_2"}
    ]
    return {
        "products": {"1": {"name": "Mug", "product_id": "1", "variants": variants}},
        "users": {"pat_1": user | {"payment_methods": CARDS, "orders": ["#W1"]}},
        "orders": {"#W1": order},
    }


def task(id_="1", words=f"{WORDS} Use paypal.", tool=TOOL, **more):
    criteria = {"actions": [{"name": tool, "arguments": SWAP}]}
    return {"id": id_, "user_scenario": {"instructions": words}, "evaluation_criteria": criteria, **more}


@pytest.fixture
def audit(tmp_path):
    write(tmp_path / "db.json", shop())
    return lambda *tasks, **options: clausewalk.audit(
        write(tmp_path / "tasks.json", list(tasks)), out=tmp_path / "out", **options
    )


def as_text(record, *keys):
    return record | {key: json.dumps(record[key]) for key in keys}


@pytest.mark.parametrize(
    "record",
    [
        as_text(task(), "evaluation_criteria", "user_scenario"),
        task(initial_state="null", ticket=None),
        {"config": {"domain": "retail"}, "task": task()},
        {"extra_info": as_text({"task": task()}, "task")},
        {
            "instruction": f"{WORDS} Use paypal.",
            "actions": [{"name": TOOL, "arguments": SWAP}],
            "outputs": None,
        },
        {"instruction": f"{WORDS} Use paypal.", "actions": [{"name": TOOL, "kwargs": json.dumps(SWAP)}]},
    ],
)
def test_each_form_of_a_task_is_read_and_replayed(audit, record):
    summary = audit(record).summary
    assert (summary.tasks, summary.replayed, summary.findings) == (1, 1, [])


def test_wrapped_tasks_of_two_domains_are_not_audited_as_one(audit):
    with pytest.raises(InputError, match="entry 2 is of the domain 'gym'"):
        audit({"domain": "retail", "task": task()}, {"domain": "gym", "task": task()})


def test_a_form_that_is_not_read_is_named(audit, tmp_path):
    with pytest.raises(InputError, match="has the keys 'prompt', 'label'"):
        audit({"prompt": "Hello", "label": 1})
    with pytest.raises(InputError, match="this is Parquet"):
        list(read_tasks(write(tmp_path / "tasks.parquet", [])))


def test_each_task_is_replayed_on_the_database_that_it_names(audit, tmp_path):
    (tmp_path / "late.toml").write_text(tomli_w.dumps(shop("cancelled")))
    findings = audit(task("1"), task("2", db_path="late.toml")).summary.findings
    assert [(each.task, each.check) for each in findings if each.severity == "error"] == [("2", "replay")]
    with pytest.raises(InputError, match='db_path "absent'):
        audit(task(db_path="absent.json"))


def test_an_audit_that_replayed_nothing_fails_and_one_that_replayed_some_says_how_many(audit):
    unknown = task("2", initial_state={"initialization_actions": [{"func_name": "set_phone"}]})
    nothing, some = audit(unknown), audit(task(), unknown)
    assert (nothing.summary.replayed, some.summary.replayed, some.shortfall) == (0, 1, None)
    assert "could be replayed" in nothing.shortfall
    assert "could be replayed" in audit(task(evaluation_criteria={"actions": []}), unknown).shortfall
    assert some.summary.methods["checks"].startswith("1 of 2 tasks")


def test_without_a_pack_the_checks_that_need_none_are_run(audit):
    def opening(id_, call):
        return task(id_, tool="reissue", initial_state={"initialization_actions": [{"func_name": call}]})

    result = audit(opening("a", "expire"), opening("b", "freeze"), opening("c", "freeze"))
    assert (result.shortfall, result.summary.replayed) == (None, None)
    assert [(each.task, each.check) for each in result.summary.findings] == [("c", "duplicate")]
    assert result.summary.checks["grounding"] == {"passed": 0, "failed": 0, "not_apply": 3}


@pytest.mark.parametrize(("words", "warned"), [("", True), ("Use the original payment method.", False)])
def test_the_card_that_paid_is_a_choice_where_another_is_as_lawful(audit, words, warned):
    findings = audit(task(words=f"{WORDS} {words}")).summary.findings
    assert any("the description picks none" in each.detail for each in findings) == warned


def test_a_python_file_is_read_and_never_run(tmp_path):
    listed = f"[Task(instruction='Swap.', actions=[Action(name='{TOOL}', kwargs={SWAP})], outputs=[])]"
    (tmp_path / "tasks.py").write_text(f"raise SystemExit\nTASKS: list = {listed}\n")
    (entry,) = read_tasks(tmp_path / "tasks.py")
    assert [(call.name, call.arguments) for call in entry.task.actions] == [(TOOL, SWAP)]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("TASKS = [Task(instruction=words(), actions=[])]", r'line 1 has "words\(\)"'),
        ("TASKS = [Task(instruction='a', actions=[])]\nTASKS += MORE", "line 2 works on TASKS"),
        ("TASKS = load()", "no plain list"),
        ("TASKS = [", "not valid Python"),
    ],
)
def test_python_that_would_have_to_run_is_refused_with_its_line(tmp_path, source, cause):
    (tmp_path / "tasks.py").write_text(source)
    with pytest.raises(InputError, match=cause):
        list(read_tasks(tmp_path / "tasks.py"))
