import json
import logging
import os
import subprocess
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Literal
from unittest import mock

import pytest
from pydantic import BaseModel

from clausewalk.llm.keys import Secrets
from clausewalk.llm.model import UnusableReply
from clausewalk.llm.models import Models
from clausewalk.llm.options import ModelOptions, RetryOptions
from clausewalk.llm.provider import Provider
from clausewalk.llm.usage import Usage
from clausewalk.plumbing.errors import InputError, ProviderError
from clausewalk.policies.core.clause import Clause
from clausewalk.quality.judges import judge_policy, judge_violations
from tests.support.fake_openai import FakeOpenAI, Reply, chat, completion, error

GOOD = chat('{"score": 2}')
KEY = "sk-test-4f9a1c77d2e05b36"
PRICED = "openai/gpt-4.1"
# 100 tokens in at $2 a million, and 20 out at $8.
PRICE = 0.00036


class Mark(BaseModel):
    score: Literal[1, 2, 3]


@pytest.fixture(autouse=True)
def own_folder_and_environment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    kept = {name: value for name, value in os.environ.items() if not name.startswith("OPENAI_")}
    with mock.patch.dict(os.environ, {**kept, "CLAUSEWALK_CACHE": str(tmp_path / "cache")}, clear=True):
        yield


def connect(server, waits=None, timeout=30, **options):
    retries = RetryOptions(attempts=3, timeout=timeout, sleep=([] if waits is None else waits).append)
    return Models(ModelOptions(api_base=server.url, **options), retries=retries)


def ask(models, name="openai/local", stage="mark", **options):
    return models.model(name).ask(stage, "Mark it.", "The work.", Mark, **options).score


def test_usage_is_counted_by_stage_and_an_unknown_price_is_not_zero():
    with FakeOpenAI([GOOD]) as server:
        models = connect(server)
        assert (ask(models, PRICED, "first"), ask(models, stage="second")) == (2, 2)
    assert models.usage() == {
        "first": Usage(calls=1, input_tokens=100, output_tokens=20, cost=pytest.approx(PRICE)),
        "second": Usage(calls=1, input_tokens=100, output_tokens=20, cost=None),
    }
    assert (models.total().calls, models.total().cost) == (2, None)


@pytest.mark.parametrize("text", ["```json\n{}\n```", "Here: {} Done.", '<think>{"score": 1}?</think>{}'])
def test_json_in_a_fence_or_prose_needs_no_second_call(text):
    with FakeOpenAI([chat(text.replace("{}", '{"score": 2}'))]) as server:
        assert ask(connect(server)) == 2
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("bad", "complaint"),
    [
        (chat('{"score": 3}', finish_reason="length"), "cut off"),
        (chat('{"score": 3}', finish_reason="content_filter"), "filter"),
        (chat(""), "empty"),
        (chat(None), "empty"),
        (completion([]), "empty"),
        (chat(None, refusal="No."), "declined"),
        (chat("Three."), "no JSON"),
        (chat('{"score": 1} or {"score": 3}'), "Invalid JSON"),
        (chat('{"score": 11}'), "score: Input should be 1, 2 or 3"),
    ],
)
def test_a_malformed_reply_is_asked_again_and_then_unusable(bad, complaint):
    with FakeOpenAI([bad, GOOD, bad]) as server:
        models = connect(server, cache=False)
        assert ask(models) == 2
        assert complaint in server.requests[1].body["messages"][-1]["content"]
        with pytest.raises(UnusableReply, match=complaint):
            ask(models)
    assert len(server.requests) == 2 + 3


def test_a_repeated_run_retraces_re_asks_without_a_call():
    with FakeOpenAI([chat('{"score": 1}'), GOOD]) as server:
        for _ in range(2):
            models = connect(server)
            assert ask(models, check=lambda mark: "Too low." if mark.score < 2 else None) == 2
            with pytest.raises(UnusableReply):
                ask(models, salt="another", check=lambda mark: "Never.")
    assert len(server.requests) == 5
    assert models.total() == Usage(cached=5)


def test_replies_that_were_all_noise_are_not_kept_for_the_next_run():
    with FakeOpenAI([chat("")] * 3 + [GOOD]) as server:
        with pytest.raises(UnusableReply):
            ask(connect(server))
        assert ask(connect(server)) == 2


