"""How long a report and a scores page take to open in headless Chromium, and to be searched.

python -m benchmarks.report [--large] [--picture docs/report.png]

Reports past 1,000 tasks are made from those 1,000, repeated under other ids, each in a process of its own.
The conversations are those of an agent that ignores the policy, padded to a model's length. It needs Linux.
"""

import argparse
import os
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import chain, islice, repeat
from multiprocessing import get_context
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

import clausewalk
from clausewalk.generator.store import Store
from clausewalk.plumbing.files import write_json
from clausewalk.policies.core.loader import load_pack
from clausewalk.quality.metrics import Meter
from clausewalk.report import Listing, write_report
from tests.support.browser import MISSING, find_chromium
from tests.support.saved_results import results, simulation
from tests.support.scripted_agents import lawless

DOMAIN = "airline"
REPEATS = 5
PAINTED = """new Promise((done) => requestAnimationFrame(() => setTimeout(done)))
    .then(() => document.querySelectorAll(".item").length)"""
# With these, a conversation is a little larger on the page than the mean of τ-bench's with gpt-4o.
TALK = [{"role": role, "content": "Some words of a message. " * 10} for role in ("user", "assistant")] * 8
LOOK_UP = [
    {"role": "assistant", "tool_calls": [{"id": "look", "name": "list_all_airports", "arguments": {}}]},
    {"role": "tool", "id": "look", "content": "A long answer. " * 100},
] * 4


def write(run: Path, size: int, path: Path) -> float:
    """Returns the process's peak memory in MiB."""
    store = Store(run)
    listing, meter = Listing(store.clauses, 3), Meter(store.clauses, 3)
    for number, task in enumerate(islice(chain.from_iterable(each.tasks() for each in repeat(store)), size)):
        task.id = f"{DOMAIN}-{number:06d}"
        meter.add(task)
        listing.add(task)
    sources = {"policy": store.policy, "graph": store.graph, "now": store.manifest.pack.now}
    write_report(path, listing, title=DOMAIN, summary=meter.summary(), **sources)
    # Not getrusage, whose peak a child inherits from its parent.
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def write_scores(run: clausewalk.Run, folder: Path) -> Path:
    pack, tasks = load_pack(DOMAIN), list(run.tasks())
    played = [simulation(pack, task, lawless(pack, task)) for task in tasks]
    for each in played:
        each["messages"][1:1] = [*TALK, *LOOK_UP]
    write_json(folder / "agent.json", results(pack, tasks, played))
    return Path(clausewalk.score(folder / "agent.json", run=run.path, out=folder).report)


def timed(browser: Browser, path: Path) -> tuple[float, float, float]:
    """Wall seconds until the list is painted, the renderer's CPU seconds, and those of a first search."""
    page = browser.new_page(offline=True)
    start = time.perf_counter()
    page.goto(path.as_uri())
    if not page.evaluate(PAINTED):
        sys.exit(f"{path} lists nothing.")
    wall = time.perf_counter() - start
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable")

    def cpu_seconds() -> float:
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "ProcessTime")

    opening = cpu_seconds()
    page.fill("#search", "cancel")
    searching = cpu_seconds() - opening
    page.close()
    return wall, opening, searching


def measured(browser: Browser, path: Path) -> str:
    walls, opening, searching = zip(*(timed(browser, path) for _ in range(REPEATS)), strict=True)
    return (
        f"{path.stat().st_size / 1e6:4.1f} MB  opens in {median(walls):.2f} s (slowest {max(walls):.2f} s), "
        f"{median(opening):.2f} s of renderer CPU; first search {median(searching):.2f} s of CPU; "
        f"load {os.getloadavg()[0]:.1f}"
    )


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
            print(f"{size:>7,} tasks  written in {peak:.0f} MiB  {measured(browser, path)}", flush=True)
        print(f"{sizes[0]:>7,} conversations  {measured(browser, write_scores(run, folder))}")


if __name__ == "__main__":
    main()
