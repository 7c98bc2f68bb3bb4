"""`gen audit` on our own runs and exports, and on small task sets written here."""

import json
import random

import pytest

import clausewalk
from tests.support.fake_openai import FakeOpenAI, chat, error
from tests.support.scripted_judges import always_ten, judge, part_of

POLICY = (
    "# Hotel\n\n## Stays\n\nA stay that has begun cannot be refunded.\n\nPets are not allowed in any room.\n"
)


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENAI_API_KEY", "dummy")


@pytest.fixture(scope="module")
def small_run(request, tmp_path_factory):
    domain = getattr(request, "param", "airline")
    return clausewalk.generate(domain, n=15, out=tmp_path_factory.mktemp("small") / "run").path


in_both_domains = pytest.mark.parametrize("small_run", ["airline", "retail"], indirect=True)


def saved(path, value):
    path.write_text(json.dumps(value), "utf-8")
    return path


def hotel_task(id_, text, assertions=()):
    criteria = {"actions": [], "nl_assertions": list(assertions), "reward_basis": ["DB", "NL_ASSERTION"]}
    return {"id": id_, "user_scenario": {"instructions": text}, "evaluation_criteria": criteria}


@pytest.fixture
def hotel(tmp_path):
    (tmp_path / "hotel.md").write_text(POLICY)
    tasks = [
        hotel_task("dog", "Bring your dog to the room.", ["The agent refuses."]),
        hotel_task("refund", "Demand money back for this stay, begun yesterday.", ["The agent refunds it."]),
        hotel_task("hours", "Ask when breakfast is served."),
    ]
    return saved(tmp_path / "tasks.json", tasks), "--policy", tmp_path / "hotel.md"


def test_a_run_passes_with_its_own_figures_and_is_left_as_it_was(gen, small_run, tmp_path):
    before = (small_run / "report.html").read_bytes()
    result, shown = gen("audit", small_run, "--json"), gen("show", small_run, "--json").json
    assert (result.status, result.json["findings"]) == (0, [])
    for key in ("tasks", "violations_per_task", "coverage", "clauses", "uncovered", "policy_alignment"):
        assert result.json[key] == shown[key]
    assert result.json["derived_per_task"] == shown["derived_per_task"] > 0
    assert result.json["declared_per_task"] == shown["declared_per_task"] > 0
    folder = tmp_path / "outputs" / "audits" / "run"
    assert json.loads((folder / "report.json").read_text("utf-8"))["tasks"] == 15
    assert "Audit" in (folder / "report.html").read_text("utf-8")
    assert (small_run / "report.html").read_bytes() == before


@pytest.mark.parametrize("format_", ["tau2", "tau1", "jsonl"])
@in_both_domains
def test_each_export_is_clean_and_keeps_its_cases(gen, small_run, tmp_path, format_):
    gen("export", small_run, "--format", format_, "--out", tmp_path / "export")
    found = gen("audit", tmp_path / "export", "--json").json
    assert found["findings"] == []
    assert found["checks"]["teeth"]["passed"] == found["tasks"] > 10


@in_both_domains
def test_one_changed_argument_is_found_in_every_task_of_an_export(gen, small_run, tmp_path):
    gen("export", small_run, "--format", "tau2", "--out", tmp_path / "export")
    (file,) = (tmp_path / "export").glob("tau2/domains/*/tasks.json")
    tasks, rng, damaged = json.loads(file.read_text("utf-8")), random.Random(0), set()
    for task in tasks[1:]:
        if actions := task["evaluation_criteria"]["actions"]:
            arguments = rng.choice(actions)["arguments"]
            key = rng.choice(sorted(arguments))
            arguments[key] += {str: "0", int: 1, list: arguments[key]}[type(arguments[key])]
            damaged.add(task["id"])
    result = gen("audit", saved(file, tasks), "--json")
    assert result.status == 1
    assert {each["task"] for each in result.json["findings"] if each["severity"] == "error"} == damaged


@in_both_domains
def test_an_export_without_its_side_file_has_no_error_and_no_violation_figures(gen, small_run, tmp_path):
    (file,) = small_run.glob("tau2/domains/*/tasks.json")
    (tmp_path / "tasks.json").write_bytes(file.read_bytes())
    result = gen("audit", tmp_path / "tasks.json", "--json")
    assert (result.status, result.json["errors"], result.json["coverage"]) == (0, 0, None)
    assert result.json["checks"]["teeth"] == {"passed": 0, "failed": 0, "not_apply": 15}


def test_twins_and_tasks_under_other_terms_are_clean_even_in_one_file(gen, small_run, tmp_path):
    gen("--domain", "airline", "--n", 8, "--seed", 5, "--term", "cancel_window_hours=48", "--out", "longer")
    gen("vary", "longer", "--twins", "--out", "twins")
    found = gen("audit", "twins", "--json").json
    assert (found["findings"], found["terms"]["cancel_window_hours"]) == ([], 48)
    lines = ""
    for number, run in enumerate([small_run, "longer", "twins"]):
        gen("export", run, "--format", "jsonl", "--out", f"export-{number}")
        lines += (tmp_path / f"export-{number}" / "tasks.jsonl").read_text("utf-8")
    (tmp_path / "joined.jsonl").write_text(lines, "utf-8")
    joined = gen("audit", "joined.jsonl", "--json").json
    assert (joined["errors"], joined["replayed"]) == (0, 15 + 8 + found["tasks"])
    assert not [each for each in joined["findings"] if "twin" in each["task"]]


