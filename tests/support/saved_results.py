"""Results in τ²'s layout, written without the harness, for tests that need many or odd ones."""

import json

from clausewalk.formats.exports.tau2 import RunFacts, as_tau2
from clausewalk.policies.core.replay import final_database, replay
from tests.support.harness import gold


def simulation(pack, task, script, trial=0, **changes):
    messages = [{"role": "user", "content": "Hello."}]
    for played in replay(pack, ((call, None) for call in script.calls), task.rows):
        call = {"id": "call", "name": played.call.name, "arguments": played.call.arguments}
        answer = f"Error: {played.error}" if played.error else "{}"
        messages += [
            {"role": "assistant", "tool_calls": [call]},
            {"role": "tool", "id": "call", "content": answer, "error": bool(played.error)},
        ]
    messages.append({"role": "assistant", "content": script.last_words})
    same = final_database(pack, script.calls, task.rows) == final_database(pack, task.actions, task.rows)
    reward = float(same and set(task.statements) <= set(script.statements))
    saved = {"task_id": task.id, "trial": trial, "termination_reason": "user_stop", "messages": messages}
    return saved | {"reward_info": {"reward": reward}} | changes


def results(pack, tasks, simulations, model="agent", **settings):
    info = {
        "max_steps": 200,
        "agent_info": {"implementation": "llm_agent", "llm": model, "llm_args": settings},
        "user_info": {"llm": "customer"},
        "environment_info": {"domain_name": pack.name, "policy": pack.policy},
    }
    benchmark = RunFacts(domain=pack.name, policy=pack.policy, tables=[], canary="")
    return {"info": info, "tasks": [as_tau2(task, benchmark) for task in tasks], "simulations": simulations}


def write(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, indent=1), "utf-8")
    return path


def save(path, pack, tasks, agent=gold, model="agent", **settings):
    """One trial of each task by `agent(task)`, which returns a script."""
    played = [simulation(pack, task, agent(task)) for task in tasks]
    return write(path, results(pack, tasks, played, model, **settings))
