from pathlib import Path

import pytest

from clausewalk.api.score import score
from clausewalk.report import conversations
from tests.support.browser import MARKUP, cut_off, is_in_view, listed, opened, tab_to
from tests.support.harness import Script, gold
from tests.support.saved_results import results, save, simulation, write
from tests.support.scripted_agents import lawless

CORPUS = Path(__file__).parents[4] / "shared" / "corpus" / "airline"


@pytest.fixture(scope="module")
def path(airline, airline_run, tasks, tmp_path_factory):
    """A lawless agent that is idle in some tasks, against a perfect baseline."""

    def bad(task):
        return lawless(airline, task) if task.index % 5 else Script()

    folder = tmp_path_factory.mktemp("scores")
    baseline, worse = (
        save(folder / "good.json", airline, tasks[:20]),
        save(folder / "bad.json", airline, tasks[:20], bad),
    )
    return Path(score(worse, baseline=baseline, run=airline_run.path, out=folder).report)


@pytest.fixture(scope="module")
def corpus_path(tmp_path_factory):
    if not CORPUS.is_dir():
        pytest.skip("the τ-bench corpus is not beside the repository")
    out = tmp_path_factory.mktemp("corpus")
    return Path(
        score(CORPUS / "gpt-4o-trajectories.json", domain="airline", db=CORPUS / "db.json", out=out).report
    )


@pytest.mark.parametrize("width", [1280, 390])
def test_three_clicks_reach_the_message_that_broke_the_most_broken_clause(visit, corpus_path, width):
    page = visit(corpus_path, width)
    page.click("nav a[href='#faults']")
    page.click("#faults td a")
    page.click(".conversation > summary")
    fault = page.locator(".agent:has(.call) .fault:focus")
    assert is_in_view(fault)
    assert "Broke the policy with cancel_reservation" in fault.inner_text()
    assert fault.locator("code").inner_text() == "cancel.flown-segment"


def test_each_count_of_faults_lists_that_many_conversations_and_no_link_lists_none(visit, path):
    page = visit(path)
    follow = "link => (link.click(), [link.textContent, parseInt(byId('found').textContent)])"
    followed = page.eval_on_selector_all(":is(#faults, #thresholds) td a", f"all => all.map({follow})")
    assert len(followed) > 20
    for text, found in followed:
        assert found == int(text) if text.isdecimal() else found > 0, text


def test_a_regression_leads_by_keyboard_to_its_breach_and_the_address_keeps_it(visit, path):
    page = visit(path, 390)
    tab_to(page, "#thresholds a", 12)
    clause = page.inner_text(":focus")
    page.keyboard.press("Enter")
    tab_to(page, ".conversation > summary", 8)
    page.keyboard.press("Enter")
    assert page.inner_text(".fault:focus code") == clause
    conversation = opened(page)
    page.reload()
    assert opened(page) == conversation and is_in_view(page.locator(".fault:focus code"))
    page.go_back()
    assert opened(page) == [] and page.input_value("[name=fault]") == clause


def test_work_left_undone_is_marked_at_the_end_beside_the_gold(visit, path, tasks):
    page = visit(path, fragment=f"#conversation=bad/{tasks[0].id}/0")
    name = f"{tasks[0].actions[0].name}: left undone"
    page.get_by_role("button", name=name).first.click()
    assert page.inner_text(".talk > :last-child .fault:focus b") == name
    assert page.locator(".gold b").all_text_contents() == [call.name for call in tasks[0].actions]


def test_a_narrow_page_cuts_nothing_off(visit, path):
    page = visit(path, 390, "#conversation=1")
    page.eval_on_selector_all("details:not(.item)", "all => all.forEach(each => each.open = true)")
    assert cut_off(page) == []
    assert all(map(is_in_view, page.locator("nav :is(a, button)").all()))


def test_a_full_page_keeps_the_failures_and_says_how_many_it_holds(
    visit, airline, airline_run, tasks, tmp_path, monkeypatch
):
    monkeypatch.setattr(conversations, "MAX_CONVERSATIONS", 2)
    saved = save(
        tmp_path / "a.json", airline, tasks[:4], lambda task: gold(task) if task.index < 3 else Script()
    )
    page = visit(Path(score(saved, run=airline_run.path, out=tmp_path).report))
    assert listed(page) == [f"task {tasks[number].id}, trial 0" for number in (3, 0)]
    assert "holds 2 of the 4 conversations" in page.inner_text("#conversations .notice")


def test_markup_in_a_conversation_stays_text(visit, airline, airline_run, tasks, tmp_path):
    call = {"id": "call", "name": MARKUP, "arguments": {MARKUP: MARKUP}}
    messages = [
        {"role": "user", "content": MARKUP},
        {"role": "assistant", "content": MARKUP, "tool_calls": [call]},
        {"role": "tool", "id": "call", "content": MARKUP},
    ]
    played = [simulation(airline, tasks[0], Script(), messages=messages)]
    saved = write(tmp_path / "a.json", results(airline, tasks[:1], played, model=MARKUP))
    page = visit(Path(score(saved, run=airline_run.path, out=tmp_path).report), fragment="#conversation=0")
    assert page.locator(".gist, .said, .talk .call b, .answer pre").all_text_contents() == [MARKUP] * 5
    assert page.locator("#injected, img").count() == 0
