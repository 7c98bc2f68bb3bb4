"""How long the report takes to open in headless Chromium, and how it grows with the number of tasks.

python -m benchmarks.report [--large] [--picture docs/report.png]

Reports past 1,000 tasks are made from those 1,000, repeated under other ids, each in a process of its own.
It needs Linux.
"""

import argparse
import os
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
from clausewalk.generator.store import Store
from clausewalk.quality.metrics import Meter
from clausewalk.report import Listing, write_report
from tests.support.browser import MISSING, find_chromium

DOMAIN = "airline"
REPEATS = 5
PAINTED = """new Promise((done) => requestAnimationFrame(() => setTimeout(done)))
    .then(() => document.querySelectorAll(".task").length)"""


def write(run: Path, size: int, path: Path) -> float:
    """Returns the process's peak memory in MiB."""
    store = Store(run)
    listing, meter = Listing(store.clauses, 3), Meter(store.clauses, 3)
    for number, task in enumerate(islice(chain.from_iterable(each.tasks() for each in repeat(store)), size)):
        task.id = f"{DOMAIN}-{number:06d}"
        meter.add(task)
        listing.add(task)
    write_report(path, listing, title=DOMAIN, summary=meter.summary(), policy=store.policy, graph=store.graph)
    # Not getrusage, whose peak a child inherits from its parent.
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def opening_time(browser: Browser, path: Path) -> tuple[float, float]:
    """Wall seconds until a frame with the task list is painted, and the renderer's CPU seconds."""
    page = browser.new_page(offline=True)
    start = time.perf_counter()
    page.goto(path.as_uri())
    if not page.evaluate(PAINTED):
        sys.exit(f"{path} lists no task.")
    wall = time.perf_counter() - start
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable")
    metrics = {each["name"]: each["value"] for each in tools.send("Performance.getMetrics")["metrics"]}
    page.close()
    return wall, metrics["ProcessTime"]


def take_picture(browser: Browser, folder: Path, picture: Path) -> None:
    run = clausewalk.generate(DOMAIN, n=100, out=folder / "picture")
    page = browser.new_page(viewport={"width": 1200, "height": 1420}, offline=True)
    page.goto((run.path / "report.html").as_uri())
    page.screenshot(path=picture)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--picture", type=Path, help="only save a picture of a 100-task report")
    parser.add_argument("--large", action="store_true", help="add 10,000 and 100,000 tasks")
    options = parser.parse_args()
    picture, sizes = options.picture, [1_000, *([10_000, 100_000] if options.large else [])]
    chromium = find_chromium() or sys.exit(MISSING)
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder, browser = Path(name), playwright.chromium.launch(executable_path=chromium)
        if picture:
            take_picture(browser, folder, picture)
            return
        run = clausewalk.generate(DOMAIN, n=sizes[0], out=folder / "run")
        for size in sizes:
            path = folder / f"{size}.html"
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                peak = process.submit(write, run.path, size, path).result()
            walls, cpus = zip(*(opening_time(browser, path) for _ in range(REPEATS)), strict=True)
            print(
                f"{size:>7,} tasks  {path.stat().st_size / 1e6:4.1f} MB  written in {peak:.0f} MiB  "
                f"opens in {statistics.median(walls):.2f} s (slowest {max(walls):.2f} s), "
                f"{statistics.median(cpus):.2f} s of renderer CPU, at load {os.getloadavg()[0]:.1f}"
            )


if __name__ == "__main__":
    main()
