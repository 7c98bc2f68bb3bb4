import json
import shutil

import pytest

import clausewalk
from clausewalk.api.run import publish
from clausewalk.generator.store import Store
from clausewalk.policies.core.loader import source_folder
from tests.support.browser import MARKUP, cut_off

ADDED = f"""
[origin]
model = "some/model"

[[unclear]]
question = {json.dumps(MARKUP)}
avoid.renew_loan = ":loan_id.due = :today and :loan_id.renewals = 1"
"""


@pytest.fixture(scope="module")
def moved(tmp_path_factory):
    """A run of a compiled pack that is gone, and the report that the run had before."""
    folder = tmp_path_factory.mktemp("rules")
    pack = shutil.copytree(source_folder("library"), folder / "pack")
    (pack / "pack.toml").write_text((pack / "pack.toml").read_text("utf-8") + ADDED, "utf-8")
    run = clausewalk.generate(pack, n=2, terms={"max_owed": 15}, out=folder / "run")
    before = (run.path / "report.html").read_bytes()
    shutil.rmtree(pack)
    return run.path.rename(tmp_path_factory.mktemp("elsewhere") / "run"), before


def test_a_rule_stands_beside_its_clause_with_its_examples_under_the_open_questions(visit, moved):
    page = visit(moved[0] / "report.html", 390)
    page.eval_on_selector_all(".examples", "all => all.forEach(each => each.open = true)")
    text = page.inner_text(".rule:has([data-clause='borrow.fees'])")
    assert "add up to more than $15" in text and "With max_owed = 15." in text
    assert "Refuse renew_loan when" in text and "status = 'unpaid') > :max_owed" in text
    assert "refused (borrow.fees)" in text and "allowed" in text
    examples = json.loads((source_folder("library") / "examples.json").read_text("utf-8"))["examples"]
    assert page.locator(".examples li").count() == len(examples)
    assert "compiled by some/model" in page.inner_text("#rules .lead")
    assert "max_owed = 25" in page.inner_text("#rules .notice")
    assert page.inner_text(".questions").startswith(MARKUP)
    assert cut_off(page) == []


def test_a_moved_run_keeps_its_rules_and_examples_without_its_pack(moved, tmp_path):
    run = shutil.copytree(moved[0], tmp_path / "run")
    (run / "report.html").unlink()
    publish(Store(run))
    assert (run / "report.html").read_bytes() == moved[1]


def test_damaged_examples_cost_the_report_nothing_else(moved, tmp_path):
    run = shutil.copytree(moved[0], tmp_path / "run")
    (run / "tau2" / "pack" / "examples.json").write_text("{", "utf-8")
    publish(Store(run))
    html = (run / "report.html").read_text("utf-8")
    assert "examples.json cannot be read" in html and "Refuse renew_loan when" in html


def test_a_python_pack_has_no_such_view(airline_run):
    assert 'id="rules"' not in (airline_run.path / "report.html").read_text("utf-8")
