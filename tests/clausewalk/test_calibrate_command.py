"""`gen calibrate`, offline and with scripted judges."""

import random

import pytest

import clausewalk
from clausewalk.api.calibrate import calibrate
from clausewalk.formats.scores_sheet import read_scores
from clausewalk.plumbing.errors import InputError
from clausewalk.quality import gate
from clausewalk.quality.calibration.defects import DEFECT_TYPES
from clausewalk.quality.calibration.sampled_task import SampledTask
from tests.support.fake_openai import FakeOpenAI, chat
from tests.support.scripted_judges import always_ten, judge, oracle


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "dummy")


@pytest.fixture(scope="module")
def few(tmp_path_factory):
    return clausewalk.generate("airline", n=5, out=tmp_path_factory.mktemp("few") / "run")


@pytest.fixture
def judged(gen, few):
    def run(reply, *more):
        with FakeOpenAI(reply) as server:
            return gen(
                "calibrate", few.path, "--judge", "openai/j", "--api-base", server.url, "--json", *more
            )

    return run


@pytest.mark.parametrize("domain", ["airline", "retail"])
def test_offline_the_pass_rate_falls_and_gold_and_data_defects_are_caught(gen, domain, tmp_path):
    clausewalk.generate(domain, n=25, out=tmp_path / "run")
    result = gen("calibrate", tmp_path / "run", "--sample", 25, "--json")
    found = result.json
    assert (result.status, found["problems"], found["model_calls"]) == (0, [], 0)
    assert [step["pass_rate"]["checks"] for step in found["swaps"]] == [1, 0.8, 0.6, 0.4, 0.2]
    assert (
        found["gold_and_data_caught"]["checks"]
        >= 0.95
        > found["gold_and_data_caught"]["checks without cases"]
    )
    (detour,) = (each for each in found["defects"] if each["kind"] == "open loophole")
    assert detour["caught"]["checks"] == detour["planted"] == 5
    assert (found["policy_swap"], found["ordering"], found["agreement"]) == ({}, {}, {})


def test_every_kind_can_be_planted_and_the_sound_task_is_untouched(airline, airline_run):
    sample = [SampledTask(airline, task) for task in airline_run.tasks()]
    kinds = set()
    for defect in DEFECT_TYPES:
        for sound, damaged in defect.plant(sample, 2, seed=0):
            assert damaged != sound, defect.how
            kinds.add(defect.kind)
    assert len(kinds) == 16
    assert [each.task for each in sample] == list(airline_run.tasks())


def test_a_gate_that_has_lost_its_checks_fails(few, monkeypatch):
    kept = {name: check for name, check in gate.CHECKS.items() if name not in ("policy", "grounding")}
    monkeypatch.setattr(gate, "CHECKS", kept)
    problems = " ".join(calibrate(few.path).problems)
    assert "does not fall" in problems
    assert "short of 95%" in problems


def test_a_judge_that_always_answers_10_is_exposed(judged):
    result = judged(always_ten)
    assert result.status == 1
    assert [step["description_alignment"]["openai/j"] for step in result.json["swaps"]] == [10] * 5
    assert result.json["gold_and_data_caught"]["openai/j"] == 0
    for words in ("does not fall at every swap step", "catches none", "no lower under another policy"):
        assert words in result.err


def test_a_judge_that_rejects_everything_or_answers_nonsense_catches_nothing(judged):
    harsh = judged(judge(lambda measure, prompt: 1))
    mute = judged([chat("Hello.")], "--no-cache")
    assert "passes only 0%" in harsh.err
    assert "no usable score" in mute.err
    assert [each.json["gold_and_data_caught"]["openai/j"] for each in (harsh, mute)] == [0, 0]


def test_a_judge_that_knows_the_answers_passes(judged, few, airline):
    result = judged(oracle(few.tasks(), airline.policy))
    found = result.json
    assert (result.status, found["problems"]) == (0, [])
    assert [step["description_alignment"]["openai/j"] for step in found["swaps"]] == [10, 8.6, 7.2, 5.8, 4.4]
    assert found["violations"]["openai/j"] == {"tasks": 5, "precision": 1, "recall": 1}
    swap = found["policy_swap"]["openai/j"]
    assert (swap["own"]["policy_alignment"], swap["other"]["policy_alignment"]) == (10, 3)
    assert (swap["other_policy"], swap["other"]["violations_per_task"]) == ("retail", 0)
    shares = {each["how"]: each["share"]["openai/j"] for each in found["defects"]}
    assert (shares["it leaves on saying yes"], shares["a required write is left out"]) == (1, 0)


