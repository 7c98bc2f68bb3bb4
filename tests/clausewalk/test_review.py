import csv
import io
import json
import os
import random
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

import clausewalk
from clausewalk.api.review import review, review_sheet
from clausewalk.cli.stepping import parse_verdict
from clausewalk.generator.manifest import TaskVerdict
from clausewalk.generator.store import Store, locked


@pytest.fixture(scope="module")
def small_run(tmp_path_factory):
    return clausewalk.generate("airline", n=6, out=tmp_path_factory.mktemp("review") / "run")


@pytest.fixture
def run(small_run, tmp_path):
    return shutil.copytree(small_run.path, tmp_path / "small")


@pytest.fixture(scope="module")
def ids(small_run):
    return [task.id for task in small_run.tasks()]


@pytest.fixture
def typed(gen, monkeypatch):
    def review_with(lines, *arguments):
        monkeypatch.setattr(sys, "stdin", io.StringIO(lines))
        return gen("review", *arguments)

    return review_with


def verdicts(run):
    return [(each.task, each.status, each.score, each.note) for each in Store(run).verdicts()]


def exported(run):
    return [task["id"] for task in json.loads((run / "tau2/domains/airline/tasks.json").read_text("utf-8"))]


def sheet_rows(run, path):
    with review_sheet(run, out=path, overwrite=True).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def save(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        ("c", ("confirmed", None, "")),
        ("Confirm 9", ("confirmed", 9, "")),
        ("r2 the refund is wrong", ("rejected", 2, "the refund is wrong")),
        ("r 24h window is unclear", ("rejected", None, "24h window is unclear")),
        ("r: 2 bags are free", ("rejected", None, "2 bags are free")),
        ("7,5 odd wording", (None, 7.5, "odd wording")),
        ("10", (None, 10, "")),
        *(
            (line, None)
            for line in ("11", "0", "c -3", "r 50 is wrong", "n", "no idea", "really 5", "?", ": x")
        ),
    ],
)
def test_a_typed_line_is_a_verdict_only_where_it_is_plain(line, meaning):
    verdict = parse_verdict("t", line)
    assert (verdict and (verdict.status, verdict.score, verdict.note)) == meaning


def test_a_review_goes_on_with_what_was_skipped_or_not_reached(typed, run, ids):
    first = typed("c 9\ns\nwhat\nr too vague\n4\nq\n", run, "--json")
    assert first.json["review"] == {"recorded": 3, "confirmed": 1, "rejected": 1, "scored": 2, "waiting": 3}
    typed("c\nc\n", run)
    assert verdicts(run) == [
        (ids[0], "confirmed", 9, ""),
        (ids[2], "rejected", None, "too vague"),
        (ids[3], None, 4, ""),
        (ids[1], "confirmed", None, ""),
        (ids[4], "confirmed", None, ""),
    ]


def test_a_person_sees_the_task_its_clauses_and_on_request_its_rows_and_the_policy(
    typed, run, small_run, airline
):
    task = next(small_run.tasks())
    shown = typed("d\np\n", run).out
    quote = " ".join(airline.clause[task.violations[0]].quote.split())
    for text in (
        task.scenario.known_info,
        task.expected[0],
        f"{task.violations[0]}: {quote}",
        '"payment_methods"',
    ):
        assert text in shown
    assert airline.policy.splitlines()[0] in shown


def test_a_rejection_can_be_taken_back_at_once_or_later(typed, run, ids):
    typed("b\nr\nb\nc\nr\n", run)
    assert exported(run) == [ids[0], *ids[2:]]
    assert "So far: rejected" in typed("o\n", run, ids[1]).out
    assert exported(run) == ids


def test_rejected_tasks_leave_the_export_the_report_and_the_coverage_until_fill(
    typed, gen, own_run, airline_run
):
    clause = min(airline_run.summary.clauses, key=airline_run.summary.clauses.get)
    wrong = [task.id for task in airline_run.tasks() if clause in task.violations]
    after = typed("r\n" * len(wrong), own_run, *wrong, "--json").json
    assert (after["tasks"], after["clauses"][clause]) == (100 - len(wrong), 0)
    assert clause in after["uncovered"]
    assert len(exported(own_run)) == after["tasks"] and not set(wrong) & set(exported(own_run))
    assert wrong[0] not in (own_run / "report.html").read_text("utf-8")
    assert gen("fill", own_run, "--json").json["coverage"] == 1.0
    assert not set(wrong) & set(exported(own_run))


