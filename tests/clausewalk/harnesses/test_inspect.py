"""`gen eval`, against a loopback server."""

import json
import shutil
from importlib.metadata import entry_points
from urllib.error import HTTPError, URLError

import pytest

import clausewalk
from clausewalk.api.evaluate import evaluate
from tests.support.fake_openai import FakeOpenAI, Reply, chat, error
from tests.support.harness import Script, gold
from tests.support.scripted_chat import Players, text_of, tool_calls

pytest.importorskip("inspect_ai")


def idle(task):
    return Script()


@pytest.fixture
def evaluated(run, tmp_path):
    """The scores of one evaluation against a server that follows the script, and that server."""

    def evaluated(script, **options):
        with FakeOpenAI(script) as server:
            options = {"user_llm": "openai/customer", "api_base": server.url, "n": 1} | options
            return evaluate(run.path, log=tmp_path / "log.eval", **options).agents[-1], server

    return evaluated


@pytest.mark.parametrize(("name", "rate"), [("gold", 1), ("idle", 0)])
def test_sixteen_conversations_at_once_get_their_own_grades(evaluated, tasks, tmp_path, name, rate):
    from inspect_ai.log import read_eval_log

    players = Players(tasks, overlap=16, gold=gold, idle=idle)
    agent, server = evaluated(players, agent_llm=f"openai/{name}", n=8, trials=2)
    assert (agent.conversations, agent.crashed, agent.pass_hat_k, agent.strict) == (
        16,
        0,
        {1: rate, 2: rate},
        rate,
    )
    results = read_eval_log(tmp_path / "log.eval", header_only=True).results
    means = {each.name: each.metrics["mean"].value for each in results.scores}
    assert means == {"reward": rate, "strict": rate, "progress": rate}
    assert {request.body["messages"][0]["role"] for request in server.requests} == {"system"}
    sent = json.dumps([request.body for request in server.requests if request.body["model"] == name])
    assert not any(json.dumps(task.scenario.task_instructions)[1:-1] in sent for task in tasks)


@pytest.mark.parametrize("kind", ["plain", "async"])
def test_a_function_keeps_its_state_and_calls_the_tools(evaluated, run, tasks, kind):
    def reply(chat):
        assert chat.state.setdefault("id", chat.id) == chat.id
        script = gold(run.task(chat.messages[0]["content"]))
        assert chat.call("no_such_tool", {1}).startswith("Error")
        for call in script.calls:
            chat.call(call.name, call.arguments)
        return script.last_words

    async def reply_later(chat):
        return reply(chat)

    function = reply if kind == "plain" else reply_later
    agent, _ = evaluated(Players(tasks, overlap=16), agent=function, n=16)
    assert (agent.tasks, agent.strict) == (16, 1)


def raising(error):
    def reply(chat):
        raise error

    return reply


def calls_for_ever(chat):
    while True:
        try:
            chat.call("no_such_tool")
        except Exception:
            continue


def test_each_way_that_a_function_fails_is_blamed_on_the_right_party(evaluated, tasks):
    own = [
        raising(KeyError("timeout")),
        raising(HTTPError("", 500, "", {}, None)),
        lambda chat: None,
        lambda chat: " ",
    ]
    others = [raising(clausewalk.ProviderError("down")), raising(URLError(ConnectionRefusedError()))]
    others.append(raising(HTTPError("", 429, "", {}, None)))
    by_task = dict(zip((task.id for task in tasks), [*own, *others, calls_for_ever], strict=False))
    agent, _ = evaluated(Players(tasks), agent=lambda chat: by_task[chat.messages[0]["content"]](chat), n=8)
    assert (agent.agent_errors, agent.crashes, agent.cut_off) == (4, {"provider error": 3}, 1)
    assert (agent.tasks, agent.pass_hat_k) == (5, {1: 0})


def test_a_bug_in_the_function_is_reported_with_its_line(run, tasks, tmp_path):
    reply = raising(KeyError("plan"))
    with FakeOpenAI(Players(tasks)) as server:
        options = {"user_llm": "openai/customer", "api_base": server.url, "log": tmp_path / "log.eval"}
        (warning,) = evaluate(run.path, agent=reply, n=1, **options).warnings
    assert f"KeyError: 'plan', at {__file__}:{reply.__code__.co_firstlineno + 1}" in warning


def test_a_models_bad_calls_are_answered_and_it_can_still_pass(evaluated, tasks):
    players = Players(tasks, gold=gold)

    def script(body):
        messages = body["messages"]
        if body["model"] == "customer":
            return players(body)
        if len(messages) == 2:
            return tool_calls(("no_such_tool", "{}"), ("get_user_details", '{"user_id": '))
        assert [text_of(message)[:6] for message in messages[3:5]] == ["Error:"] * 2
        return players.agent("gold", messages[:2] + messages[5:])

    agent, _ = evaluated(script, agent_llm="openai/gold")
    assert agent.strict == 1 and agent.well_formed < 1


