import json

import pytest

from clausewalk.formats.results.files import read_calls, read_results, results_files
from clausewalk.plumbing.errors import InputError
from tests.support.saved_results import write


def calling(name, arguments="{}", id_="1"):
    return {
        "role": "assistant",
        "tool_calls": [{"id": id_, "function": {"name": name, "arguments": arguments}}],
    }


def tau2(*simulations, **info):
    plain = {
        "task_id": "a",
        "reward_info": {"reward": 1},
        "messages": [{"role": "assistant", "content": "Olá"}],
    }
    return {"info": info, "tasks": [], "simulations": [plain | each for each in simulations]}


def test_crashes_are_told_from_conversations_that_were_cut_off(tmp_path):
    saved = tau2(
        {"trial": 0},
        {"trial": 1, "termination_reason": "max_steps", "reward_info": {"reward": 0}},
        {"trial": 2, "termination_reason": "infrastructure_error", "reward_info": None},
        {"trial": 3, "skipped": True},
    )
    trials = read_results(write(tmp_path / "r.json", saved)).trials
    assert [each.ending for each in trials] == ["finished", "cut off", "crashed", "crashed"]


def test_first_generation_endings_and_settings_are_inferred(tmp_path):
    infos = [{"reward_info": {}}, {"reward_info": None}, {"error": "timeout"}]
    saved = [{"task_id": 0, "trial": trial, "reward": 0, "info": info} for trial, info in enumerate(infos)]
    name = "tool-calling-small-1.5-0.0_range_0--1_user-large-llm_0102030405.json"
    results = read_results(write(tmp_path / name, saved))
    assert [each.ending for each in results.trials] == ["finished", "cut off", "provider error"]
    assert (results.model, results.conditions["sampling"]) == ("small-1.5", "temperature 0.0")


def test_the_folder_layout_reads_like_the_single_file(tmp_path):
    saved = tau2({"trial": 0}, {"trial": 1, "reward_info": {"reward": 0}})
    single = read_results(write(tmp_path / "single.json", saved))
    for name, each in zip("ba", saved.pop("simulations"), strict=True):
        write(tmp_path / "folder" / "simulations" / f"{name}.json", each)
    write(tmp_path / "folder" / "results.json", saved)
    (file,) = results_files([tmp_path / "folder"])
    assert read_results(file).trials == single.trials


def test_summaries_beside_the_results_are_no_further_agents(tmp_path):
    full = write(tmp_path / "a.json", tau2({}))
    write(tmp_path / "a_results.json", {"pass": 1})
    write(tmp_path / "a_termination_summary.json", {"user_stop": 1})
    assert results_files([tmp_path, full]) == [full]


def test_repeated_trial_numbers_are_numbered_afresh(tmp_path):
    results = read_results(write(tmp_path / "r.json", tau2({"trial": 0}, {"trial": 0})))
    assert [each.trial for each in results.trials] == [0, 1]


def test_keys_among_the_model_settings_are_never_kept(tmp_path):
    settings = {"api_key": "sk-secret", "temperature": 1, "extra_body": {"thinking": {"budget_tokens": 99}}}
    conditions = read_results(
        write(tmp_path / "r.json", tau2({}, agent_info={"llm_args": settings}))
    ).conditions
    assert conditions["reasoning"] == "extra_body.thinking.budget_tokens 99"
    assert "sk-secret" not in str(conditions)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_results_saved_on_windows_read_the_same(tmp_path, encoding):
    text = json.dumps(tau2({}), indent=1, ensure_ascii=False).replace("\n", "\r\n")
    (tmp_path / "r.json").write_bytes(text.encode(encoding))
    assert read_results(tmp_path / "r.json").trials[0].conversation.said == "Olá"


def test_half_an_emoji_is_replaced_and_all_else_kept(tmp_path):
    saved = tau2({"messages": [{"role": "assistant", "content": "\U0001f600 \\ud83d \ud83d"}]})
    said = read_results(write(tmp_path / "r.json", saved)).trials[0].conversation.said
    assert said == "\U0001f600 \\ud83d ?"


def test_answers_go_to_their_calls_by_id_and_bad_arguments_are_kept_as_malformed(tmp_path):
    both = {
        "role": "assistant",
        "tool_calls": calling("a")["tool_calls"] + calling("b", "{", "2")["tool_calls"],
    }
    answers = [
        {"role": "tool", "tool_call_id": id_, "content": text} for id_, text in (("2", "Error"), ("1", "ok"))
    ]
    ((first, second),) = read_calls(write(tmp_path / "log.json", [both, *answers]))
    assert (first.accepted, first.arguments, second.accepted, second.arguments) == (True, {}, False, None)


@pytest.mark.parametrize(
    "save",
    [
        json.dumps,
        lambda logs: json.dumps([{"messages": each} for each in logs], indent=2),
        lambda logs: "\n\n".join(json.dumps({"messages": each}) for each in logs) + "\n",
        lambda logs: "\r\n".join(map(json.dumps, logs)),
    ],
)
def test_logs_read_alike_in_each_layout(tmp_path, save):
    (tmp_path / "log").write_text(save([[calling("a")], [calling("b")]]))
    assert [[each.name for each in calls] for calls in read_calls(tmp_path / "log")] == [["a"], ["b"]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ('{"simulations": [', "not valid JSON"),
        ('[{"id": "1", "user_scenario": {}}]', "not results"),
        ('{"simulations": []}', "no conversation"),
        ('{"simulations": [{"trial": 0}]}', "conversation 1: task_id"),
        ('[{"task_id": 0, "reward": NaN}]', "finite"),
        ('{"simulations": ' + "[" * 70 + "]" * 70 + "}", "nested"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, text, cause):
    (tmp_path / "r.json").write_text(text)
    with pytest.raises(InputError, match=rf"r\.json.*{cause}"):
        read_results(tmp_path / "r.json")
