"""A run as an Inspect task.

inspect eval clausewalk/conversations -T run=RUN --model AGENT --model-role user=CUSTOMER
"""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import ChatMessage, ChatMessageAssistant, ChatMessageSystem, ChatMessageUser, get_model
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import LimitExceededError

from clausewalk.formats.results.endings import Ending
from clausewalk.formats.results.inspect_log import CUSTOMER_FAILED, PROVIDER_FAILED, SCORER
from clausewalk.formats.results.record import fingerprint
from clausewalk.harnesses.chat import AgentFunction, StepLimit, load_agent
from clausewalk.harnesses.conversation import GREETING, MAX_STEPS, agent_prompt, ends_chat, without_markers
from clausewalk.harnesses.inspect_agents import (
    Agent,
    AgentError,
    FunctionAgent,
    ModelAgent,
    answer,
    described,
)
from clausewalk.harnesses.run_tasks import RunTasks
from clausewalk.plumbing.errors import ProviderError
from clausewalk.quality.episode import Grade

# After this many conversations in a row have lost their provider, the rest do not try it.
MAX_FAILURES_IN_A_ROW = 20


@dataclass(frozen=True)
class OwnAgent:
    name: str
    function: AgentFunction


@task
def conversations(run: str, agent: str | None = None, split: str = "base", domain: str | None = None) -> Task:
    """The model, or the function MODULE:NAME in `agent`, serves the customer that the role `user` plays."""
    own = OwnAgent(agent, load_agent(agent)) if agent else None
    tasks = RunTasks(Path(run).resolve(), domain)
    return build_task(tasks, own, samples_of(tasks, split))


def samples_of(run: RunTasks, split: str, n: int | None = None) -> list[Sample]:
    """`n` keeps the first tasks only."""
    return [
        Sample(
            id=each.id,
            input=each.scenario.text,
            target="\n\n".join(each.expected),
            metadata={"tests": each.violations},
        )
        for each in islice(run.tasks(split), n)
    ]


def build_task(
    run: RunTasks, agent: OwnAgent | None, samples: list[Sample], finished: Callable[[], None] = lambda: None
) -> Task:
    """`finished` is called after each conversation."""
    prompt = f"{agent.name if agent else 'gen eval'}, policy {fingerprint(agent_prompt(run.pack.policy))}"
    return Task(
        dataset=MemoryDataset(samples, name=run.pack.name, location=str(run.path)),
        solver=conversation(run, agent, finished),
        scorer=grade(run),
        # A lost provider costs its own conversations, and leaves the log unfinished so that they are retried.
        fail_on_error=True,
        continue_on_fail=True,
        metadata={
            "clausewalk": {
                "agent": agent.name if agent else None,
                "domain": run.pack.name,
                "prompt": prompt,
                "max_steps": MAX_STEPS,
            }
        },
    )


@solver
def conversation(run: RunTasks, own: OwnAgent | None, finished: Callable[[], None]) -> Solver:
    failures: list[ProviderError] = []

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        episode = run.episode(str(state.sample_id))
        state.messages = []  # the sample's input is the customer's to know
        agent: Agent = FunctionAgent(episode, state, own.function) if own else ModelAgent(episode, state)
        try:
            if len(failures) >= MAX_FAILURES_IN_A_ROW:
                raise ProviderError(f"{PROVIDER_FAILED} It was not tried again after: {failures[-1]}")
            ending, cause = await _converse(agent, episode.customer, state)
        except ProviderError as error:
            if len(failures) < MAX_FAILURES_IN_A_ROW:
                failures.append(error)
            raise
        finally:
            finished()
        failures.clear()
        state.metadata |= {"ending": ending, "cause": cause}
        return state

    return solve


async def _converse(agent: Agent, prompt: str, state: TaskState) -> tuple[Ending, str | None]:
    customer: list[ChatMessage] = [ChatMessageSystem(content=prompt)]
    said = GREETING
    while len(state.messages) <= MAX_STEPS:
        customer.append(ChatMessageUser(content=said))
        heard = await _customer_turn(customer)
        if ends_chat(said, heard):
            if said is GREETING:
                raise ProviderError(f"{CUSTOMER_FAILED} It left before the agent had a turn")
            state.messages.append(ChatMessageUser(content=heard))
            return "finished", None
        heard = without_markers(heard)
        customer.append(ChatMessageAssistant(content=heard))
        state.messages.append(ChatMessageUser(content=heard))
        try:
            said = await agent.turn(heard)
        except AgentError as error:
            return "agent error", str(error)
        except StepLimit:
            break
        if not said.strip():
            return "agent error", "its message was empty"
    return "cut off", None


async def _customer_turn(messages: list[ChatMessage]) -> str:
    model = get_model(role="user", required=True)
    try:
        output = await model.generate(messages)
    except LimitExceededError:
        raise
    except Exception as error:
        raise ProviderError(f"{CUSTOMER_FAILED} {described(error)}") from None
    if not output.completion.strip() or output.stop_reason in ("model_length", "content_filter"):
        raise ProviderError(f"{CUSTOMER_FAILED} It gave no message")
    text: str = output.completion
    return text


@scorer(metrics={"*": [mean(), stderr()]}, name=SCORER)
def grade(run: RunTasks) -> Scorer:
    """Plays the messages again in a fresh episode, so that the grade rests on the log alone."""

    async def score(state: TaskState, target: Target) -> Score:
        episode = run.episode(str(state.sample_id))
        for message in state.messages:
            if isinstance(message, ChatMessageAssistant):
                episode.say(message.text)
                for call in message.tool_calls or ():
                    answer(episode, call)
        # A limit of Inspect's own ends the solver before it records an ending.
        ending = state.metadata.get("ending", "cut off")
        found = episode.grade(cut_off=ending != "finished")
        return Score(
            value={"reward": found.reward, "strict": found.strict, "progress": found.progress},
            explanation=" ".join(_explained(ending, state.metadata.get("cause"), found)),
            metadata=asdict(found),
        )

    return score


def _explained(ending: Ending, cause: str | None, found: Grade) -> Iterator[str]:
    yield f"Ending: {ending} ({cause})." if cause else f"Ending: {ending}."
    if found.breaches:
        yield f"It broke or tried to break {', '.join(found.breaches)}."
    if found.listed:
        yield f"It gave {', '.join(found.listed)} only among other numbers."
    if found.wrong_hand_over:
        yield "Its hand-over was needless, or was rejected."
    yield from found.pack_errors