def test_a_request_that_is_too_long_is_unusable_and_stops_nothing():
    with FakeOpenAI([error(400, "This model's maximum context length is 8 tokens"), GOOD]) as server:
        models = connect(server)
        with pytest.raises(UnusableReply, match="longer context"):
            ask(models)
        assert ask(models) == 2


def test_a_damaged_cache_entry_is_a_miss():
    with FakeOpenAI([GOOD]) as server:
        ask(connect(server))
        [entry] = Path("cache").rglob("*.*")
        entry.write_text('{"te')
        assert ask(connect(server)) == 2
    assert len(server.requests) == 2


def test_a_cache_that_cannot_be_written_loses_no_reply(caplog):
    Path("cache").write_text("a file")
    with FakeOpenAI([GOOD]) as server:
        assert ask(connect(server)) == 2
    assert "CLAUSEWALK_CACHE" in caplog.text


def test_a_cached_run_never_imports_litellm():
    with FakeOpenAI([chat('{"violations": []}')]) as server:
        judge_violations(connect(server).model(PRICED), [], "Hello")
        code = f"""
import sys
from clausewalk.llm.models import Models
from clausewalk.llm.options import ModelOptions
from clausewalk.quality.judges import judge_violations
judge_violations(Models(ModelOptions(api_base={server.url!r})).model({PRICED!r}), [], "Hello")
assert "litellm" not in sys.modules
"""
        subprocess.run([sys.executable, "-c", code], check=True)


def test_retry_after_is_honoured():
    waits = []
    with FakeOpenAI([error(429, retry_after=17), GOOD]) as server:
        assert ask(connect(server, waits)) == 2
    assert waits == [17]


@pytest.mark.parametrize("failure", [error(429), error(500), Reply(None), Reply("<html>", 502)])
def test_a_passing_failure_is_retried_with_growing_waits_and_never_cached(failure):
    waits = []
    with FakeOpenAI([failure] * 3 + [GOOD]) as server:
        with pytest.raises(ProviderError, match="failed 3 times"):
            ask(connect(server, waits))
        assert ask(connect(server)) == 2
    assert [int(wait) for wait in waits] == [1, 2]


def test_a_time_out_stops_the_run_after_its_retries():
    with (
        FakeOpenAI([chat("late", delay=60)]) as server,
        pytest.raises(ProviderError, match=r"3 times.*Timeout"),
    ):
        ask(connect(server, timeout=0.05))


@pytest.mark.parametrize(
    ("failure", "advice"),
    [
        (error(401), "Check the key"),
        (error(404), "Check the model's name"),
        (error(429, "You exceeded your current quota", code="insufficient_quota"), "Add credit"),
        (error(429, retry_after=3600), "wait of 3600 seconds"),
    ],
)
def test_a_lasting_failure_stops_at_once(failure, advice):
    with FakeOpenAI([failure]) as server, pytest.raises(ProviderError, match=advice):
        ask(connect(server))
    assert len(server.requests) == 1


def test_the_cost_limit_holds_across_threads_and_paid_replies_survive_it():
    with FakeOpenAI([GOOD]) as server:
        models = connect(server, cost_limit=2.5 * PRICE)
        with ThreadPoolExecutor(8) as pool:
            asked = [pool.submit(ask, models, PRICED, salt=str(n)) for n in range(8)]
        assert sum("cost limit" in str(each.exception()) for each in asked) == 6
        assert len(server.requests) == 2
        resumed = connect(server)
        assert [ask(resumed, PRICED, salt=str(n)) for n in range(8)] == [2] * 8
    assert len(server.requests) == 8


def test_a_cost_limit_needs_a_known_price():
    with FakeOpenAI([GOOD]) as server, pytest.raises(InputError, match="price of openai/local is unknown"):
        connect(server, cost_limit=1).model("openai/local")


def test_a_cost_limit_is_not_kept_blind():
    with FakeOpenAI([Reply({**GOOD.body, "usage": None})]) as server:
        models = connect(server, cost_limit=1)
        ask(models, PRICED)
        with pytest.raises(ProviderError, match="did not report"):
            ask(models, PRICED, salt="next")


