import json
import os
import random
import re
import subprocess
import sys
import tracemalloc
from html import unescape

import pytest

from clausewalk.api.run import publish
from clausewalk.generator.manifest import Rejection
from clausewalk.generator.store import Store
from clausewalk.policies.core.clause import Clause
from clausewalk.quality.finding import Finding
from clausewalk.report import Listing
from clausewalk.report.curve import coverage_curve
from clausewalk.report.heat import Heat
from clausewalk.report.listing import MAX_LISTED
from clausewalk.report.policy_text import marked_policy
from clausewalk.task.record import Scenario, Task


def clause(name, quote):
    return Clause(id=name, flow="flow", quote=quote, challenge=1, shows="db")


def task(number, *violations):
    scenario = Scenario(task_instructions="word " * 100)
    return Task(id=f"{number:06d}", scenario=scenario, violations=violations, rows={"users": {"u": {}}})


def marks(html):
    return [
        (shade, unescape(text))
        for shade, text in re.findall(r'<mark class="(.+?)".*?>(.*?)</mark>', html, re.S)
    ]


def test_the_same_run_gives_the_same_bytes_whatever_the_hash_seed_and_folder(airline_run, own_run):
    (own_run / "report.html").unlink()
    command = [sys.executable, "-m", "clausewalk", "review", own_run]
    subprocess.run(command, input=b"", env=os.environ | {"PYTHONHASHSEED": "77"}, check=True)
    assert (own_run / "report.html").read_bytes() == (airline_run.path / "report.html").read_bytes()


def test_the_report_says_why_candidates_were_rejected(own_run):
    store = Store(own_run)
    for detail in ("The first reason.", "The second reason."):
        store.append(Rejection(index=0, targets=[], findings=[Finding(check="fussy", detail=detail)]))
    store.close()
    publish(store)
    html = (own_run / "report.html").read_text("utf-8")
    assert re.search(r"fussy</code>.*\n.*>–</td>\n.*>2</td>", html)
    assert "The first reason." in html and "The second reason." not in html


def test_memory_is_flat_once_the_list_is_full():
    listing, sizes = Listing([clause("a.b", "x")], 3), []
    tracemalloc.start()
    for number in range(3 * MAX_LISTED):
        listing.add(task(number, "a.b"), [Finding(check="rows", detail="Bad.")] * (number % 100 == 0))
        if number in (MAX_LISTED, 3 * MAX_LISTED - 1):
            sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[1] < sizes[0] * 1.05


def test_a_long_list_keeps_late_errors_and_says_that_it_is_cut(report):
    last = f"{MAX_LISTED + 4:06d}"
    path = report(map(task, range(MAX_LISTED + 5)), findings={last: [Finding(check="rows", detail="Bad.")]})
    html = path.read_text("utf-8")
    ids = [entry["id"] for entry in json.loads(re.search(r'id="entries">(.*?)</script>', html, re.S)[1])]
    assert ids == [*(f"{number:06d}" for number in range(MAX_LISTED - 1)), last]
    assert "holds 2,000 of the 2,005 tasks" in html


def test_the_curve_rises_where_a_clause_reaches_k():
    listing = Listing([clause("a.one", "x"), clause("a.two", "y")], 2)
    for number, violations in enumerate([["a.one"], ["a.one"], ["a.two"], ["a.one", "a.two"]]):
        listing.add(task(number, *violations))
    assert listing.reached == {1: [1, 3], 2: [2, 4]}
    assert coverage_curve(listing.reached, 2, 4).lines[2] == "M0 100H50.00V50.00H100.00V0.00H100"


@pytest.mark.parametrize("k", [1, 3])
@pytest.mark.parametrize("top", [0, 1, 3, 4, 50])
def test_every_count_has_a_shade_and_short_of_k_never_looks_covered(k, top):
    heat = Heat({str(count): count for count in range(top + 1)}, k)
    for count in range(top + 1):
        kinds = (
            ["heat-never"] if not count else ["heat-short"] if count < k else ["heat-1", "heat-2", "heat-3"]
        )
        assert heat.shade(str(count)) in set(kinds) & dict(heat.legend()).keys()


def test_counts_far_above_k_are_still_told_apart():
    heat = Heat({"a": 600, "b": 640, "c": 689}, 3)
    assert [heat.shade(name) for name in "abc"] == ["heat-1", "heat-2", "heat-3"]


def test_a_quote_is_marked_across_emphasis_and_a_gap_is_not_painted_over():
    policy = "No refunds.\n\n- Refunds need **a receipt** & a card.\n"
    clauses = [clause("a.all", "Refunds need **a receipt** & a card."), clause("a.card", "a card")]
    assert marks(marked_policy(policy, clauses, Heat({"a.all": 3, "a.card": 0}, 3))) == [
        ("heat-3", "Refunds need "),
        ("heat-3", "a receipt"),
        ("heat-3", " & "),
        ("heat-never", "a card"),
        ("heat-3", "."),
    ]


def test_marking_changes_no_text_and_counts_each_clause_once_in_any_markdown():
    rng = random.Random(0)
    pieces = "\n,\n\n,- ,# ,**,`,> ,    ,|,\n|-|-|\n,&amp;,\\*,<b>,```\n,\t"
    for _ in range(300):
        words = [f"word{number} end" for number in range(8)]
        policy = "".join(
            "".join(rng.choices(pieces.split(","), k=rng.randrange(3))) + f" {word} " for word in words
        )
        clauses = [clause(f"a.c{n}", word) for n, word in enumerate(words) if rng.random() < 0.5]
        html, bare = (marked_policy(policy, each, Heat({}, 3)) for each in (clauses, []))
        assert re.sub(r'(?s)<a class="count".*?</a>|</?mark.*?>', "", html) == bare, policy
        shown = [each for each in clauses if each.quote in bare]  # the rest name a fence's language
        assert "".join(text for _, text in marks(html)) == "".join(each.quote for each in shown), policy
        assert all(html.count(f'data-clause="{each.id}"') == 1 for each in shown), policy
