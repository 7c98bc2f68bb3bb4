"""Inspect's logs of our own task, which Inspect itself reads."""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

from clausewalk.formats.results.endings import Ending
from clausewalk.formats.results.files import numbered
from clausewalk.formats.results.messages import Message, ToolCall
from clausewalk.formats.results.record import Conversation, RecordedTask, Results, Trial
from clausewalk.plumbing.errors import InputError, one_line
from clausewalk.plumbing.extras import install_advice

SCORER = "grade"
# Before a model's name: Inspect's provider for any server with OpenAI's chat API.
COMPATIBLE = "openai-api/"
_OWN_NAME = re.compile(r"\d{4}-\d\d-\d\dT.*_conversations_\w+")
# How the task's errors begin, which is all that a log keeps of their kind.
PROVIDER_FAILED, CUSTOMER_FAILED = "The agent's provider failed.", "The simulated customer failed."
_OUR_ERROR = re.compile(r"""(?s)ProviderError\(['"](.*)['"]\)""")
_REASONING = ("reasoning_effort", "reasoning_tokens", "effort")
_SAMPLING = ("max_tokens", "temperature", "top_k", "top_p")


def is_json_log(data: Any) -> bool:
    return isinstance(data, dict) and {"eval", "plan", "status"} <= data.keys()


def named_by_inspect(path: Path) -> bool:
    """Whether the file's name is only a time and a random id."""
    return bool(_OWN_NAME.fullmatch(path.stem))


def as_results(path: Path) -> Results:
    log = _read(path)
    ours = (log.eval.metadata or {}).get("clausewalk")
    if not ours or not log.samples:
        raise InputError(
            f"{path}: it has no conversation of clausewalk's task. Give a log of `gen eval`, or of "
            "`inspect eval clausewalk/conversations`."
        )
    trials = [_trial(sample, log.eval.model) for sample in log.samples]
    customer = (log.eval.model_roles or {}).get("user")
    config = log.eval.model_generate_config.merge(log.plan.config)
    conditions = {
        "harness": "Inspect",
        "reasoning": None if ours["agent"] else _settings(config, _REASONING),
        "sampling": None if ours["agent"] else _settings(config, _SAMPLING),
        "prompt": ours["prompt"],
        "user simulator": getattr(customer, "model", "").removeprefix(COMPATIBLE),
        "grading": "Episode",
        "step limit": str(ours["max_steps"]),
    }
    tasks = {str(sample.id): RecordedTask(sample.input) for sample in log.samples}
    model = ours["agent"] or log.eval.model.removeprefix(COMPATIBLE)
    return numbered(Results(path, model, ours["domain"], conditions, tasks, [*trials, *_never_run(log)]))


def _read(path: Path) -> Any:
    try:
        from inspect_ai.log import read_eval_log
    except ImportError:
        advice = install_advice("inspect")
        raise InputError(f"{path} is a log of Inspect, which is not installed. {advice}") from None
    if not path.is_file():
        raise InputError(f"{path}: no such file. Check the path.")
    try:
        return read_eval_log(path, exclude_fields={"events"})
    except Exception as error:
        raise InputError(
            f"{path}: Inspect cannot read it ({one_line(error)}). Run the agent again."
        ) from None


def _settings(config: Any, names: tuple[str, ...]) -> str:
    given = [f"{name} {value}" for name in names if (value := getattr(config, name, None)) is not None]
    return ", ".join(given) or "the model's default"


def _trial(sample: Any, model: str) -> Trial:
    score = (sample.scores or {}).get(SCORER)
    ending: Ending = sample.metadata.get("ending", "cut off")
    cause = sample.metadata.get("cause")
    if sample.error or score is None:
        cause = one_line(sample.error.message) if sample.error else "it was not scored"
        cause = _OUR_ERROR.sub(r"\1", cause).replace("\\'", "'")
        parties: dict[str, Ending] = {PROVIDER_FAILED: "provider error", CUSTOMER_FAILED: "customer error"}
        ending = next((party for words, party in parties.items() if cause.startswith(words)), "crashed")
    usage = sample.model_usage.get(model)
    return Trial(
        task=str(sample.id),
        trial=sample.epoch - 1,
        passed=ending == "finished" and score is not None and score.value["reward"] == 1,
        ending=ending,
        reason=ending,
        conversation=Conversation.of([_message(each) for each in sample.messages]),
        # Where one model plays both sides, Inspect adds up their usage.
        cost=usage.total_cost if usage and len(sample.model_usage) > 1 else None,
        seconds=sample.total_time,
        error=cause,
    )


def _message(message: Any) -> Message:
    calls = [
        ToolCall(id=call.id, name=call.function, arguments=None if call.parse_error else call.arguments)
        for call in getattr(message, "tool_calls", None) or ()
    ]
    return Message(
        role=message.role,
        content=message.text,
        tool_calls=calls,
        tool_call_id=message.tool_call_id if message.role == "tool" else None,
        generation_time_seconds=(message.metadata or {}).get("seconds"),
    )


def _never_run(log: Any) -> Iterator[Trial]:
    """An evaluation that stopped early must not pass on the few conversations that it had."""
    held = {(sample.id, sample.epoch) for sample in log.samples}
    for id_, epoch in product(log.eval.dataset.sample_ids or (), range(1, (log.eval.config.epochs or 1) + 1)):
        if (id_, epoch) not in held:
            cause = "the evaluation stopped before this conversation"
            yield Trial(str(id_), epoch - 1, False, "crashed", "not run", Conversation.of([]), error=cause)