def test_runs_in_tiers_are_ordered_by_their_coverage(gen, few, airline_run, tmp_path):
    middle = clausewalk.generate("airline", n=30, out=tmp_path / "middle").path
    options = "--sample", 1, "--json", "--tier", f"{airline_run.path},{few.path}", "--tier", middle
    ordering = gen("calibrate", few.path, *options).json["ordering"]["recorded"]
    assert (ordering["pairs"], ordering["scores"]["coverage"]) == (2, 0.5)
    assert ordering["scores"]["policy_alignment"] is None


def test_a_persons_file_is_compared_with_the_rules_and_with_a_judge(judged, few, tmp_path):
    tasks = list(few.tasks())
    marks = dict(zip((task.scenario.task_instructions for task in tasks), (7, 6, 8, 10, 9), strict=True))
    rows = [f"{task.id.upper()};{n},5;{len(task.violations)}" for n, task in enumerate(tasks, 1)]
    (tmp_path / "mine.csv").write_text("\n".join(["Task ID;Score;Violations", *rows]), "utf-16")
    reply = judge(lambda measure, prompt: next((n for text, n in marks.items() if text in prompt), 1))
    found = judged(reply, "--scores", tmp_path / "mine.csv").json["agreement"]
    assert found["openai/j"]["score vs policy_alignment"]["tau_b"] == 0.6
    assert found["recorded"]["violations vs violations"]["tau_b"] == 1


def test_the_review_gives_the_scores_where_no_file_does(gen, own_run, airline_run, tmp_path):
    rows = [
        f"{task.id},rejected,{10 - len(task.violations)},listed" for task in list(airline_run.tasks())[:9]
    ]
    (sheet := tmp_path / "review.csv").write_text("\n".join(["task,verdict,score,violations", *rows]))
    assert gen("review", own_run, "--from", sheet).status == 0
    for more in ((), ("--scores", sheet)):
        found = gen("calibrate", own_run, "--sample", 1, "--json", *more).json["agreement"]["recorded"]
        assert {key: (each["tasks"], each["tau_b"]) for key, each in found.items()} == {
            "score vs violations": (9, -1)
        }


def test_bad_input_gets_one_line(gen, few, tmp_path):
    sheets = {
        "nobody,5": 'no task "nobody"',
        "0,high": "not a number",
        "0,": "no scores",
        "0,1\n0,2": "Keep one",
    }
    cases = [
        (["--tier", few.path], "two or more tiers"),
        (["--tier", few.path, "--tier", few.path], "given twice"),
        (["--sample", 0], "at least 1"),
        (["--other-policy", "retail"], "--judge"),
        (["--other-policy", "airline", "--judge", "openai/j", "--api-base", "none"], "--api-base"),
    ]
    for number, (rows, words) in enumerate(sheets.items()):
        (tmp_path / f"{number}.csv").write_text(f"task,score\n{rows}\n")
        cases.append((["--scores", tmp_path / f"{number}.csv"], words))
    for arguments, words in cases:
        result = gen("calibrate", few.path, *arguments)
        assert (result.status, result.err.count("\n")) == (2, 1), result.err
        assert words in result.err


def test_a_damaged_scores_file_is_read_or_refused_by_name(tmp_path):
    rng, file = random.Random(0), tmp_path / "scores.csv"
    for _ in range(300):
        data = bytearray(b'task,score,violations\n"a",7.5,2\nb,3,\n')
        for _ in range(3):
            data[rng.randrange(len(data))] = rng.choice(b'",;\n\x00\xff9-e ')
        file.write_bytes(data)
        try:
            assert all(0 <= n <= 100 for row in read_scores(file).values() for n in row.numbers.values())
        except InputError as error:
            assert "scores.csv" in str(error)


def test_refusals_alone_are_no_defect_where_assertions_are_scored(gen, airline_run, tmp_path):
    clausewalk.export(airline_run.path, out=tmp_path / "strict", grade_talk=True)
    assert gen("calibrate", tmp_path / "strict", "--sample", 25, "--json").json["problems"] == []
