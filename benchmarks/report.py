"""How long the report takes to open in headless Chromium, and how it grows with the number of tasks.

python -m benchmarks.report [--picture docs/report.png]

Reports past 1,000 tasks are made from those 1,000, repeated under other ids, each in a process of its own.
"""

import argparse
import resource
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import chain, islice, repeat
from multiprocessing import get_context
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

import clausewalk
from clausewalk.report import Listing, write_report
from generator.store import Store
from quality.metrics import Meter
from tests.support.browser import MISSING, find_chromium

DOMAIN = "airline"
SIZES = 1_000, 10_000, 100_000
REPEATS = 5
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def write(run: Path, size: int, path: Path) -> float:
    """Returns the process's peak memory in MiB."""
    store = Store(run)
    listing, meter = Listing(store.clauses, 3), Meter(store.clauses, 3)
    for number, task in enumerate(islice(chain.from_iterable(each.tasks() for each in repeat(store)), size)):
        task.id = f"{DOMAIN}-{number:06d}"
        meter.add(task)
        listing.add(task)
    write_report(path, listing, title=DOMAIN, summary=meter.summary(), policy=store.policy, graph=store.graph)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1024**2 if sys.platform == "darwin" else 1024
    )


def opening_time(browser: Browser, path: Path) -> float:
    """From navigation until the task list is there and a frame has been painted."""
    page = browser.new_page(offline=True)
    start = time.perf_counter()
    page.goto(path.as_uri())
    page.wait_for_selector(".task")
    page.evaluate(PAINTED)
    seconds = time.perf_counter() - start
    page.close()
    return seconds


def take_picture(browser: Browser, folder: Path, picture: Path) -> None:
    run = clausewalk.generate(DOMAIN, n=100, out=folder / "picture")
    page = browser.new_page(viewport={"width": 1100, "height": 1130}, offline=True)
    page.goto((run.path / "report.html").as_uri())
    page.screenshot(path=picture)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--picture", type=Path, help="only save a picture of a 100-task report")
    picture = parser.parse_args().picture
    chromium = find_chromium() or sys.exit(MISSING)
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder, browser = Path(name), playwright.chromium.launch(executable_path=chromium)
        if picture:
            take_picture(browser, folder, picture)
            return
        run = clausewalk.generate(DOMAIN, n=SIZES[0], out=folder / "run")
        for size in SIZES:
            path = folder / f"{size}.html"
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                peak = process.submit(write, run.path, size, path).result()
            times = [opening_time(browser, path) for _ in range(REPEATS)]
            print(
                f"{size:>7,} tasks  {path.stat().st_size / 1e6:4.1f} MB  written in {peak:.0f} MiB  "
                f"opens in {statistics.median(times):.2f} s (slowest {max(times):.2f} s)"
            )


if __name__ == "__main__":
    main()
