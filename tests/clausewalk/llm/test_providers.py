"""What each provider is sent, and how its errors are read. All are loopback mocks."""

import json
import os
from unittest import mock

import pytest
from pydantic import BaseModel

from clausewalk.llm.model import UnusableReply, at_most
from clausewalk.llm.models import Models
from clausewalk.llm.options import ModelOptions, RetryOptions
from clausewalk.plumbing.errors import InputError, ProviderError
from tests.support.fake_openai import FakeOpenAI, Reply, chat, error

ANSWER = '{"marks": [{"score": 2}]}'
GOOD = chat(ANSWER)
GEMINI = Reply(
    {
        "candidates": [{"content": {"role": "model", "parts": [{"text": ANSWER}]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 9, "candidatesTokenCount": 2, "totalTokenCount": 11},
    }
)
OLLAMA = Reply({"message": {"role": "assistant", "content": ANSWER}, "done": True, "model": "small"})
KEY = "key-4f9a1c77d2e05b36"


class Mark(BaseModel):
    score: int


class Marks(BaseModel):
    marks: list[Mark] = at_most(items=5)


@pytest.fixture(autouse=True)
def no_keys(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    providers = ("OPENAI_", "AZURE_", "HF_", "HUGGINGFACE_", "GEMINI_", "GOOGLE_", "DEEPSEEK_", "ANTHROPIC_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(providers)}
    with mock.patch.dict(os.environ, kept, clear=True):
        yield


def ask(server, name, body="The work.", waits=None, **options):
    retries = RetryOptions(attempts=2, sleep=([] if waits is None else waits).append)
    models = Models(ModelOptions(api_base=server.url, cache=False, **options), retries=retries)
    return models.model(name).ask("mark", "Mark it.", body, Marks).marks[0].score


@pytest.mark.parametrize(
    ("name", "variable"),
    [
        ("azure/mine", "AZURE_API_KEY"),
        ("azure/mine", "AZURE_OPENAI_API_KEY"),
        ("huggingface/tgi", "HF_TOKEN"),
    ],
)
def test_a_key_in_the_environment_is_not_replaced_when_a_server_is_named(name, variable):
    os.environ[variable] = KEY
    with FakeOpenAI([GOOD]) as server:
        sent, read = [], server.RequestHandlerClass.do_POST

        def noting(handler):
            sent.append(str(handler.headers))
            read(handler)

        with mock.patch.object(server.RequestHandlerClass, "do_POST", noting):
            assert ask(server, name) == 2
    assert KEY in sent[-1]


def test_azure_without_an_endpoint_is_refused_before_any_request():
    os.environ["AZURE_API_KEY"] = KEY
    models = Models()
    models.model("azure/mine")
    with pytest.raises(InputError, match="AZURE_API_BASE"):
        models.verify()


@pytest.mark.parametrize(("words", "context"), [(10, 16_384), (20_000, 65_536)])
def test_ollama_is_given_a_context_that_holds_the_prompt(words, context):
    with FakeOpenAI([OLLAMA]) as server:
        assert ask(server, "ollama_chat/small", "word " * words) == 2
    chats = [each.body for each in server.requests if "messages" in each.body]
    assert chats[0]["options"]["num_ctx"] == context


def test_deepseek_gets_the_schema_in_the_prompt():
    with FakeOpenAI([GOOD]) as server:
        assert ask(server, "deepseek/deepseek-chat") == 2
    body = server.requests[0].body
    assert body["response_format"] == {"type": "json_object"}
    assert "JSON" in body["messages"][0]["content"] and '"marks"' in body["messages"][0]["content"]


def test_gemini_gets_a_schema_without_bounds():
    with FakeOpenAI([GEMINI]) as server:
        assert ask(server, "gemini/gemini-2.5-flash") == 2
    sent = json.dumps(server.requests[0].body)
    assert '"marks"' in sent and "maxItems" not in sent


def test_a_free_refusal_does_not_stop_a_run_under_a_cost_limit():
    refusal = chat(None, refusal="No.")
    free = Reply(refusal.body | {"usage": {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}})
    with FakeOpenAI([free, GOOD]) as server:
        assert ask(server, "openai/gpt-4.1", cost_limit=1) == 2


def test_an_input_beyond_the_context_costs_only_that_request():
    too_long = error(400, "Your input exceeds the context window of this model.")
    with FakeOpenAI([too_long]) as server, pytest.raises(UnusableReply, match="too long"):
        ask(server, "openai/local")


def test_an_empty_account_is_named():
    empty = error(400, "Your credit balance is too low to access the API.")
    with FakeOpenAI([empty]) as server, pytest.raises(ProviderError, match="Add credit"):
        ask(server, "openai/local")


def test_a_wait_in_milliseconds_or_in_the_body_is_kept():
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "37s"}]
    google = Reply(
        {"error": {"code": 429, "message": "Slow down", "status": "RESOURCE_EXHAUSTED", "details": details}},
        429,
    )
    waits = []
    with FakeOpenAI(
        [Reply(error(429).body, 429, {"retry-after-ms": "2500"}), GOOD, google, GEMINI]
    ) as server:
        ask(server, "openai/local", waits=waits)
        ask(server, "gemini/gemini-2.5-flash", waits=waits)
    assert waits == [2.5, 37]
