import csv
import json
import shutil

import pytest

import clausewalk
from clausewalk.generator.trials import check_given
from clausewalk.policies.core.loader import built_in_names, load_pack
from tests.support.manual import ROOT, commands
from tests.support.scripted_model import ScriptedModel
from tests.support.scripted_reader import ScriptedReader

NOTICE = ":booking_id.day - :today < 2"
LOOK_UPS = """
[lookups.member]
doc = "A member."
table = "members"
by = { member_id = "id" }

[lookups.classes]
doc = "The classes."
table = "classes"
"""


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """The manual's pack, which is small and so quick to check."""
    folder, page = tmp_path_factory.mktemp("studio"), ROOT / "docs" / "data-packs.md"
    (folder / "policy.md").write_text(commands(page, "markdown")[0], encoding="utf-8")
    (folder / "pack.toml").write_text(commands(page, "toml")[0], encoding="utf-8")
    assert not clausewalk.check(folder, record=True).errors
    return folder


@pytest.fixture
def studio(recorded, tmp_path):
    return shutil.copytree(recorded, tmp_path / "studio")


@pytest.fixture
def library(tmp_path):
    return clausewalk.init(tmp_path / "mine", source="library")


@pytest.fixture
def shop(tmp_path):
    folder = clausewalk.init(tmp_path / "shop")
    assert not clausewalk.check(folder, record=True).findings
    return folder


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def errors(result):
    return {(each.check, each.clause) for each in result.errors}


@pytest.mark.parametrize("name", built_in_names())
def test_a_built_in_pack_passes_and_its_examples_catch_slips_in_its_sql(name, gen):
    result = gen("check", name, "--json")
    assert (result.status, result.json["findings"]) == (0, [])
    assert result.json["examples"]["nobody"] > 10
    if load_pack(name).data:
        assert result.json["mutants"]["caught"] >= 0.95 * result.json["mutants"]["tried"] > 0


def test_an_inverted_rule_fails_its_examples_and_generates_nothing(studio, gen, tmp_path):
    edit(studio / "pack.toml", NOTICE, ":booking_id.day - :today >= 2")
    assert ("examples", "cancel.notice") in errors(clausewalk.check(studio))
    refused = gen("--domain", studio, "--n", 2, "--out", tmp_path / "run")
    assert refused.status == 2
    assert "examples.json" in refused.err
    assert not (tmp_path / "run").exists()


def test_a_run_is_neither_filled_nor_varied_from_a_pack_that_fails_its_examples(studio, gen, tmp_path):
    run = clausewalk.generate(studio, n=2, out=tmp_path / "run").path
    edit(studio / "pack.toml", NOTICE, ":booking_id.day - :today <= 2")
    for result in (gen("fill", run), gen("vary", run, "--twins", "--out", tmp_path / "twins")):
        assert result.status == 2
        assert "of its examples" in result.err


def test_a_change_that_is_meant_passes_once_it_is_recorded(studio):
    edit(studio / "pack.toml", NOTICE, ":booking_id.day - :today <= 2")
    assert not clausewalk.check(studio, record=True).errors


def test_an_inverted_python_rule_generates_nothing(shop, gen, tmp_path):
    edit(shop / "rules.py", " > ", " <= ")
    assert gen("check", shop).status == 1
    assert "of its examples" in gen("--domain", shop, "--n", 2, "--out", tmp_path / "run").err


@pytest.mark.parametrize("files", [["policy.md"], ["policy.md", "pack.toml"]])
def test_a_number_changed_in_the_text_alone_is_caught(studio, files):
    for name in files:
        edit(studio / name, "at least 2 days", "at least 4 days")
    assert {check for check, _ in errors(clausewalk.check(studio))} & {"load", "numbers"}


def test_a_number_changed_outside_every_clause_is_caught(studio):
    edit(studio / "policy.md", "May 5", "May 6")
    [error] = clausewalk.check(studio).errors
    assert "lost 5 and gained 6" in error.detail


@pytest.mark.parametrize(
    ("bookings", "problem"),
    [
        ("", "reads bookings.day, which no look-up shows"),
        ('by = { booking_id = "id" }', "cancel_booking needs an id of bookings"),
        ('by = { booking_id = "id" }', "whose arguments the agent cannot know"),
    ],
)
def test_a_fact_that_no_look_up_leads_to_is_named(studio, bookings, problem):
    more = bookings and f'[lookups.booking]\ndoc = "A booking."\ntable = "bookings"\n{bookings}\n'
    with (studio / "pack.toml").open("a", encoding="utf-8") as file:
        file.write(f"\n{LOOK_UPS}{more}")
    assert any(problem in each.detail for each in clausewalk.check(studio).errors if each.check == "look-ups")