def test_show_says_that_a_task_was_rejected(typed, gen, run, ids):
    typed("r too vague\n", run)
    assert (
        gen("show", run, ids[0]).err == f"{ids[0]} was rejected in review, and is in no export. too vague\n"
    )
    assert gen("show", run, ids[1]).err == ""


def test_a_review_needs_no_pack(typed, run, ids):
    store = Store(run)
    store.manifest.pack.reference = str(run / "gone")
    store.save_manifest()
    assert typed("r\n", run).status == 0
    assert exported(run) == ids[1:]


def test_a_task_set_aside_by_a_policy_edit_cannot_be_confirmed_back(typed, run, ids, tmp_path):
    store = Store(run)
    store.append(TaskVerdict(task=ids[0], status="set-aside"))
    store.close()
    typed("c\n", run, "--all")
    assert "set aside" in typed("c\n", run, ids[0]).err
    review(run, sheet=save(tmp_path / "a.csv", [["task", "verdict"], [ids[0], "confirmed"]]))
    assert Store(run).statuses() == {ids[0]: "set-aside", ids[1]: "confirmed"}


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGHUP", "SIGKILL"])
def test_ending_halfway_in_a_real_terminal_loses_no_verdict(typed, run, ids, ending):
    keyboard, terminal = os.openpty()
    process = subprocess.Popen(
        [sys.executable, "-m", "clausewalk", "review", run], stdin=terminal, stdout=terminal, stderr=terminal
    )
    os.close(terminal)
    screen = b""
    for task, keys in zip(ids, (b"c 8\n", b"r wrong\n", b""), strict=False):
        while f"{task}  [c]".encode() not in screen:
            screen += os.read(keyboard, 4096)
        os.write(keyboard, keys)
    process.send_signal(getattr(signal, ending))
    with suppress(OSError):  # readline can miss a signal that comes with its prompt, until a line is typed
        os.write(keyboard, b"\n")
    process.wait(120)
    os.close(keyboard)
    assert verdicts(run) == [(ids[0], "confirmed", 8, ""), (ids[1], "rejected", None, "wrong")]
    if ending == "SIGKILL":
        typed("q\n", run)
    assert ids[1] not in exported(run)


@pytest.mark.parametrize(
    ("encoding", "separator"), [("utf-8", ","), ("utf-8-sig", ";"), ("utf-16", "\t"), ("cp1252", ";")]
)
def test_a_sheet_reads_the_same_however_a_spreadsheet_saved_it(run, ids, tmp_path, encoding, separator):
    header, *rows = sheet_rows(run, tmp_path / "a.csv")
    rows[0][1:4] = " Confirmed", "7,5", ""
    rows[2][1:4] = "NO", "", "déjà vu; “twice”"
    rows[5][1:4] = "", "3" if encoding == "cp1252" else "３", ""
    shuffled = [[cell.upper() for cell in header], [""] * len(header), *reversed(rows), [], rows[0]]
    path = save(tmp_path / "b.csv", [row[::-1] for row in shuffled], encoding, delimiter=separator)
    for _ in ("once", "and again"):
        assert review(run, sheet=path).summary.tasks == 5
        assert verdicts(run) == [
            (ids[0], "confirmed", 7.5, ""),
            (ids[2], "rejected", None, "déjà vu; “twice”"),
            (ids[5], None, 3, ""),
        ]


