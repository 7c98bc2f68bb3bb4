import json

import pytest

from clausewalk.formats.results.files import read_results
from tests.support.saved_results import write

CALL = {"id": "c1", "name": "cancel", "arguments": {"id": "A1"}}
ANSWER = {"role": "tool", "id": "c1", "content": "done"}
SIMULATION = {"task_id": "a", "reward_info": {"reward": 0}}


def agent(content=None, **more):
    return {"role": "assistant", "content": content, **more}


def customer(content):
    return {"role": "user", "content": content}


def trial(tmp_path, **simulation):
    saved = {"simulations": [SIMULATION | simulation]}
    return read_results(write(tmp_path / "r.json", saved)).trials[0]


def action(name, **arguments):
    return agent(f"Thought:\nIt costs 120.\nAction:\n{json.dumps({'name': name, 'arguments': arguments})}")


REACT = [action("cancel", id="A1"), customer("API output: done"), action("respond", content="It is off.")]
BLOCKS = [
    agent([{"type": "tool_use", "id": "c1", "name": "cancel", "input": {"id": "A1"}}]),
    customer([{"type": "tool_result", "tool_use_id": "c1", "content": "done"}]),
    agent("It is off."),
]
TICKS = [
    {"user_chunk": {"content": "Cancel "}},
    {"user_chunk": {"content": "A1."}},
    {"agent_tool_calls": [CALL]},
    {"agent_tool_results": [ANSWER]},
    {"agent_chunk": {"content": "It is"}},
    {},
    {"agent_chunk": {"content": " off."}},
]


@pytest.mark.parametrize(
    "layout",
    [
        {"messages": [customer("Cancel A1."), agent(tool_calls=[CALL]), ANSWER, agent("It is off.")]},
        {"messages": [{"role": "system", "content": "Rules"}, customer("Cancel A1."), *REACT]},
        {"messages": [customer("Cancel A1."), *BLOCKS]},
        {"messages": [{"role": "Human", "content": "Cancel A1."}, BLOCKS[0] | {"role": "AI"}, *BLOCKS[1:]]},
        {"messages": None, "ticks": TICKS},
    ],
)
def test_every_layout_gives_the_same_conversation(tmp_path, layout):
    conversation = trial(tmp_path, **layout).conversation
    assert [(line.role, line.text) for line in conversation.messages] == [
        ("customer", "Cancel A1."),
        ("agent", ""),
        ("tool", "done"),
        ("agent", "It is off."),
    ]
    (call,) = conversation.attempts
    assert (call.name, call.arguments, call.accepted, call.place) == ("cancel", {"id": "A1"}, True, 1)
    assert (conversation.said.strip(), conversation.unread) == ("It is off.", None)


def test_calls_in_a_form_that_is_not_read_are_named(tmp_path):
    messages = [agent('<tool_call>{"name": "cancel"}</tool_call>')]
    assert trial(tmp_path, messages=messages).conversation.unread == "<tool_call> tags"


@pytest.mark.parametrize(
    ("kind", "message", "file", "ending"),
    [
        ("JSONDecodeError", "Expecting value", "tau2/agent/llm_agent.py", "agent error"),
        ("ValueError", "AssistantMessage must have content", "tau2/orchestrator/main.py", "agent error"),
        ("ContextWindowExceededError", "litellm.BadRequestError", "tau2/agent/llm_agent.py", "agent error"),
        ("RateLimitError", "slow down", "tau2/agent/llm_agent.py", "provider error"),
        ("JSONDecodeError", "Expecting value", "tau2/user/user_simulator.py", "customer error"),
        ("JSONDecodeError", "Expecting value", "tau2/evaluator/evaluator_nl_assertions.py", "crashed"),
        ("Exception", "Try later", "litellm/llms/main.py", "provider error"),
        ("OSError", "No space left", "tau2/runner/batch.py", "crashed"),
    ],
)
def test_an_exception_is_laid_to_the_party_that_caused_it(tmp_path, kind, message, file, ending):
    info = {"error_type": kind, "error": message, "error_traceback": f'File "/lib/{file}", line 1'}
    found = trial(tmp_path, termination_reason="infrastructure_error", reward_info=None, info=info)
    assert (found.ending, found.error) == (ending, f"{kind}: {message}")


def test_malformed_arguments_in_the_first_harness_are_the_agents_error(tmp_path):
    saved = [{"task_id": 0, "reward": 0, "info": {"error": "Expecting value: line 1 column 2 (char 1)"}}]
    assert read_results(write(tmp_path / "r.json", saved)).trials[0].ending == "agent error"


@pytest.mark.parametrize(
    ("question", "answer", "left"),
    [
        ("Shall I make the change?", "Yes, do it. ###STOP###", True),
        ("Please confirm.", "Go ahead, thanks!\n###STOP###", True),
        ("Shall I make the change?", "Yes, do it.", False),
        ("Shall I make the change?", "No, it is ok as it is. ###STOP###", False),
        ("I cannot do that. Is there anything else?", "Okay, bye. ###STOP###", False),
        ("Shall I make the change?", "###STOP###", False),
    ],
)
def test_a_customer_who_says_yes_and_leaves_is_noticed(tmp_path, question, answer, left):
    assert trial(tmp_path, messages=[agent(question), customer(answer)]).conversation.left_on_yes == left


def rollout(domain):
    task = {"id": "a", "user_scenario": {}, "evaluation_criteria": json.dumps({"actions": [CALL]})}
    result = SIMULATION | {"reward_info": {"reward": 1}, "messages": [agent(tool_calls=[CALL]), ANSWER]}
    return json.dumps({"reward": 1, "config": {"domain": domain}, "task": task, "result": result})


@pytest.mark.parametrize("count", [1, 2])
def test_wrapped_conversations_bring_their_tasks_and_domain(tmp_path, count):
    (tmp_path / "r.jsonl").write_text("\n".join([rollout("gym")] * count))
    results = read_results(tmp_path / "r.jsonl")
    assert (results.domain, results.tasks["a"].actions[0].name) == ("gym", "cancel")
    assert [(each.trial, each.passed) for each in results.trials] == [(0, True), (1, True)][:count]


def test_tasks_of_two_domains_that_share_an_id_stay_apart(tmp_path):
    (tmp_path / "r.jsonl").write_text(f"{rollout('gym')}\n{rollout('spa')}")
    results = read_results(tmp_path / "r.jsonl")
    assert [(each.task, each.trial) for each in results.trials] == [("gym/a", 0), ("spa/a", 0)]