def test_a_term_that_no_rule_follows_is_named(studio):
    edit(studio / "pack.toml", ">= :max_bookings", ">= 3 + 0 * :max_bookings")
    assert ("terms", None) in errors(clausewalk.check(studio))


@pytest.mark.parametrize(
    "edits",
    [
        {"booking_id.day": "booking_id.dey", "class_id.price": "class_id.prize"},
        {"count =": "cont =", "noun =": "nuon ="},
        {'"Give no medical': '"Give medical', '"A class costs': '"A course costs'},
    ],
)
def test_mistakes_that_stop_a_pack_from_loading_are_listed_together(studio, gen, edits):
    for old, new in edits.items():
        edit(studio / "pack.toml", old, new)
    result = gen("check", studio, "--json")
    assert result.status == 1
    assert [each["check"] for each in result.json["findings"][:2]] == ["load", "load"]


def test_a_slip_that_no_case_can_show_is_put_in_words(studio):
    edit(studio / "pack.toml", NOTICE, f"{NOTICE} and :booking_id.day < :today + 90")
    details = " ".join(each.detail for each in clausewalk.check(studio, record=True).findings)
    assert "no example would notice `(90 + 1)` for `90` in `:today + 90 and :reason`. No case" in details


def test_a_built_in_pack_is_never_rewritten(gen):
    assert "gen init" in gen("check", "library", "--record").err


def with_verdicts(sheet, verdicts):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {"verdict": verdicts(at), "note": "Too strict"} for at, row in enumerate(rows))
    return sheet


def test_an_example_that_a_person_rejects_fails_the_check(shop, tmp_path):
    sheet = clausewalk.examples_sheet(shop, out=tmp_path / "examples.csv")
    result = clausewalk.check(shop, sheet=with_verdicts(sheet, lambda at: "Confirmed" if at else "rejected"))
    [error] = result.errors
    assert "Too strict" in error.detail
    assert result.examples["nobody"] == 1


def test_a_sheet_with_one_bad_verdict_records_none(shop, tmp_path, gen):
    sheet = clausewalk.examples_sheet(shop, out=tmp_path / "examples.csv")
    result = gen("check", shop, "--from", with_verdicts(sheet, lambda at: "maybe" if at == 3 else "yes"))
    assert result.status == 2
    assert "maybe" in result.err
    assert "person" not in (shop / "examples.json").read_text(encoding="utf-8")


def read(folder, right, monkeypatch, **options):
    (folder / "examples.json").unlink()
    reader = ScriptedReader(monkeypatch, load_pack(right), **options)
    model = ScriptedModel(lambda request: reader(request.body))
    return check_given(folder, [model], record=True), model


def test_a_reader_confirms_right_rules_without_seeing_one(studio, recorded, monkeypatch):
    result, model = read(studio, recorded, monkeypatch)
    assert (result.errors, list(result.examples)) == ([], ["model scripted"])
    shown = json.dumps([[each.prefix, each.body] for each in model.requests if "<cases>" in each.body])
    assert "Records" in shown
    assert "cancel.notice" not in shown
    assert NOTICE not in shown


@pytest.mark.parametrize(
    ("old", "new", "clause"),
    [
        (NOTICE, ":booking_id.day - :today <= 2", "cancel.notice"),
        ("'gold', 2, 1)", "'gold', 4, 1)", "book.price"),
    ],
)
def test_a_reader_finds_a_wrong_rule_and_nothing_is_recorded(studio, recorded, monkeypatch, old, new, clause):
    edit(studio / "pack.toml", old, new)
    assert ("reader", clause) in errors(read(studio, recorded, monkeypatch)[0])
    assert not (studio / "examples.json").exists()


def test_a_reader_finds_a_wrong_duty(library, monkeypatch):
    edit(library / "pack.toml", ">= :trace_days", "> :trace_days")
    assert ("reader", "parcel.trace") in errors(read(library, "library", monkeypatch)[0])


def test_a_reader_that_allows_everything_confirms_nothing(studio, recorded, monkeypatch):
    result, _ = read(studio, recorded, monkeypatch, verdict="allow")
    assert errors(result) == {("judge", None)}
