"""Headless Chromium, for tests and benchmarks of the reports."""

import os
import shutil

from clausewalk.task.record import Scenario, Task

NAMES = "chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"
MISSING = "no Chromium: put it on PATH, or set CLAUSEWALK_CHROMIUM to its file"
MARKUP = "</script><!--<script><img src=x onerror=alert(1)><b id=injected>\"'&amp; {{ 7*7 }}"


def find_chromium():
    setting = os.environ.get("CLAUSEWALK_CHROMIUM")
    return next(filter(None, map(shutil.which, [setting] if setting else NAMES)), None)


def plain(name, **fields):
    return Task(id=name, scenario=Scenario(task_instructions=f"The story of {name}."), **fields)


def listed(page):
    """The name of every item that fits the filters."""
    while page.locator("#further").is_visible():
        page.click("#further")
    return page.locator(".item .name code").all_text_contents()


def opened(page):
    return page.locator(".item[open] .name code").all_text_contents()


def is_in_view(locator):
    """Whether it is wholly in the window, with nothing over its middle."""
    return locator.evaluate("""(element) => {
        const { left, right, top, bottom } = element.getBoundingClientRect();
        const inside = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
        return inside && element.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
    }""")


def cut_off(page):
    """The text of what is wider than its room, the page included."""
    return page.eval_on_selector_all(
        "html, nav, .scroll, .opened, pre",
        "all => all.filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.innerText)",
    )


def tab_to(page, selector, most):
    """Presses Tab until such an element has the focus."""
    for _ in range(most):
        page.keyboard.press("Tab")
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
    raise AssertionError(f"{most} presses of Tab do not reach {selector}")
