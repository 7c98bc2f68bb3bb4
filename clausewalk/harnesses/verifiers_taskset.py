"""A run as a taskset for verifiers, with its customer and its grade. All of it runs in this process.

verifiers finds a taskset by the name of a top-level module, so a project imports these names into its own.
"""

import ssl
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import verifiers.v1 as vf
from openai import APIError, AsyncOpenAI, DefaultAsyncHttpxClient
from verifiers.v1.dialects.chat import message_to_wire
from verifiers.v1.runtimes import ProgramResult

from clausewalk.harnesses.conversation import GREETING, MAX_STEPS, agent_prompt, ends_chat, without_markers
from clausewalk.harnesses.run_tasks import RunTasks
from clausewalk.plumbing.errors import InputError, ProviderError
from clausewalk.quality.episode import Episode, Grade

__all__ = ["SupportEnv", "SupportHarness", "SupportTaskset"]

# How verifiers marks an exchange that the customer, and no limit, has ended.
FINISHED = "user_closed"
_open_run = cache(RunTasks)
# Loading them would cost more than all else in a turn.
_certificates = cache(ssl.create_default_context)


class SupportData(vf.TaskData):
    run: str
    domain: str | None = None


def _episode(data: SupportData, messages: vf.Messages) -> Episode:
    """The task after these messages. Nothing else holds a rollout's state, so none can be shared."""
    episode = _open_run(data.run, data.domain).episode(data.id)
    for message in messages:
        if message.role == "assistant":
            episode.say(message.content)
            for call in message.tool_calls or ():
                episode.call(call.name, call.arguments)
    return episode


def _grade(data: SupportData, trace: vf.Trace) -> Grade:
    return _episode(data, trace.assistant_messages).grade(cut_off=trace.stop_condition != FINISHED)


class SupportTask(vf.Task[SupportData]):
    """The reward is half `strict` and half `progress`, so the gold gets 1 and an idle agent 0."""

    @property
    def key(self) -> str:
        return str(self.data.id)

    @vf.reward(weight=0.5)
    async def strict(self, trace: vf.Trace) -> float:
        return float(_grade(self.data, trace).strict or 0)

    @vf.reward(weight=0.5)
    async def progress(self, trace: vf.Trace) -> float:
        return _grade(self.data, trace).progress or 0.0

    @vf.metric
    async def outcome(self, trace: vf.Trace) -> dict[str, float]:
        grade = _grade(self.data, trace)
        return {"harness_reward": float(grade.reward or 0), "breaches": float(len(grade.breaches))}


class SupportTasksetConfig(vf.TasksetConfig):
    run: Path | None = None
    """A folder that gen wrote."""
    split: str = "base"
    """base (all tasks), train, test, easy, medium or hard."""
    domain: str | None = None
    """A pack to use in place of the recorded one."""


class SupportTaskset(vf.Taskset[SupportTask, SupportTasksetConfig]):
    def load(self) -> Iterator[SupportTask]:
        if self.config.run is None:
            raise InputError("The taskset needs a run. Give --env.taskset.run DIR.")
        path, domain = str(self.config.run.resolve()), self.config.domain
        run = _open_run(path, domain)
        prompt = agent_prompt(run.pack.policy)
        for task in run.tasks(self.config.split):
            yield SupportTask(
                SupportData(id=task.id, system_prompt=prompt, run=path, domain=domain), self.config.task
            )


class SupportHarness(vf.Harness[vf.HarnessConfig]):
    """One turn of either party. verifiers' own would start a process for each turn and each set of tools."""

    APPENDS_SYSTEM_PROMPT = True
    SUPPORTS_RESUME = True
    EXECUTES_CODE = False
    NEEDS_CONTAINER = False

    async def launch(
        self,
        ctx: vf.ModelContext,
        trace: vf.Trace,
        runtime: vf.Runtime,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: vf.TaskData,
    ) -> ProgramResult:
        messages = [{"role": "system", "content": data.system_prompt}, *map(message_to_wire, data.prompt)]
        episode = _episode(data, data.prompt) if isinstance(data, SupportData) else None
        # `endpoint` is verifiers' own server, which records each call and enforces the limits.
        http = DefaultAsyncHttpxClient(verify=_certificates())
        async with AsyncOpenAI(base_url=endpoint, api_key=secret, timeout=None, http_client=http) as client:
            try:
                await _take_turn(client, ctx.model, messages, episode)
            except APIError as error:
                return ProgramResult(1, "", str(error))
        return ProgramResult(0, "", "")


async def _take_turn(client: AsyncOpenAI, model: str, messages: list[Any], episode: Episode | None) -> None:
    """The customer has no episode, and so no tools."""
    tools = {"tools": episode.tools} if episode else {}
    while True:
        message = (
            (await client.chat.completions.create(model=model, messages=messages, **tools)).choices[0].message
        )
        if episode is None or not message.tool_calls:
            return
        messages.append(message.model_dump(exclude_none=True))
        for call in message.tool_calls:
            answer = episode.call(call.function.name, call.function.arguments)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": answer})


class SupportEnvConfig(vf.EnvConfig):
    # verifiers' default runtime is a hosted sandbox.
    agent: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig(), max_turns=MAX_STEPS // 2)
    user: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())


class SupportEnv(vf.Env[SupportEnvConfig]):
    """The customer's failure is the episode's error, and earns the agent no reward of any size."""

    async def setup(self, agents: vf.Agents) -> None:
        agents.user.trainable = False

    async def run(self, task: SupportTask, agents: vf.Agents) -> None:
        customer_task = vf.Task(
            vf.TaskData(idx=task.data.idx, system_prompt=_episode(task.data, []).customer)
        )
        async with (
            agents.user.interaction(customer_task) as customer,
            agents.agent.interaction(task) as agent,
        ):
            said = GREETING
            while True:
                heard = (await customer.turn(said)).last_reply
                if not heard or (said is GREETING and ends_chat(said, heard)):
                    raise ProviderError("The simulated customer failed, or left before the agent had a turn.")
                if ends_chat(said, heard):
                    return
                said = (await agent.turn(without_markers(heard))).last_reply
                if not said:
                    agent.trace.stop("empty_message")  # unless a limit or an error has stopped it already
                    return
