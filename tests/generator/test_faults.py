"""Whatever stops a run, the same command ends with the bytes of an unbroken one."""

import json
import random
import shutil
import signal
import subprocess
import sys
import time

import pytest

from clausewalk.generator.store import locked

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and file size limits")
JOB = "--domain", "airline", "--n", "100", "--out"


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def start(folder, **options):
    command = [sys.executable, "-m", "clausewalk", *JOB, folder]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options)


def wait_for(process, path, size):
    while process.poll() is None and not (path.exists() and path.stat().st_size >= size):
        time.sleep(0.0005)


def test_a_run_killed_at_20_random_moments_resumes_to_the_same_bytes(tmp_path, gen, airline_run):
    rng, whole = random.Random(0), (airline_run.path / "tasks.jsonl").stat().st_size
    # Moments are told by what is on disk: while the folder is set up, among the tasks, and in the export.
    moments = [(name, 0) for name in (".lock", "manifest.json", "clauses.json", "graph.json")]
    moments += [("tasks.jsonl", size) for size in sorted(rng.randrange(whole) for _ in range(13))]
    moments += [("tasks.jsonl", whole), ("tau2", 0), ("report.json", 0)]
    killed = 0
    for name, size in moments:
        with start(tmp_path) as process:
            wait_for(process, tmp_path / name, size)
            time.sleep(rng.random() / 500)
            process.kill()
            assert "Traceback" not in process.communicate()[1]
        killed += process.returncode == -signal.SIGKILL
    assert killed >= 10
    assert gen(*JOB, tmp_path).status == 0
    assert contents(tmp_path) == contents(airline_run.path)


def test_ctrl_c_says_how_to_go_on(tmp_path, gen, airline_run):
    with start(tmp_path, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        wait_for(process, tmp_path / "tasks.jsonl", 1)
        process.send_signal(signal.SIGINT)
        message = process.communicate()[1]
    assert process.returncode == 130 and "same command" in message and "Traceback" not in message
    assert gen(*JOB, tmp_path).status == 0
    assert contents(tmp_path) == contents(airline_run.path)


@pytest.mark.parametrize("room", [100, 20_000, 400_000])
def test_a_full_disk_loses_no_accepted_task(tmp_path, gen, airline_run, room):
    import resource

    with start(
        tmp_path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    ) as process:
        message = process.communicate()[1]
    assert process.returncode == 2 and "resume" in message and len(message.splitlines()) == 1
    assert gen(*JOB, tmp_path).status == 0
    assert contents(tmp_path) == contents(airline_run.path)


def test_a_second_writer_is_refused(own_run):
    before = contents(own_run)
    with locked(own_run), start(own_run) as process:
        message = process.communicate()[1]
    assert process.returncode == 2 and "another process" in message
    assert contents(own_run) == before


@pytest.mark.parametrize("lost", [1, 2, 5000])
def test_a_torn_last_line_is_recovered(gen, own_run, airline_run, lost):
    log = own_run / "tasks.jsonl"
    log.write_bytes(log.read_bytes()[:-lost])
    assert gen("show", own_run, "--json").json["tasks"] == (100 if lost == 1 else 99)
    assert gen(*JOB, own_run).status == 0
    assert contents(own_run) == contents(airline_run.path)


def garble_a_line(run):
    lines = (run / "tasks.jsonl").read_bytes().splitlines(keepends=True)
    (run / "tasks.jsonl").write_bytes(b"".join([*lines[:40], lines[40][:99] + b"\n", *lines[41:]]))
    return "line 41"


def drop_a_line(run):
    lines = (run / "tasks.jsonl").read_bytes().splitlines(keepends=True)
    (run / "tasks.jsonl").write_bytes(b"".join(lines[1:]))
    return "candidate 0"


def lose_the_tasks(run):
    (run / "tasks.jsonl").unlink()
    return "tasks.jsonl is damaged (it is missing)"


def empty_the_clauses(run):
    (run / "clauses.json").write_text("")
    return "clauses.json"


def spoil_the_graph(run):
    (run / "graph.json").write_text('{"nodes": [1], "edges": []}')
    return "graph.json"


def come_from_the_future(run):
    manifest = json.loads((run / "manifest.json").read_text())
    (run / "manifest.json").write_text(json.dumps(manifest | {"format": 3}))
    return "format version 3"


@pytest.mark.parametrize(
    "damage",
    [garble_a_line, drop_a_line, lose_the_tasks, empty_the_clauses, spoil_the_graph, come_from_the_future],
)
def test_other_damage_is_named_and_left_untouched(gen, own_run, damage):
    cause, before = damage(own_run), contents(own_run)
    for result in gen(*JOB, own_run), gen("fill", own_run, "--k", 9):
        assert result.status == 2 and cause in result.err and len(result.err.splitlines()) == 1
    assert contents(own_run) == before


def test_random_damage_to_a_run_never_gives_a_traceback(gen, tmp_path):
    rng, source = random.Random(0), tmp_path / "source"
    gen("--domain", "airline", "--n", 3, "--out", source)
    statuses = set()
    for trial in range(60):
        run = shutil.copytree(source, tmp_path / str(trial))
        path = run / rng.choice(["manifest.json", "clauses.json", "graph.json", "tasks.jsonl", "policy.md"])
        data = path.read_bytes()
        at = rng.randrange(len(data))
        path.write_bytes(
            data[:at] + rng.choice([b"", b"\0", b"7", b'"', b"\xff"]) + data[at + rng.choice([1, 9]) :]
        )
        statuses.add(gen("show", run).status)
        if trial % 3 == 0:
            statuses.add(gen("--domain", "airline", "--n", 4, "--out", run).status)
    assert statuses == {0, 2}
