"""Results of τ²-bench and τ³-bench: one file, or a file with a folder of conversations beside it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import FiniteFloat

from clausewalk.formats.results.endings import ending_of_error
from clausewalk.formats.results.layouts import Tick, from_ticks
from clausewalk.formats.results.messages import Message
from clausewalk.formats.results.record import (
    FULL_REWARD,
    Conversation,
    Ending,
    RecordedTask,
    Results,
    Trial,
    fingerprint,
)
from clausewalk.formats.task_files import Criteria, InitialState, TauModel
from clausewalk.formats.wrapped import OR_TEXT
from clausewalk.plumbing.errors import one_line
from clausewalk.policies.core.database import leaves

# Model settings may hold keys and addresses, so only those named here are ever shown.
_REASONING = re.compile("reasoning|thinking")
_SAMPLING = re.compile(r"(^|\.)(temperature|top_p|top_k|max_tokens|max_completion_tokens)$")
# How run_tau2.py begins the justification of an assertion that it had to fail for want of a verdict.
_NOT_JUDGED = "Not judged"
# Any other reason is a limit that cut the conversation off.
_ENDINGS: dict[str, Ending] = {
    "user_stop": "finished",
    "agent_stop": "finished",
    "agent_error": "agent error",
    "context_window_exceeded": "agent error",
    "user_error": "customer error",
    "infrastructure_error": "crashed",
    "unexpected_error": "crashed",
}


class _Party(TauModel):
    implementation: str | None = None
    llm: str | None = None
    llm_args: dict[str, Any] | None = None
    global_simulation_guidelines: str | None = None


class _Environment(TauModel):
    domain_name: str | None = None
    policy: str | None = None


class _Info(TauModel):
    max_steps: int | None = None
    agent_info: _Party = _Party()
    user_info: _Party = _Party()
    environment_info: _Environment = _Environment()


class _Task(TauModel):
    id: str
    user_scenario: Any = None
    initial_state: Annotated[InitialState | None, OR_TEXT] = None
    evaluation_criteria: Annotated[Criteria | None, OR_TEXT] = None


class _Assertion(TauModel):
    justification: str | None = None


class _Reward(TauModel):
    reward: FiniteFloat
    reward_breakdown: dict[str, float] | None = None
    nl_assertions: list[_Assertion] | None = None

    @property
    def failed_assertion(self) -> bool:
        return (self.reward_breakdown or {}).get("NL_ASSERTION") == 0

    @property
    def unjudged(self) -> bool:
        """Also where something else failed: keeping only those would leave the failures and no pass."""
        reasons = (each.justification or "" for each in self.nl_assertions or ())
        return self.failed_assertion and any(reason.startswith(_NOT_JUDGED) for reason in reasons)


class Simulation(TauModel):
    task_id: str
    trial: int | None = None
    termination_reason: str = "user_stop"
    reward_info: _Reward | None = None
    skipped: bool = False
    agent_cost: FiniteFloat | None = None
    duration: FiniteFloat | None = None
    messages: Annotated[list[Message] | None, OR_TEXT] = None
    ticks: list[Tick] | None = None
    info: dict[str, Any] | None = None


class Header(TauModel):
    info: _Info = _Info()
    tasks: Sequence[_Task] = ()


def as_results(path: Path, header: Header, simulations: Iterable[Simulation]) -> Results:
    info = header.info
    agent, user, policy = info.agent_info, info.user_info, info.environment_info.policy
    trials = [_trial(simulation) for simulation in simulations]
    criteria = [task.evaluation_criteria for task in header.tasks if task.evaluation_criteria]
    graded_by = {part for each in criteria for part in each.basis}
    guidelines = user.global_simulation_guidelines
    simulator = (
        user.llm or user.implementation,
        *_settings(user.llm_args, _SAMPLING),
        *_settings(user.llm_args, _REASONING),
        guidelines and f"guidelines {fingerprint(guidelines)}",
    )
    conditions = {
        "harness": "τ²-bench",
        "reasoning": _shown(agent.llm_args, _REASONING),
        "sampling": _shown(agent.llm_args, _SAMPLING),
        "prompt": policy and f"{agent.implementation or 'agent'}, policy {fingerprint(policy)}",
        "user simulator": ", ".join(filter(None, simulator)) or None,
        "grading": ", ".join(sorted(graded_by)) or None,
        "step limit": None if info.max_steps is None else str(info.max_steps),
    }
    tasks = {task.id: _posed(task) for task in header.tasks}
    return Results(
        path, agent.llm, info.environment_info.domain_name, conditions, tasks, trials, policy=policy
    )


def _trial(simulation: Simulation) -> Trial:
    reason, reward = simulation.termination_reason, simulation.reward_info
    ending, error = _ending(simulation)
    return Trial(
        task=simulation.task_id,
        trial=simulation.trial or 0,
        passed=reward is not None and reward.reward >= FULL_REWARD,
        ending=ending,
        reason="skipped" if simulation.skipped else reason,
        conversation=Conversation.of(simulation.messages or from_ticks(simulation.ticks or ())),
        cost=simulation.agent_cost,
        seconds=simulation.duration,
        failed_assertion=reward is not None and reward.failed_assertion,
        error=error,
    )


def _ending(simulation: Simulation) -> tuple[Ending, str | None]:
    """With the error, where one is on record. The harness files any exception under infrastructure."""
    ending = _ENDINGS.get(simulation.termination_reason, "cut off")
    info = simulation.info or {}
    error = one_line(": ".join(str(info[key]) for key in ("error_type", "error") if info.get(key))) or None
    if ending == "crashed" and error:
        return ending_of_error(error, str(info.get("error_traceback") or "")), error
    if ending == "finished" and (simulation.reward_info is None or simulation.skipped):
        return "crashed", error
    if ending == "finished" and simulation.reward_info and simulation.reward_info.unjudged:
        return "judge error", "the judge gave no verdict on an assertion"
    return ending, error


def _posed(task: _Task) -> RecordedTask:
    criteria = task.evaluation_criteria or Criteria()
    data = task.initial_state.initialization_data if task.initial_state else None
    texts = [text for _, text in leaves(task.user_scenario) if isinstance(text, str)]
    return RecordedTask(
        instructions="\n".join(sorted(texts)),
        actions=criteria.agent_calls,
        statements=(criteria.communicate_info or []) if "COMMUNICATE" in criteria.basis else [],
        rows=data.agent_data if data else None,
    )


def _shown(arguments: dict[str, Any] | None, wanted: re.Pattern[str]) -> str | None:
    return None if arguments is None else ", ".join(_settings(arguments, wanted)) or "the model's default"


def _settings(arguments: dict[str, Any] | None, wanted: re.Pattern[str], above: str = "") -> Iterator[str]:
    for name, value in sorted((arguments or {}).items()):
        if isinstance(value, dict):
            yield from _settings(value, wanted, f"{above}{name}.")
        elif wanted.search(above + name):
            yield f"{above}{name} {value}"
