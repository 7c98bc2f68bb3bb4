"""Whatever a provider does, no task gets through unjudged and no reply is paid for twice."""

import json
import os
from functools import partial
from itertools import count
from pathlib import Path

import pytest

from clausewalk import open_run
from clausewalk.generator.store import Store
from clausewalk.llm.options import RetryOptions
from tests.support.fake_openai import Reply, chat, error
from tests.support.scripted_staff import Staff, stage_of

KEY = "sk-test-4f9a1c77d2e05b36"
CUT_OFF = chat('{"reasons": ["Fine."], "failure": "none", "score": 10}', finish_reason="length")
TOO_LONG = error(400, "This model's maximum context length is 8 tokens")


def ids(folder):
    return [task.index for task in open_run(folder).tasks()]


@pytest.mark.parametrize(
    ("failure", "says"),
    [
        (error(401), "Check the key"),
        (error(429), "lower --max-concurrency"),
        (error(500), "server is up"),
        (chat("{}", delay=60), "Timeout"),
    ],
    ids=["401", "429", "500", "time-out"],
)
def test_a_failing_provider_stops_the_run_and_it_resumes_without_paying_twice(
    desk, monkeypatch, failure, says
):
    whole = desk.generate("--n", 5, "--no-cache", "--json", out="whole").json
    calls = count()
    desk.staff = Staff(policy=lambda parts, reply: reply if next(calls) < 2 else failure)
    with monkeypatch.context() as patch:
        if failure.delay:
            patch.setattr("clausewalk.llm.models.RetryOptions", partial(RetryOptions, attempts=1, timeout=2))
        stopped = desk.generate("--n", 5, "--max-concurrency", 1)
    assert (stopped.status, says in stopped.err, "Tasks so far in run: 2" in stopped.err) == (3, True, True)
    assert len(json.loads(Path("run/tau2/domains/hire/tasks.json").read_text())) == 2
    desk.staff = Staff()
    assert desk.generate("--n", 5).status == 0
    assert Path("run/tasks.jsonl").read_bytes() == Path("whole/tasks.jsonl").read_bytes()
    assert open_run("run").summary.model_calls == whole["model_calls"]


def test_a_failure_during_set_up_resumes_with_the_same_split(desk):
    desk.staff = Staff(ratings=lambda parts, reply: error(500))
    assert desk.generate("--n", 2, "--no-cache").status == 3
    assert "same gen command" in desk("fill", "run").err
    desk.staff = Staff()
    assert desk.generate("--n", 2, "--no-cache").status == 0
    assert len(desk.asked("split")) == 1


@pytest.mark.parametrize(
    ("stage", "bad", "says"),
    [
        ("policy", CUT_OFF, "cut off"),
        ("description", chat(""), "empty"),
        ("description", {"reasons": ["Superb."], "score": 11}, "score: Input should be"),
        ("violations", {"violations": [{"evidence": "You are calm", "clause": "made.up"}]}, '"made.up"'),
        ("policy", {"reasons": ["Bad."], "failure": "no_confirmation", "score": 10}, "means no failure"),
        ("policy", TOO_LONG, "longer context"),
    ],
    ids=["cut-off", "empty", "eleven", "unknown-clause", "self-contradiction", "too-long"],
)
def test_an_unusable_verdict_rejects_its_task_and_the_run_goes_on(desk, stage, bad, says):
    first = []

    def judge(parts, reply):
        first.append(parts["description"])
        return bad if parts["description"] == first[0] else reply

    desk.staff = Staff(**{stage: judge})
    assert desk.generate("--n", 2, "--max-concurrency", 1).status == 0
    assert ids("run") == [1, 2]
    [rejection] = Store(Path("run")).rejections()
    assert (rejection.findings[0].check, says in rejection.findings[0].detail) == ("judge", True)


def test_fenced_json_is_read_and_a_low_score_in_it_still_rejects(desk):
    first = []

    def fenced(parts, reply):
        first.append(parts["description"])
        score = 7 if parts["description"] == first[0] else 8
        return chat(f"```json\n{json.dumps(reply | {'score': score})}\n```")

    desk.staff = Staff(description=fenced)
    done = desk.generate("--n", 2, "--max-concurrency", 1, "--json").json
    assert (ids("run"), done["rejected"], len(desk.asked("description"))) == (
        [1, 2],
        {"judge-description": 1},
        3,
    )


def test_the_cost_limit_is_kept_with_calls_in_flight_and_the_run_resumes(desk):
    def dear(body):
        """An author's call costs fifty times any before it: $0.0202."""
        reply = Staff(delay=0.05)(body)
        tokens = {"prompt_tokens": 10_020, "completion_tokens": 20, "total_tokens": 10_040}
        return Reply(reply.body | {"usage": tokens}, delay=0.05) if stage_of(body) == "author" else reply

    desk.staff = dear
    stopped = desk.generate("--n", 16, "--max-concurrency", 16, "--cost-limit", 0.1)
    assert (stopped.status, "cost limit of $0.1" in stopped.err) == (3, True)
    assert 0.07 < sum(stage["cost"] for stage in open_run("run").summary.usage.values()) <= 0.1
    assert desk.generate("--n", 16, "--json").json["tasks"] == 16
    bodies = [json.dumps(body) for body in desk.asked()]
    assert len(set(bodies)) == len(bodies)


def test_a_run_that_accepts_almost_nothing_stops_early_and_starts_afresh_next_time(desk):
    desk.staff = Staff(author=lambda parts, reply: TOO_LONG)
    stopped = desk.generate("--n", 1000, "--json")
    assert (stopped.status, stopped.json["tasks"], stopped.json["rejected"]) == (1, 0, {"author": 30})
    assert "30 of the last 30 candidates were rejected (author 30)" in stopped.err
    assert "longer context" in stopped.err
    desk.staff = Staff()
    assert desk.generate("--n", 3, "--json").json["tasks"] == 3


def test_a_key_from_dotenv_reaches_the_server_and_no_output_cache_or_log(desk, caplog):
    Path(".env").write_text(f"OPENAI_API_KEY={KEY}\n")
    calls = count()
    desk.staff = Staff(
        author=lambda parts, reply: reply | {"persona": f"Your key is {KEY}."},
        policy=lambda parts, reply: reply if next(calls) < 2 else error(401, f"Wrong key {KEY}"),
    )
    done = desk.generate("--n", 3, "--max-concurrency", 1)
    assert (done.status, ids("run")) == (3, [0, 1])
    assert desk.server.requests[0].authorization == f"Bearer {KEY}"
    written = [path for folder in ("run", os.environ["CLAUSEWALK_CACHE"]) for path in Path(folder).rglob("*")]
    texts = [done.out, done.err, caplog.text, *(path.read_text() for path in written if path.is_file())]
    assert not any(KEY in text or desk.server.url in text for text in texts[3:])
    assert not any(KEY in text for text in texts[:3])
