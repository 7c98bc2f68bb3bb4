import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace

import pytest

import clausewalk
from clausewalk.generator.producer import Producer
from clausewalk.task.identity import case_key

CONTRACT = {
    "tasks", "violations_per_task", "coverage", "k", "clauses", "uncovered", "description_alignment",
    "policy_alignment", "rejected", "model_calls",
}  # fmt: skip


def lines(run):
    return (run / "tasks.jsonl").read_bytes().splitlines(keepends=True)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_json_has_the_contract_keys_and_null_for_what_was_not_measured(gen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = gen("--domain", "airline", "--n", 5, "--json")
    assert result.status == 0 and result.json.keys() >= CONTRACT
    assert (result.json["description_alignment"], result.json["policy_alignment"]) == (None, None)
    assert (result.json["tasks"], result.json["model_calls"]) == (5, 0)
    run = tmp_path / "outputs" / "airline"
    assert json.loads(lines(run)[0]).keys() >= {"id", "targets", "violations", "assurance"}
    assert {key: gen("show", run, "--json").json[key] for key in CONTRACT} == {
        key: result.json[key] for key in CONTRACT
    }


def test_without_n_it_stops_at_the_task_that_reaches_the_target(gen, tmp_path):
    report = gen("--domain", "airline", "--coverage", 0.5, "--out", tmp_path / "a", "--json").json
    fewer = gen("--domain", "airline", "--n", report["tasks"] - 1, "--out", tmp_path / "b", "--json").json
    assert fewer["coverage"] < 0.5 <= report["coverage"]


def test_fill_covers_what_ten_tasks_left_and_keeps_them(gen, tmp_path):
    first = gen("--domain", "airline", "--n", 10, "--out", tmp_path)
    before, report = lines(tmp_path), gen("show", tmp_path, "--json").json
    assert first.status == 0 and "gen fill" in first.out
    assert report["uncovered"] and all(clause in first.out for clause in report["uncovered"])

    filled = gen("fill", tmp_path, "--json")
    assert (filled.status, filled.json["coverage"]) == (0, 1.0)
    assert lines(tmp_path)[:10] == before
    counts = report["clauses"]
    for task in map(json.loads, lines(tmp_path)[10:]):
        assert any(counts[clause] < 3 for clause in task["violations"])
        counts |= {clause: counts[clause] + 1 for clause in task["violations"]}


def test_fill_by_clause_adds_only_tasks_that_violate_it(gen, own_run):
    result = gen("fill", own_run, "--clause", "cabin.flown", "--k", 12, "--json")
    added = list(map(json.loads, lines(own_run)[100:]))
    assert (result.status, result.json["clauses"]["cabin.flown"], result.json["k"]) == (0, 12, 3)
    assert added and all("cabin.flown" in task["violations"] for task in added)


def test_fill_by_k_raises_the_runs_k(gen, own_run):
    report = gen("fill", own_run, "--k", 8, "--json").json
    assert (report["k"], report["coverage"], min(report["clauses"].values())) == (8, 1.0, 8)


def test_a_larger_n_extends_a_run_to_the_bytes_of_a_fresh_one(gen, tmp_path, airline_run):
    for n in (30, 100):
        assert gen("--domain", "airline", "--n", n, "--out", tmp_path).status == 0
    assert contents(tmp_path) == contents(airline_run.path)


@pytest.mark.parametrize("domain", ["airline", "retail"])
def test_the_hash_seed_changes_no_byte(tmp_path, domain):
    for hash_seed in ("1", "2"):
        arguments = "--domain", domain, "--n", "60", "--out", tmp_path / hash_seed
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        subprocess.run([sys.executable, "-m", "clausewalk", *arguments], env=environment, check=True)
    assert contents(tmp_path / "1") == contents(tmp_path / "2")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--domain", "airlin"], 'Did you mean "airline"?'),
        (["--domain", "airline", "--n", "0"], "--n must be at least 1"),
        (["--domain", "airline", "--k", "0"], "--k must be at least 1"),
        (["--domain", "airline", "--coverage", "1.5"], "--coverage"),
        (["--domain", "airline", "--coverage", "nan"], "--coverage"),
        (["--domain", "airline", "--difficulty", "brutal"], "easy, mixed or hard"),
        ([], "--domain"),
    ],
)
def test_bad_usage_gets_one_line_and_writes_nothing(gen, tmp_path, arguments, cause):
    result = gen(*arguments, "--out", tmp_path / "run")
    assert (result.status, result.out) == (2, "")
    assert cause in result.err and len(result.err.splitlines()) == 1
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(("arguments", "cause"), [(["--n", "many"], "'--n'"), (["--seeds", "1"], "--seed)")])
def test_what_cannot_be_parsed_gets_the_usage_line_and_the_cause(gen, arguments, cause):
    result = gen("--domain", "airline", *arguments)
    assert result.status == 2 and result.err.startswith("Usage:") and cause in result.err


