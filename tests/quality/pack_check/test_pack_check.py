import csv
import json

import pytest

import clausewalk
from clausewalk.generator.trials import check_given
from clausewalk.policies.core.loader import built_in_names, load_pack
from tests.support.scripted_model import ScriptedModel
from tests.support.scripted_reader import ScriptedReader

OVERDUE = ":today > :loan_id.due"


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


def test_an_inverted_rule_fails_its_examples_and_generates_nothing(library, gen, tmp_path):
    edit(library / "pack.toml", OVERDUE, ":today <= :loan_id.due")
    assert ("examples", "renew.overdue") in errors(clausewalk.check(library))
    refused = gen("--domain", library, "--n", 2, "--out", tmp_path / "run")
    assert refused.status == 2
    assert "examples.json" in refused.err
    assert not (tmp_path / "run").exists()


def test_a_run_is_neither_filled_nor_varied_from_a_pack_that_fails_its_examples(library, gen, tmp_path):
    run = clausewalk.generate(library, n=2, out=tmp_path / "run").path
    edit(library / "pack.toml", OVERDUE, ":today >= :loan_id.due")
    for result in (gen("fill", run), gen("vary", run, "--twins", "--out", tmp_path / "twins")):
        assert result.status == 2
        assert "of its examples" in result.err


def test_a_change_that_is_meant_passes_once_it_is_recorded(library):
    edit(library / "pack.toml", OVERDUE, ":today >= :loan_id.due")
    assert not clausewalk.check(library, record=True).errors


def test_an_inverted_python_rule_generates_nothing(shop, gen, tmp_path):
    edit(shop / "rules.py", " > ", " <= ")
    assert gen("check", shop).status == 1
    assert "of its examples" in gen("--domain", shop, "--n", 2, "--out", tmp_path / "run").err


@pytest.mark.parametrize("files", [["policy.md"], ["policy.md", "pack.toml"]])
def test_a_number_changed_in_the_text_alone_is_caught(library, files):
    for name in files:
        edit(library / name, "at least 12 calendar", "at least 18 calendar")
    assert {check for check, _ in errors(clausewalk.check(library))} & {"load", "numbers"}


def test_a_number_changed_outside_every_clause_is_caught(library):
    edit(library / "policy.md", "adds 14 days", "adds 10 days")
    [error] = clausewalk.check(library).errors
    assert "lost 14 and gained 10" in error.detail


def test_a_fact_that_no_look_up_shows_is_named(library):
    with (library / "pack.toml").open("a", encoding="utf-8") as file:
        file.write('[lookups.member]\ndoc = "A member."\ntable = "members"\nby = { member_id = "id" }\n')
    details = [each.detail for each in clausewalk.check(library).errors if each.check == "look-ups"]
    assert any("reads loans.due, which no look-up shows" in each for each in details)


def test_a_term_that_no_rule_follows_is_named(library):
    edit(library / "pack.toml", ">= :trace_days", ">= 7 + 0 * :trace_days")
    assert ("terms", None) in errors(clausewalk.check(library))


def test_a_pack_that_does_not_load_is_a_finding(library, gen):
    edit(library / "pack.toml", OVERDUE, ":today > :loan_id.dew")
    result = gen("check", library, "--json")
    assert (result.status, result.json["findings"][0]["check"]) == (1, "load")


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


def read(folder, monkeypatch, **options):
    reader = ScriptedReader(monkeypatch, load_pack("library"), **options)
    model = ScriptedModel(lambda request: reader(request.body))
    return check_given(folder, [model], record=True), model


def test_a_reader_confirms_right_rules_without_seeing_one(library, monkeypatch):
    (library / "examples.json").unlink()
    result, model = read(library, monkeypatch)
    assert (result.errors, list(result.examples)) == ([], ["model scripted"])
    shown = json.dumps([[each.prefix, each.body] for each in model.requests])
    assert "renew.overdue" not in shown
    assert OVERDUE not in shown


@pytest.mark.parametrize(
    ("old", "new", "clause"),
    [
        (OVERDUE, ":today >= :loan_id.due", "renew.overdue"),
        ("12), 2, 1)", "12), 4, 1)", "lost.charge"),
        (">= :trace_days", "> :trace_days", "parcel.trace"),
    ],
)
def test_a_reader_finds_a_wrong_rule_and_nothing_is_recorded(library, monkeypatch, old, new, clause):
    (library / "examples.json").unlink()
    edit(library / "pack.toml", old, new)
    assert ("reader", clause) in errors(read(library, monkeypatch)[0])
    assert not (library / "examples.json").exists()


def test_a_reader_that_allows_everything_confirms_nothing(library, monkeypatch):
    result, _ = read(library, monkeypatch, verdict="allow")
    assert errors(result) == {("judge", None)}