def test_concurrency_is_bounded_across_models():
    together, inside, counts = threading.Barrier(3), [], []

    def script(body):
        inside.append(body)
        counts.append(len(inside))
        together.wait(30)
        threading.Event().wait(0.05)  # room for a fourth request to arrive, if one was let through
        inside.pop()
        return GOOD

    with FakeOpenAI(script) as server, ThreadPoolExecutor(12) as pool:
        models = connect(server, max_concurrency=3)
        list(pool.map(lambda n: ask(models, f"openai/m{n % 2}", salt=str(n)), range(12)))
    assert max(counts) == 3


def test_equal_requests_at_once_make_one_call():
    with FakeOpenAI([chat('{"score": 2}', delay=0.2)]) as server, ThreadPoolExecutor(6) as pool:
        models = connect(server)
        assert list(pool.map(lambda _: ask(models), range(6))) == [2] * 6
    assert len(server.requests) == 1


def test_closed_models_make_no_call():
    with FakeOpenAI([GOOD]) as server:
        with connect(server) as models:
            pass
        with pytest.raises(ProviderError, match="stopped"):
            ask(models)
    assert not server.requests


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_key_is_read_from_dotenv(encoding):
    Path(".env").write_text(f"OPENAI_API_KEY={KEY}\r\n", encoding=encoding)
    with FakeOpenAI([GOOD]) as server:
        ask(connect(server))
    assert server.requests[0].authorization == f"Bearer {KEY}"


def test_the_environment_wins_over_dotenv():
    Path(".env").write_text("OPENAI_API_KEY=stale")
    os.environ["OPENAI_API_KEY"] = KEY
    with FakeOpenAI([GOOD]) as server:
        ask(connect(server))
    assert server.requests[0].authorization == f"Bearer {KEY}"


def test_an_echoed_key_reaches_no_error_cache_or_log(caplog, capfd):
    os.environ["OPENAI_API_KEY"] = KEY
    caplog.set_level(logging.DEBUG)
    script = [chat(f"Your key is {KEY}"), error(401, f"Wrong key {KEY}, or sk-te****5b36")]
    with FakeOpenAI(script) as server, pytest.raises(ProviderError, match="Wrong key") as raised:
        ask(connect(server))
    [entry] = Path("cache").rglob("*.json")
    written = [*traceback.format_exception(raised.value), entry.read_text(), caplog.text, *capfd.readouterr()]
    assert KEY[-4:] not in "".join(written[:-3])
    assert KEY not in "".join(written)


@pytest.mark.parametrize(("name", "fix"), [(PRICED, "Set OPENAI_API_KEY"), ("mine", '"openai/mine"')])
def test_a_missing_key_or_provider_is_named_before_any_request(name, fix):
    with pytest.raises(InputError, match=fix):
        Provider(name, None, Secrets(None))


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "litellm", None)
    with pytest.raises(InputError, match=r"clausewalk\[llm\]"):
        Models().model(PRICED)


@pytest.mark.parametrize(
    "option", [{"api_base": "localhost"}, {"max_concurrency": 0}, {"cost_limit": float("nan")}]
)
def test_a_bad_option_is_named(option):
    with pytest.raises(InputError, match=next(iter(option)).replace("_", "-")):
        ModelOptions(**option)


def test_the_time_out_can_be_set_in_dotenv():
    Path(".env").write_text("CLAUSEWALK_TIMEOUT=900")
    Models()
    assert RetryOptions().timeout == 900
    os.environ["CLAUSEWALK_TIMEOUT"] = "long"
    with pytest.raises(InputError, match="CLAUSEWALK_TIMEOUT"):
        Models()


def test_the_judges_schemas_go_out_closed_required_and_bounded():
    reply = {"reasons": ["Fine."], "failure": "none", "score": 9, "violations": []}
    with FakeOpenAI([chat(json.dumps(reply))]) as server:
        model = connect(server).model(PRICED)
        judge_policy(model, "Be kind.", "Hello", ["Greets."])
        judge_violations(model, [Clause(id="kind", flow="general", quote="Be kind.")], "Hello")
    for request in server.requests:
        schema = request.body["response_format"]["json_schema"]["schema"]
        for part in [schema, *schema.get("$defs", {}).values()]:
            assert part["additionalProperties"] is False
            assert part["required"] == list(part["properties"])
            for field in part["properties"].values():
                assert field.keys() & {"enum", "maxLength", "maxItems"}
