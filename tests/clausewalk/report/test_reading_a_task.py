"""An open task gives the reason for each verdict."""

import shutil
from pathlib import Path

import clausewalk
from clausewalk.api.run import publish
from clausewalk.api.vary import vary
from clausewalk.generator.store import Store
from clausewalk.policies.core.clause import Clause
from clausewalk.quality.finding import Finding
from clausewalk.report.policy_text import clause_contexts
from clausewalk.task.record import Alignment, Fact
from tests.support.browser import is_in_view, plain

FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "format-1" / "run"


def test_each_decision_has_its_verdict_clauses_facts_and_calls(visit, airline_run, tasks):
    page = visit(airline_run.path / "report.html")
    for task in tasks[:5]:
        page.locator(".task > summary").nth(task.index).click()
        shown = [text for text in page.locator(".decision").all_inner_texts() if "Conduct:" not in text]
        for decision, text in zip(task.decisions, shown, strict=True):
            assert text.startswith("Refused") is decision.refused
            assert all(clause in text for clause in decision.clauses)
            assert all(f"{fact.table} {fact.id}" in text for fact in decision.because)
        assert all(call.name in "".join(shown) for call in task.actions[: -1 if task.hands_over else None])
        whole = " ".join(page.inner_text(".opened").split())
        assert all(" ".join(words.split()) in whole for words in (task.scenario.text, *task.expected))


def test_facts_are_in_words_and_lead_to_the_marked_field_of_their_record(visit, report):
    trip = {"made": "2024-05-14T13:54:00", "due": "2024-05-12", "party": [{"name": "Ann"}], "cabin": "basic"}
    because = [Fact("trips", "T1", field, value) for field, value in trip.items()]
    changed = [Fact("trips", "T1", "cabin", "economy"), Fact("fees", "F1", "paid", False)]
    finding = Finding(check="policy", detail="It is forbidden.", because=because, changed=changed)
    task = plain("a", rows={"trips": {"T1": trip | {"seat": "4A"}}})
    page = visit(report([task], findings={"a": [finding]}, now="2024-05-15T15:00:00"), fragment="#task=a")
    assert page.locator(".finding li").all_text_contents() == [
        "trips T1: made May 14 at 13:54, 25 hours 6 minutes ago · due May 12, 3 days ago · party 1 (name Ann)"
        " · cabin basic, and after an earlier call economy",
        "fees F1, after an earlier call: paid no",
    ]
    page.click(".finding .jump")
    assert is_in_view(page.locator(".record"))
    assert page.locator(".deciding > dt").all_text_contents() == list(trip)


def test_a_refusal_that_an_earlier_call_brought_about_has_that_change(tmp_path):
    run = clausewalk.generate("retail", n=20, out=tmp_path / "run")
    decisions = [each for task in run.tasks() for each in task.decisions if "order.one-shot" in each.clauses]
    statuses = {fact.value for each in decisions for fact in each.changed if fact.field == "status"}
    assert statuses and statuses <= {"return requested", "exchange requested", "pending (item modified)"}


def test_a_twin_stands_beside_its_source_with_the_difference_marked(visit, tmp_path):
    source = clausewalk.generate("airline", n=3, out=tmp_path / "run")
    twins = vary(source.path, twins=True, out=tmp_path / "twins")
    twin = next(twins.tasks())
    page = visit(twins.path / "report.html", fragment=f"#task={twin.id}")
    theirs, ours = set(source.task(twin.twin_of).expected), set(twin.expected)
    marked = set(page.locator(".differs").all_text_contents())
    assert marked & (theirs | ours) == theirs ^ ours != set()
    assert f"Its source, {twin.twin_of}" in page.inner_text(".opened")


def test_the_judges_reasons_are_shown(visit, report):
    said = Alignment(policy=9, reasons=["The fee is right."], evidence={"fees.late": "Ask for a waiver."})
    text = visit(report([plain("a", alignment=said)]), fragment="#task=a").inner_text(".opened")
    assert all(words in text for words in ("policy: 9 of 10", "The fee is right.", "“Ask for a waiver.”"))


def test_a_run_of_the_first_release_shows_its_verdicts_and_says_what_it_lacks(visit, tmp_path):
    store = Store(shutil.copytree(FORMAT_1, tmp_path / "run"))
    publish(store)
    task = next(store.tasks())
    page = visit(store.path / "report.html", fragment=f"#task={task.id}")
    assert set(page.locator(".decision .clause > code").all_text_contents()) == set(task.violations)
    assert "does not store its deciding facts" in page.inner_text(".opened")
    assert page.locator(".record").count() == sum(map(len, task.rows.values()))
    assert set(page.locator("[data-label='Tasks just within it']").all_text_contents()) == {"not measured"}


def context(policy, quote, **fields):
    return clause_contexts(policy, [Clause(id="a.b", flow="a", quote=quote, **fields)])["a.b"].striptags()


def test_a_clause_keeps_the_list_that_it_completes_and_loses_unrelated_items():
    policy = "Refund only if:\n\n- it is new;\n- it is broken.\n\n# Never\n\n- Swear.\n- Lie.\n"
    assert context(policy, "it is new") == "Refund only if: it is new; it is broken."
    assert context(policy, "Lie.") == "Lie."
    assert context(policy, "Lie.", heading="Never") == "Never Lie."
