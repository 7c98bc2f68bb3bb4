import os

import pytest

from clausewalk.quality.metrics import Meter
from clausewalk.report import Listing, write_report
from tests.support.browser import MISSING, find_chromium


@pytest.fixture(scope="module")
def tasks(airline_run):
    return list(airline_run.tasks())


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: Playwright keeps an event loop running in this thread."""
    if not (chromium := find_chromium()):
        (pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip)(MISSING)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails if a page logs, throws, opens a dialog or asks for another file."""
    pages, complaints = [], []

    def open_page(path, width=1280, fragment=""):
        url = path.resolve().as_uri()
        page = browser.new_page(viewport={"width": width, "height": 900}, offline=True)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url == url or complaints.append(request.url))
        page.goto(url + fragment)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert complaints == []


@pytest.fixture
def report(tmp_path):
    """Writes the report on these tasks, each with its findings if `findings` has its id."""

    def write(tasks, clauses=(), findings=None, **options):
        listing, meter = Listing(clauses, 3), Meter(clauses, 3)
        for task in meter.watch(tasks):
            listing.add(task, (findings or {}).get(task.id, ()))
        path = tmp_path / "report.html"
        write_report(path, listing, summary=meter.summary(), **{"title": "trial"} | options)
        return path

    return write
