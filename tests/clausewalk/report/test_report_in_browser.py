import pytest

from clausewalk.policies.core.clause import Clause
from clausewalk.policies.core.tool import Call
from clausewalk.quality.finding import Finding
from clausewalk.task.record import Alignment, Scenario, Task
from tests.support.browser import MARKUP, listed, plain


@pytest.fixture
def page(visit, airline_run):
    return visit(airline_run.path / "report.html")


def test_each_figure_has_its_value_and_names_its_method(page, airline_run):
    figures = {
        figure.locator("div").inner_text(): (
            figure.locator("strong").inner_text(),
            figure.locator("p").inner_text(),
        )
        for figure in page.locator(".figure").all()
    }
    assert figures["Tasks"][0] == "100"
    assert figures["Coverage at K=3"][0] == "100%"
    assert figures["Policy alignment"][0] == "not measured"
    assert figures["Violations per task"][0] == f"{airline_run.summary.violations_per_task:.2f}"
    assert airline_run.summary.methods["violations"] in figures["Violations per task"][1]
    assert all(method for _, method in figures.values())


def test_every_task_is_listed_in_order(page, tasks):
    assert page.locator(".task").count() == 25
    assert listed(page) == [task.id for task in tasks]


def test_filters_combine_and_clear(page, tasks):
    chosen = next(task for task in tasks if task.difficulty == "hard")
    clause, tool = chosen.violations[0], chosen.actions[0].name
    page.select_option("[name=difficulty]", "hard")
    left = [task for task in tasks if task.difficulty == "hard"]
    assert listed(page) == [task.id for task in left]
    page.select_option("[name=tool]", tool)
    left = [task for task in left if tool in {call.name for call in task.actions}]
    assert listed(page) == [task.id for task in left]
    page.select_option("[name=clause]", clause)
    left = [task for task in left if clause in task.violations]
    assert listed(page) == [task.id for task in left]
    assert page.inner_text("#found") == f"{len(left)} of 100 tasks"
    page.click("#clear")
    assert len(listed(page)) == 100


def test_search_wants_every_word_in_any_letter_case(page, tasks):
    (customer,) = tasks[60].rows["users"]
    page.fill("#search", f"{tasks[60].violations[0]}  {customer.upper()}")
    assert listed(page) == [tasks[60].id]
    page.fill("#search", f"{customer} zeppelin")
    assert (listed(page), page.inner_text("#found")) == ([], "0 of 100 tasks")


def test_the_policy_shows_each_clause_with_its_count_which_lists_its_tasks(page, tasks, airline_run):
    counts = page.eval_on_selector_all(".count", "all => all.map(a => [a.dataset.clause, +a.textContent])")
    assert sorted(map(tuple, counts)) == sorted(airline_run.summary.clauses.items())
    clause = counts[5][0]
    page.click(f'.count[data-clause="{clause}"]')
    assert listed(page) == [task.id for task in tasks if clause in task.violations]


@pytest.mark.parametrize("width", [1280, 360])
def test_a_clause_in_the_graph_lights_its_links_and_lists_its_tasks(
    visit, airline_run, tasks, airline, width
):
    page = visit(airline_run.path / "report.html", width)
    assert page.locator(".ring circle").count() == len(airline.clauses)
    node = page.locator(".ring a").nth(20)
    node.locator("circle").hover()
    assert 3 <= page.locator(".link.lit").count() < page.locator(".link").count()
    node.locator("circle").click()
    assert listed(page) == [task.id for task in tasks if node.get_attribute("data-clause") in task.violations]


def test_findings_lead_the_page_and_filter_the_tasks(visit, report, airline):
    weak = Finding(check="idle", detail="Nothing is needed.", severity="warning")
    wrong = Finding(check="policy", detail="It is forbidden.", clause=airline.clauses[0].id)
    findings = {"a": [weak, wrong], "c": [weak]}
    page = visit(report(map(plain, "abc"), airline.clauses, findings, policy=airline.policy))
    assert page.locator("nav a").all_text_contents()[:3] == ["Figures", "Gate", "Tasks"]
    page.click('[data-mark="warning: idle"]')
    assert listed(page) == ["a", "c"]
    page.select_option("[name=mark]", "error")
    assert listed(page) == ["a"]
    page.click(".task > summary")
    assert page.inner_text(".opened p") == "error policy It is forbidden."
    assert page.inner_text(".finding mark") == airline.clauses[0].quote


def test_markup_stays_text_wherever_it_stands(visit, report):
    clause = Clause.model_construct(
        id=MARKUP, flow=MARKUP, quote="Never <i>refund</i>.", challenge=3, shows="db"
    )
    others = "![a](picture.png) [b](javascript:alert(1)) <link rel=stylesheet href=a.css>"
    task = Task(
        id=MARKUP,
        scenario=Scenario(reason_for_call=MARKUP),
        violations=[MARKUP],
        expected=[MARKUP],
        statements=[MARKUP],
        actions=[Call(MARKUP, {MARKUP: MARKUP})],
        rows={MARKUP: {MARKUP: {"text": MARKUP}}},
        alignment=Alignment(description=3, reasons=[MARKUP], evidence={MARKUP: MARKUP}),
    )
    path = report(
        [task],
        [clause],
        {MARKUP: [Finding(check=MARKUP, detail=MARKUP, clause=MARKUP)]},
        policy=f"# {MARKUP}\n\n{clause.quote} {others}\n\n```html\n{MARKUP}\n```\n\n- `{MARKUP}`",
        title=MARKUP,
        about=MARKUP,
        rejections={MARKUP: MARKUP},
    )
    page = visit(path)
    page.click(".task > summary")
    assert page.inner_text("h1") == page.inner_text(".description") == page.inner_text(".name code") == MARKUP
    assert page.inner_text(".policy mark") == clause.quote
    assert others in page.inner_text(".policy")
    assert page.locator("#injected, img, body link, .policy i, .policy a:not(.count)").count() == 0
    page.click(".count")
    assert listed(page) == [MARKUP]


@pytest.mark.parametrize("with_policy", [True, False])
def test_a_report_without_tasks_is_sound(visit, report, airline, with_policy):
    page = visit(report([], airline.clauses, policy=airline.policy) if with_policy else report([]))
    assert page.inner_text(".figure strong") == "0"
    assert "There are no tasks." in page.inner_text("#tasks")
    assert not {"None", "nan", "NaN", "undefined"} & set(page.inner_text("main").split())
    if with_policy:
        assert page.locator("mark:not(.heat-never)").count() == 0 < page.locator("mark").count()


@pytest.mark.parametrize(("count", "has_rows"), [(1000, True), (1001, False)])
def test_past_1000_tasks_the_rows_are_left_out_and_the_page_says_so(visit, report, count, has_rows):
    many = (plain(f"t{n}", rows={"users": {"u": {"name": "Only in the rows"}}}) for n in range(count))
    path = report(many)
    page = visit(path, fragment="#task=t999")
    assert ("Only in the rows" in path.read_text("utf-8")) is has_rows
    assert ("Left out of this report: users 1." in page.inner_text(".opened")) is not has_rows
    assert ("rows are left out past 1,000 tasks" in page.inner_text("#tasks")) is not has_rows
