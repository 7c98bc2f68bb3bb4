"""The address, search, keyboard, a narrow screen and paper."""

import pytest

from tests.support.browser import cut_off, is_in_view, opened, plain, tab_to


@pytest.fixture
def path(airline_run):
    return airline_run.path / "report.html"


def view(page):
    filters = page.eval_on_selector_all(".filters > *", "all => all.map(each => each.value)")
    return filters, page.inner_text("#found"), opened(page)


def test_back_forward_a_reload_and_a_copied_address_each_restore_the_view(visit, path):
    page = visit(path, 390)
    views = [view(page)]
    for step in (
        lambda: page.select_option("[name=difficulty]", "hard"),
        lambda: page.locator("#search").press_sequentially("bags"),
        lambda: page.locator(".task > summary").nth(1).click(),
    ):
        step()
        assert view(page) not in views
        views.append(view(page))
    for earlier in reversed(views[:-1]):
        page.go_back()
        assert view(page) == earlier
    for later in views[1:]:
        page.go_forward()
        assert view(page) == later
    page.reload()
    assert view(page) == views[-1]
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.click("#copy")
    page.get_by_text("Copied", exact=True).wait_for()
    copied = page.evaluate("navigator.clipboard.readText()")
    other = visit(path, 390, copied[copied.index("#") :])
    assert view(other) == views[-1]
    assert is_in_view(other.locator(".task[open] .name"))


def test_back_returns_to_the_link_that_was_followed(visit, path):
    page = visit(path)
    count = page.locator(".count").last
    count.click()
    assert is_in_view(page.locator("#found"))
    page.go_back()
    assert is_in_view(count) and page.inner_text("#found") == "100 of 100 tasks"


def test_an_address_opens_one_task_though_its_id_is_part_of_others(visit, report):
    page = visit(report([plain("17"), plain("7"), plain("70")]), fragment="#task=7")
    assert opened(page) == ["7"]
    assert "The story of 7." in page.inner_text(".opened")


def test_an_address_that_names_no_task_says_so(visit, report):
    page = visit(report([plain("17")]), fragment="#task=7")
    assert (page.inner_text("#missing"), opened(page)) == ("This page holds no task “7”.", [])


def test_search_finds_a_task_by_its_number_and_by_all_the_words_that_it_displays(visit, path, tasks):
    page = visit(path, fragment="#task=7")
    assert opened(page) == [tasks[7].id]
    lines = page.locator(".decision :is(p, li), .gold li, .deciding").all_inner_texts()
    assert len(lines) > 5
    page.fill("#search", " ".join(" ".join(lines).split()))
    assert page.locator(".task .name code").all_text_contents() == [tasks[7].id]
    page.fill("#search", "7")
    assert page.locator(".task .name code").first.inner_text() == tasks[7].id


def test_the_keyboard_alone_reaches_a_task_its_records_and_more_tasks(visit, path, tasks):
    page = visit(path)
    tab_to(page, "nav a[href='#tasks']", 7)
    page.keyboard.press("Enter")
    tab_to(page, ".task > summary", 6)
    page.keyboard.press("Enter")
    assert opened(page) == [tasks[0].id]
    tab_to(page, ".jump", 1)
    name = page.inner_text(":focus")
    page.keyboard.press("Enter")
    assert page.inner_text(".record[open] > :focus code") == name
    page.go_back()
    tab_to(page, "#further", 32)
    page.keyboard.press("Enter")
    assert page.inner_text(":focus code") == tasks[25].id


def test_a_linked_task_has_the_focus(visit, path, tasks):
    assert visit(path, fragment="#task=60").inner_text(":focus code") == tasks[60].id


def test_a_narrow_page_cuts_nothing_off(visit, path):
    page = visit(path, 390, "#task=3")
    page.eval_on_selector_all("details:not(.item)", "all => all.forEach(each => each.open = true)")
    assert cut_off(page) == []
    assert all(map(is_in_view, page.locator("nav :is(a, button)").all()))
    box = page.locator(".count").first.bounding_box()
    assert min(box["width"], box["height"]) >= 24


def test_print_has_every_task_that_fits_and_says_what_it_leaves_out(visit, path, tasks):
    page = visit(path, fragment="#tool=cancel_reservation&task=1")
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    fitting = {task.id for task in tasks if "cancel_reservation" in {call.name for call in task.actions}}
    assert len(fitting) > 25
    assert set(page.locator(".task .name code").all_text_contents()) == fitting | {tasks[1].id}
    assert page.locator("details:not(.item, [open])").count() == 0
    assert "filtered by cancel_reservation. Only the open one is printed in full." in page.inner_text(
        "#tasks"
    )