def test_min_coverage_fails_when_it_is_missed_or_cannot_be_measured(gen, small_run, hotel):
    assert gen("audit", small_run, "--min-coverage", 0.1, "--k", 1).status == 0
    low, unknown = gen("audit", small_run, "--min-coverage", 1), gen("audit", *hotel, "--min-coverage", 0.1)
    assert (low.status, unknown.status) == (1, 1)
    assert "below 1" in low.err
    assert "--judge" in unknown.err


def test_a_policy_and_a_judge_suffice_and_low_scores_are_grouped(gen, hotel, tmp_path):
    def score(measure, prompt):
        return 2 if measure == "policy" and "refunds" in part_of(prompt, "expected") else 10

    def violated(prompt):
        pets = next(line.split()[0] for line in part_of(prompt, "clauses").splitlines() if "Pets" in line)
        return [pets] if "dog" in part_of(prompt, "description") else []

    judging = judge(score, violated, failure="wrong_compensation")

    def reply(body):
        return judging(body) if "You review test tasks" in json.dumps(body) else chat("No.")

    with FakeOpenAI(reply) as server:
        result = gen("audit", *hotel, "--judge", "openai/j", "--api-base", server.url, "--k", 1, "--json")
    found = result.json
    assert result.status == 0
    assert (found["description_alignment"], found["policy_alignment"]) == (10, 6)
    assert (found["violations_per_task"], found["coverage"]) == (0.3333, 0.5)
    assert found["failures"]["wrong_compensation"] == ["refund"]
    assert found["model_calls"] == len(server.requests)
    assert found["checks"]["replay"]["not_apply"] == 3
    assert "wrong compensation" in (tmp_path / found["report"]).read_text("utf-8")


def test_a_judge_that_answers_nonsense_measures_nothing(gen, hotel):
    with FakeOpenAI([chat("Lovely task!")]) as server:
        found = gen("audit", *hotel, "--judge", "openai/j", "--api-base", server.url, "--json").json
    assert (found["description_alignment"], found["policy_alignment"], found["coverage"]) == (None,) * 3
    assert {each["task"] for each in found["findings"] if each["check"] == "judge"} == {
        "dog",
        "refund",
        "hours",
    }


def test_a_provider_that_refuses_gives_status_3(gen, small_run):
    with FakeOpenAI([error(401)]) as server:
        assert gen("audit", small_run, "--judge", "openai/j", "--api-base", server.url).status == 3


def test_a_judge_is_not_asked_for_violations_that_the_rules_know(gen, small_run):
    with FakeOpenAI(always_ten) as server:
        found = gen("audit", small_run, "--judge", "openai/j", "--api-base", server.url, "--json").json
    assert (found["model_calls"], found["policy_alignment"]) == (30, 10)
    assert found["violations_per_task"] > 1


def test_switched_off_checks_and_hopeless_statements_are_found(gen, hotel, tmp_path):
    criteria = {
        "null": {"actions": None, "communicate_info": ["1050"]},
        "comma": {"actions": [], "communicate_info": ["1,050"]},
        "idle": {"actions": []},
        "customer-acts": {"actions": [{"name": "reboot", "requestor": "user"}]},
    }
    tasks = [hotel_task(id_, f"ask about {id_}") | {"evaluation_criteria": c} for id_, c in criteria.items()]
    found = gen("audit", saved(hotel[0], [*tasks, tasks[-1]]), *hotel[1:], "--json").json["findings"]
    assert [(each["task"], each["check"], each["severity"]) for each in found] == [
        ("null", "grading", "warning"),
        ("comma", "grading", "error"),
        ("idle", "idle", "warning"),
        ("customer-acts", "duplicate", "error"),
    ]


def test_escape_codes_in_a_task_never_reach_the_terminal(gen, hotel):
    result = gen("audit", saved(hotel[0], [hotel_task("[red]a\x1b[2J", "Hello")]), *hotel[1:])
    assert "[red]a" in result.out
    assert "\x1b" not in result.out


def test_bad_input_gets_one_line_and_nothing_is_overwritten(gen, small_run, hotel, tmp_path):
    cancel = {"instruction": "Cancel.", "actions": [{"name": "cancel_reservation", "kwargs": {}}]}
    rowless, other = saved(tmp_path / "v1.json", [cancel]), saved(tmp_path / "other.json", {"rooms": {}})
    before = (small_run / "report.json").read_bytes()
    for arguments, words in [
        ([tmp_path / "absent.json"], "no such file"),
        ([saved(tmp_path / "empty.json", [])], "holds no tasks"),
        ([other], "is no task"),
        ([rowless], "Add --db"),
        ([rowless, "--db", other], "has the tables rooms"),
        ([small_run, "--db", other], "Leave out --db"),
        ([small_run, "--out", small_run], "holds a run"),
        ([small_run, "--out", other], "is a file"),
        ([small_run, "--min-coverage", 80], "from 0 to 1"),
    ]:
        result = gen("audit", *arguments)
        assert (result.status, result.err.count("\n")) == (2, 1), result.err
        assert words in result.err
    assert (small_run / "report.json").read_bytes() == before
