"""Tasks derived from a data pack: sound, balanced, and never in a zone that the policy leaves unclear."""

import os
import subprocess
import sys
from collections import Counter

import pytest

import clausewalk
from clausewalk.generator.twins import twin_of
from clausewalk.plumbing.errors import PackError
from clausewalk.policies.core.loader import load_pack
from clausewalk.policies.data.tasks.several import in_any_order
from clausewalk.policies.data.tasks.wording import Wording
from clausewalk.task.record import Task
from tests.support.data_packs import built_in, edited, library_rows

POLICY = """Ein Termin wird nur bis 2 Tage vorher abgesagt, außer bei Krankheit.
Eine Buchung kostet 15 € Pfand. Ein Konto wird nie gelöscht."""
CLINIC = """
format = 1
today = 2025-06-10
currency = "{} €"
customer = { table = "patients", known = "Sie sind {name}, geboren am {born}." }
wording.ask = "Bitten Sie darum, {ask}."
wording.say = "Sagen Sie, dass {words}."
wording.expect = "Sagen Sie, dass {what} {amount} sein soll."
wording.accept = "Lassen Sie sich korrigieren."
wording.date = "{day}.{month}.{year}"

[tables.patients]
noun = "Patient"
columns.name = { like = "name" }
columns.born = { type = "date", range = [-25000, -7000] }
columns.deleted = { type = "bool", initial = "false" }

[tables.visits]
noun = "Termin"
count = [0, 4]
columns.patient = { ref = "patients" }
columns.on_day = { type = "date", range = [0, 12] }
columns.cancelled = { type = "bool" }
columns.deposit = { type = "money", initial = "15" }

[actions.book]
doc = "Bucht einen Termin."
ask = "einen Termin am {on_day} zu buchen"
args.patient = { ref = "patients" }
args.on_day = { type = "date", range = [1, 12] }
args.deposit = { type = "money", called = "das Pfand" }
do = "insert into visits (patient, on_day, cancelled, deposit) values (:patient, :on_day, false, :deposit)"

[actions.cancel]
doc = "Sagt einen Termin ab."
ask = "{visit} abzusagen"
args.visit = { ref = "visits" }
says.reason = { plans = "Sie verhindert sind", ill = "Sie krank sind" }
needs.offen = "not :visit.cancelled"
do = "update visits set cancelled = true where id = :visit"

[actions.erase]
doc = "Löscht ein Konto."
ask = "Ihr Konto zu löschen"
args.patient = { ref = "patients" }
do = "update patients set deleted = true where id = :patient"

[[clause]]
id = "cancel.notice"
quote = "Ein Termin wird nur bis 2 Tage vorher abgesagt"
refuse.cancel = ":visit.on_day - :today < 2 and :reason <> 'ill'"

[[clause]]
id = "book.deposit"
quote = "Eine Buchung kostet 15 € Pfand."
amount.book.deposit = "15"

[[clause]]
id = "erase.never"
quote = "Ein Konto wird nie gelöscht."
refuse.erase = "true"

[[unclear]]
question = "Gilt das auch am Tag selbst?"
avoid.cancel = ":visit.on_day = :today"
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return clausewalk.generate("library", n=100, out=tmp_path_factory.mktemp("library") / "run")


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clinic")
    (folder / "policy.md").write_text(POLICY, encoding="utf-8")
    (folder / "pack.toml").write_text(CLINIC, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def clinic_tasks(clinic, tmp_path_factory):
    return list(clausewalk.generate(clinic, n=25, out=tmp_path_factory.mktemp("run") / "run").tasks())


def calls(task, name):
    return [call for ladder in task.ladders for ask in ladder.asks for call in ask.calls if call.name == name]


def test_a_hundred_tasks_cover_the_library(library):
    assert library.summary.coverage == 1.0


def test_every_kind_of_device_is_derived(library):
    used = {device for task in library.tasks() for device in task.case.devices}
    assert {"fallback", "claim", "description", "ambiguity", "sweep", "order-trap"} <= used


def test_claims_and_fallbacks_come_on_both_sides(library):
    claimed, fallen_back = Counter(), Counter()
    for task in library.tasks():
        for decision in (each for each in task.decisions if each.first):
            ladder = task.ladders[decision.ladder]
            claimed[decision.refused] += bool(ladder.asserted)
            fallen_back[decision.refused] += len(ladder.asks) > 1 and not ladder.each
    assert min(claimed[True], claimed[False], fallen_back[True], fallen_back[False]) >= 5


def test_a_claim_that_names_a_loan_by_its_book_fits_one_loan(library):
    claims = [(task, fact) for task in library.tasks() for each in task.ladders for fact in each.asserted]
    books = [
        [row["book"] for row in task.rows["loans"].values()].count(task.rows["loans"][fact.id]["book"])
        for task, fact in claims
        if fact.table == "loans"
    ]
    assert len(books) >= 5 and set(books) == {1}


def test_a_twin_has_the_same_words_and_another_gold(library):
    pack, tasks = load_pack("library"), list(library.tasks())[:20]
    twins = [(task, twin_of(pack, task, id="twin", index=0)) for task in tasks]
    twins = [(task, twin) for task, twin in twins if isinstance(twin, Task)]
    assert len(twins) >= 16
    assert all(twin.scenario == task.scenario and twin.actions != task.actions for task, twin in twins)


def test_the_gold_postage_is_that_of_the_tier_at_the_time(library):
    checked = 0
    for task in library.tasks():
        tier = next(iter(task.rows["members"].values()))["tier"]
        for call in task.actions:
            tier = call.arguments["tier_id"] if call.name == "change_tier" else tier
            if call.name == "borrow_books":
                each = task.rows["tiers"][tier]["postage"]
                assert call.arguments["postage"] == each * len(call.arguments["book_ids"])
                checked += 1
    assert checked


def test_calls_whose_order_matters_are_not_asked_for_at_once():
    actions = built_in("library").actions
    rows = library_rows(L2={"book": "B104"}, L3={"book": "B105", "status": "lost"})
    both = [{"loan_id": "L1"}, {"loan_id": "L2"}]
    assert in_any_order(actions["renew_loan"], rows, both)
    assert not in_any_order(actions["write_off_book"], rows, both)  # the second would be handed over


def test_a_rule_that_always_holds_and_a_fixed_amount_are_violated_too(clinic_tasks):
    violated = {clause for task in clinic_tasks for clause in task.violations}
    assert violated == {"cancel.notice", "book.deposit", "erase.never"}
    booked = [call for task in clinic_tasks for call in task.actions if call.name == "book"]
    assert {call.arguments["deposit"] for call in booked} == {15}


def test_no_ask_enters_an_unclear_zone(clinic_tasks):
    days = [
        t.rows["visits"][c.arguments["visit"]]["on_day"] for t in clinic_tasks for c in calls(t, "cancel")
    ]
    assert "2025-06-11" in days
    assert "2025-06-10" not in days


def test_what_only_the_customer_can_say_is_said_in_the_packs_own_words(clinic_tasks):
    asks = [ask for task in clinic_tasks for ladder in task.ladders for ask in ladder.asks if ask.claims]
    assert asks
    for ask in asks:
        assert ask.words.startswith("Bitten Sie darum, Termin ")
        assert ask.words.endswith("Sagen Sie, dass Sie krank sind.") == (ask.claims == {"reason": "ill"})


def test_the_hash_seed_changes_no_byte(clinic, tmp_path):
    code = "import sys, clausewalk; clausewalk.generate(sys.argv[1], n=12, out=sys.argv[2])"
    for seed in "12":
        command = [sys.executable, "-c", code, clinic, tmp_path / seed]
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": seed}, check=True)
    assert (tmp_path / "1/tasks.jsonl").read_bytes() == (tmp_path / "2/tasks.jsonl").read_bytes()


@pytest.mark.parametrize(
    ("line", "message"),
    [('asks = "Ask to {ask}."', r'wording\.asks: .* Did you mean "ask"'), ('ask = "Do it."', "wrong slots")],
)
def test_a_mistake_in_the_wording_is_named(line, message):
    with pytest.raises(PackError, match=message):
        Wording(edited(more=f"\n[wording]\n{line}\n"))