@pytest.mark.parametrize("overwrite", [[], ["--overwrite"]])
@pytest.mark.parametrize("name", ["notes.txt", "tasks.jsonl", "manifest.json"])
def test_a_folder_that_holds_something_else_is_left_alone(gen, tmp_path, name, overwrite):
    (tmp_path / name).write_text('{"mine": true}')
    before = contents(tmp_path)
    result = gen("--domain", "airline", "--n", 3, "--out", tmp_path, *overwrite)
    assert result.status == 2 and len(result.err.splitlines()) == 1 and str(tmp_path) in result.err
    assert contents(tmp_path) == before


@pytest.mark.parametrize("change", [("--seed", 1), ("--difficulty", "hard"), ("--k", 4), ("--n", 50)])
def test_other_settings_are_refused_on_an_existing_run(gen, own_run, change):
    before = contents(own_run)
    result = gen("--domain", "airline", "--out", own_run, *change)
    assert result.status == 2 and "--overwrite" in result.err
    assert contents(own_run) == before


def test_overwrite_spares_the_harness_results(gen, own_run):
    (own_run / "simulations").mkdir()
    (own_run / "simulations" / "paid.json").write_text("{}")
    assert gen("--domain", "retail", "--n", 3, "--out", own_run, "--overwrite", "--json").json["tasks"] == 3
    assert (own_run / "simulations" / "paid.json").read_text() == "{}"
    assert not (own_run / "tau2" / "domains" / "airline").exists()


def test_show_prints_one_task_by_id_or_number(gen, airline_run):
    task = list(airline_run.tasks())[7]
    shown = gen("show", airline_run.path, task.id)
    assert task.expected[0] in shown.out and task.scenario.known_info in shown.out
    assert gen("show", airline_run.path, task.index).out == shown.out
    assert gen("show", airline_run.path, "nothing").status == 2


def test_fill_names_a_mistyped_clause(gen, own_run):
    result = gen("fill", own_run, "--clause", "cabin.flowm")
    assert result.status == 2 and 'Did you mean "cabin.flown"?' in result.err


def test_control_characters_in_a_task_never_reach_the_terminal(gen, own_run):
    first, *rest = lines(own_run)
    task = json.loads(first)
    task["scenario"]["persona"] = "\x1b[2J[bold]Hello\x9b"
    (own_run / "tasks.jsonl").write_bytes(b"".join([json.dumps(task).encode() + b"\n", *rest]))
    assert "\ufffd[2J[bold]Hello\ufffd" in gen("show", own_run, task["id"]).out


def test_a_domain_that_runs_out_of_cases_says_so_and_repeats_none(gen, tmp_path, monkeypatch):
    monkeypatch.setattr(Producer, "limits", replace(Producer.limits, recent=40))
    gen("init", tmp_path / "shop")
    with (tmp_path / "shop" / "pack.py").open("a") as code:
        code.write("import dataclasses\ndomain = dataclasses.replace(domain, requests=domain.requests[:1])\n")
    result = gen(
        "--domain", tmp_path / "shop", "--n", 10**6, "--difficulty", "easy", "--out", tmp_path / "run"
    )
    assert result.status == 1 and "run out of distinct cases" in result.err
    keys = [case_key(task) for task in clausewalk.open_run(tmp_path / "run").tasks()]
    assert len(keys) == len(set(keys)) > 0


def on_a_terminal(folder, **variables):
    environment = {"PATH": os.environ["PATH"], "TERM": "xterm-256color", **variables}
    command = [sys.executable, "-m", "clausewalk", "--domain", "retail", "--n", "40", "--out", folder]
    reader, terminal = os.openpty()
    screen = b""
    with subprocess.Popen(command, stdout=terminal, stderr=terminal, env=environment), suppress(OSError):
        os.close(terminal)
        while data := os.read(reader, 4096):
            screen += data
    os.close(reader)
    return screen.decode()


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_terminal_gets_progress_with_an_estimate_in_colour_unless_told_not_to(tmp_path):
    colour = re.compile(r"\x1b\[(\d+;)*(3\d|9\d)[;m]")
    coloured, plain = on_a_terminal(tmp_path / "a"), on_a_terminal(tmp_path / "b", NO_COLOR="1")
    assert colour.search(coloured) and not colour.search(plain)
    assert re.search(r"40 tasks, coverage .*\d:\d\d:\d\d", plain)


def test_a_pipe_gets_no_progress_and_no_escape_codes(gen, tmp_path):
    result = gen("--domain", "airline", "--n", 100, "--out", tmp_path)
    assert result.err == "" and "\x1b" not in result.out


def test_overwrite_spares_a_users_files_among_ours(gen, own_run):
    mine = own_run / "tau2" / "domains" / "airline" / "my_tasks.json"
    mine.write_text("[]")
    assert gen("--domain", "retail", "--n", 3, "--out", own_run, "--overwrite").status == 0
    assert list(mine.parent.iterdir()) == [mine]


def test_the_pack_of_another_domain_is_refused_for_a_run(gen, own_run, tmp_path):
    for command in ("audit", "--out", tmp_path / "audit"), ("fill",), ("calibrate",):
        result = gen(*command, own_run, "--domain", "retail")
        assert result.status == 2 and "Check --domain" in result.err