def test_a_customer_who_leaves_with_the_yes_stays_for_the_write(evaluated, tasks):
    def reply(chat):
        if len(chat.messages) == 1:
            return "Shall I go ahead?"
        assert chat.messages[-1]["content"] == "Yes, please."
        for call in tasks[0].actions:
            chat.call(call.name, call.arguments)
        return gold(tasks[0]).last_words

    agent, _ = evaluated([chat("Hello."), chat("Yes, please. ###STOP###"), chat("###STOP###")], agent=reply)
    assert agent.strict == 1


def test_crashes_count_for_nobody_and_only_they_are_run_again(gen, run, tasks, tmp_path):
    bench, players, down = shutil.copytree(run.path, tmp_path / "bench"), Players(tasks, gold=gold), [True]

    def script(body):
        if down and body["model"] == "customer":
            faults = {tasks[0].id: error(401), tasks[1].id: chat("###STOP###")}
            return faults.get(players.task_of(body["messages"]).id) or players(body)
        if down and text_of(body["messages"][1]) == tasks[2].id:
            return error(403)
        return players(body)

    with FakeOpenAI(script) as server:
        models = "--agent-llm", "openai/gold", "--user-llm", "openai/customer", "--api-base", server.url
        first = gen("eval", bench, *models, "--n", 5, "--json")
        (agent,) = first.json["agents"]
        assert (first.status, agent["tasks"], agent["pass_hat_k"]) == (3, 2, {"1": 1})
        assert agent["crashes"] == {"customer error": 2, "provider error": 1}
        assert gen("score", bench, "--min-pass", 0.5).status == 1

        down.clear()
        server.requests.clear()
        second = gen("eval", bench, *models, "--n", 5, "--min-pass", 1, "--json")
        asked = {
            players.task_of(r.body["messages"]).id for r in server.requests if r.body["model"] == "customer"
        }
        assert (second.status, second.json["agents"][0]["tasks"]) == (0, 5)
        assert asked == {task.id for task in tasks[:3]} and "Going on from 2 of 5" in second.err

        assert gen("eval", bench, *models, "--n", 1).status == 0
    assert sorted(path.name for path in (bench / "evals").iterdir()) == ["gold-2.eval", "gold.eval"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), "Give one agent"),
        (("--agent", "json"), "MODULE:NAME"),
        (("--agent", "json:lods"), 'Did you mean "loads"'),
        (("--agent", "json:JSONDecoder"), "is a class"),
        (("--agent", "json:dump"), "one argument"),
        (("--agent", "no_such_module:reply"), "ModuleNotFoundError"),
        (("--agent-llm", "gold"), "cannot use the model gold"),
        (("--agent-llm", "openai/gold", "--trials", 0), "--trials"),
        (("--agent-llm", "openai/gold", "--split", "tset"), 'Did you mean "test"'),
        (("--agent-llm", "openai/gold", "--log", "log.json"), ".eval"),
        (("--agent-llm", "openai/gold", "--baseline", "none.eval"), "none.eval"),
    ],
)
def test_bad_usage_is_refused_before_any_model_is_called(gen, run, arguments, words):
    with FakeOpenAI([error(400)]) as server:
        done = gen("eval", run.path, "--user-llm", "openai/customer", "--api-base", server.url, *arguments)
    assert (done.status, server.requests) == (2, []) and words in done.err


@pytest.fixture
def bench(tmp_path):
    """What the pages' first command makes, but smaller."""
    return clausewalk.generate("airline", n=2, out=tmp_path / "bench")


@pytest.mark.skipif(
    not entry_points(group="inspect_ai", name="clausewalk"),
    reason="the installed clausewalk has no entry point",
)
def test_the_page_on_testing_an_agent_works(follow, bench, tmp_path):
    players = Players(bench.tasks(), gold=gold)

    def remote(body):
        message = players.agent("gold", body["messages"]).body["choices"][0]["message"]
        if message["content"]:
            return Reply({"text": message["content"]})
        function = message["tool_calls"][0]["function"]
        return Reply({"tool": function["name"], "arguments": json.loads(function["arguments"])})

    with FakeOpenAI(players) as server, FakeOpenAI(remote) as agent:
        assert len(list(follow("agents.md", server.url, AGENT_URL=agent.url))) == 4
    agents = clausewalk.score([bench.path, tmp_path / "logs"], run=bench.path).agents
    assert [agent.strict for agent in agents] == [1] * 4
    assert any("You are Sam" in text_of(request.body["messages"][0]) for request in server.requests)


def test_the_page_on_gating_a_build_works(follow, bench):
    with FakeOpenAI(Players(bench.tasks(), gold=gold)) as server:
        (done,) = follow("gating.md", server.url)
    assert "No real drop from baseline" in done.stdout