def test_no_cell_is_a_formula_and_an_untouched_sheet_changes_nothing(typed, gen, run, tmp_path):
    typed("r =1+1\nc 7,5 @SUM(A1);-2\n5 +x\n", run)
    rows = sheet_rows(run, tmp_path / "a.csv")
    assert [row[1:4] for row in rows[1:3]] == [
        ["rejected", "", "'=1+1"],
        ["confirmed", "7.5", "'@SUM(A1);'-2"],
    ]
    assert not any(cell.startswith(tuple("=+-@\t\r")) for row in rows for cell in row)
    assert gen("review", run, "--from", tmp_path / "a.csv", "--json").json["review"]["recorded"] == 0


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        (0, "airline-9", 'has no task "airline-9"'),
        (0, "", "names no task"),
        (1, "maybe", 'the verdict "maybe"'),
        (2, "11", 'the score "11"'),
        (4, "Another story.", "the description is not that of"),
    ],
)
def test_a_wrong_row_is_named_and_nothing_is_recorded(gen, run, tmp_path, column, cell, cause):
    rows = sheet_rows(run, tmp_path / "a.csv")
    rows[1][1] = rows[4][1] = "rejected"
    rows[4][column] = cell
    done = gen("review", run, "--from", save(tmp_path / "a.csv", rows))
    assert done.status == 2 and "a.csv: row 5" in done.err and cause in done.err
    assert verdicts(run) == []


def test_bad_usage_is_refused(gen, run, ids, tmp_path):
    twice = save(tmp_path / "twice.csv", [["task", "verdict"], [ids[0], "c"], [ids[0], "r"]])
    headless = save(tmp_path / "headless.csv", [["task", "opinion"], [ids[0], "r"]])
    before = twice.read_bytes()
    for arguments, cause in [
        (("--from", twice), "row 3 disagrees"),
        (("--from", headless), 'no column is headed "verdict"'),
        (("--to", twice), "may hold verdicts"),
        (("--to", run / "tasks.jsonl", "--overwrite"), "ends in .csv"),
        (("--from", twice, "--to", tmp_path / "b.csv"), "without --to"),
        (("99",), 'no task "99"'),
    ]:
        done = gen("review", run, *arguments)
        assert done.status == 2 and cause in done.err
    with locked(run):
        assert "another process" in gen("review", run, "--from", twice).err
    assert (twice.read_bytes(), verdicts(run)) == (before, [])


def test_a_damaged_sheet_is_read_or_refused_whole(run, tmp_path):
    rng, rows = random.Random(0), sheet_rows(run, tmp_path / "a.csv")
    for row in rows[1:]:
        row[1:4] = "confirmed", "8", "fine"
    clean = save(tmp_path / "a.csv", [row[:4] for row in rows]).read_bytes()
    refused = 0
    for _ in range(60):
        at = rng.randrange(len(clean))
        junk = bytes(rng.choices(b'",;\n\r\0\xff\xc3=9e', k=rng.randrange(4)))
        (tmp_path / "a.csv").write_bytes(clean[:at] + junk + clean[at + rng.choice((0, 1, 30, 999)) :])
        before = verdicts(run)
        try:
            assert review(run, sheet=tmp_path / "a.csv").summary.tasks == 6
        except clausewalk.InputError as error:
            assert "a.csv" in str(error) and "\n" not in str(error) and verdicts(run) == before
            refused += 1
    assert 0 < refused < 60


@pytest.mark.parametrize("heading", ["Verdict (c/r)", "status"])
@pytest.mark.parametrize("name", ["{id}", "{number}", "{number}.0"])
def test_a_sheet_may_explain_its_headings_and_give_task_numbers(run, ids, tmp_path, heading, name):
    task = name.format(id=ids[1], number=Store(run).task(ids[1]).index)
    (tmp_path / "sheet.csv").write_text(f"task,{heading},score\n{task},rejected,2\n", "utf-8")
    clausewalk.review(run, sheet=tmp_path / "sheet.csv")
    assert Store(run).statuses() == {ids[1]: "rejected"}


@pytest.mark.parametrize(
    ("header", "cells"), [("Keep?,score", "no,2"), ("Keep?,verdict,score", "rejected,,2")]
)
def test_verdicts_under_an_unknown_heading_are_not_dropped(gen, run, ids, tmp_path, header, cells):
    (tmp_path / "sheet.csv").write_text(f"task,{header}\n{ids[0]},{cells}\n", "utf-8")
    done = gen("review", run, "--from", tmp_path / "sheet.csv")
    assert done.status == 2 and 'the column "Keep?" seems to hold verdicts' in done.err
    assert list(Store(run).verdicts()) == []
