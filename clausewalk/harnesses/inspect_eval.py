"""`gen eval`: one agent on a run, in Inspect, to one log. An unfinished evaluation resumes."""

import inspect
import logging
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from inspect_ai import eval_set, task_with
from inspect_ai.dataset import Sample
from inspect_ai.log import read_eval_log_sample_summaries
from inspect_ai.model import GenerateConfig, Model, get_model

from clausewalk.formats.results.files import EVALS
from clausewalk.formats.results.inspect_log import COMPATIBLE
from clausewalk.formats.results.record import fingerprint
from clausewalk.harnesses.chat import AgentFunction, load_agent
from clausewalk.harnesses.conversation import agent_prompt
from clausewalk.harnesses.inspect_agents import described
from clausewalk.harnesses.inspect_task import OwnAgent, build_task, samples_of
from clausewalk.harnesses.run_tasks import RunTasks
from clausewalk.llm.keys import load_dotenv
from clausewalk.plumbing.errors import InputError, notices

# Inspect would retry a call for ever.
MAX_RETRIES = 4
SUFFIX = ".eval"


@dataclass(frozen=True, kw_only=True)
class EvalOptions:
    user_llm: str
    agent_llm: str | None
    agent: str | AgentFunction | None
    trials: int
    split: str
    n: int | None
    api_base: str | None
    max_concurrency: int
    log: Path | None
    fresh: bool

    def __post_init__(self) -> None:
        if (self.agent_llm is None) == (self.agent is None):
            raise InputError("Give one agent: --agent-llm MODEL, or --agent MODULE:NAME.")
        counts = {"--trials": self.trials, "--n": self.n, "--max-concurrency": self.max_concurrency}
        for flag, value in counts.items():
            if value is not None and value < 1:
                raise InputError(f"{flag} must be at least 1, not {value}.")
        if self.log and (self.log.suffix != SUFFIX or self.log.is_dir()):
            raise InputError(
                f"{self.log}: Inspect's logs are files whose names end in {SUFFIX}. Check --log."
            )


def run_agent(run: RunTasks, options: EvalOptions, progress: Callable[[int, int], None] | None) -> Path:
    """The log's path. Until every conversation is graded, a hidden folder beside it keeps Inspect's work."""
    load_dotenv()
    agent = _own_agent(options.agent)
    model = _model(options.agent_llm or "none/none", options)
    customer = _model(options.user_llm, options)
    samples = samples_of(run, options.split, options.n)
    identity = _identity(run, samples, agent, options)
    log = options.log or _new_log(run.path / EVALS, agent.name if agent else str(options.agent_llm), identity)
    work = _work_folder(log, identity)
    if options.fresh:
        shutil.rmtree(work, ignore_errors=True)
    kept, total = _kept(work), len(samples) * options.trials
    if kept:
        notices.warning("Going on from %d of %d conversations. --fresh starts again.", kept, total)
    done = count(kept + 1)
    task = build_task(run, agent, samples, lambda: progress(next(done), total) if progress else None)
    work.mkdir(parents=True, exist_ok=True)
    with _logging_kept():
        complete, logs = eval_set(
            task_with(task, name=log.stem),  # `inspect view` lists logs by this name
            log_dir=str(work),
            model=model,
            model_roles={"user": customer},
            epochs=options.trials,
            max_samples=options.max_concurrency,
            retry_attempts=0,
            retry_immediate=False,
            log_format="eval",
            display="none",
            log_level="error",
            ctl_server=False,
        )
    if not logs or logs[0].status == "cancelled":
        raise KeyboardInterrupt
    shutil.copyfile(logs[0].location, log)
    if complete:
        shutil.rmtree(work)
    return log


def _identity(run: RunTasks, samples: list[Sample], agent: OwnAgent | None, options: EvalOptions) -> str:
    """Conversations are kept only for the same tasks, pack, models and agent's source."""
    tasks = [(each.id, each.input, each.target) for each in samples]
    pack = [agent_prompt(run.pack.policy), run.pack.digest]
    settings = [options.agent_llm, options.user_llm, options.api_base, options.trials]
    return fingerprint([tasks, pack, settings, agent and [agent.name, _source(agent.function)]])


@contextmanager
def _logging_kept() -> Iterator[None]:
    """Inspect takes over the root logger for good, which would silence our notices and the caller's."""
    root = logging.getLogger()
    level, handlers = root.level, list(root.handlers)
    try:
        yield
    finally:
        root.setLevel(level)
        root.handlers = handlers


def _own_agent(agent: str | AgentFunction | None) -> OwnAgent | None:
    if agent is None:
        return None
    if isinstance(agent, str):
        return OwnAgent(agent, load_agent(agent))
    return OwnAgent(f"{agent.__module__}:{getattr(agent, '__name__', type(agent).__name__)}", agent)


def _source(function: AgentFunction) -> str | None:
    try:
        return inspect.getsource(inspect.getmodule(function) or function)
    except (OSError, TypeError):
        return None


def _model(name: str, options: EvalOptions) -> Model:
    settings: dict[str, object] = {"base_url": options.api_base}
    provider = ""
    server = options.api_base or os.environ.get("OPENAI_BASE_URL") or os.environ.get("OPENAI_API_BASE")
    if server and name.startswith("openai/"):
        # Inspect's "openai" would send OpenAI's newest API and roles, which other servers lack.
        provider = COMPATIBLE
        key = os.environ.get("OPENAI_API_KEY") or "none"
        settings = {"base_url": server, "api_key": key, "strict_tools": False}
    config = GenerateConfig(max_retries=MAX_RETRIES, max_connections=options.max_concurrency)
    try:
        model: Model = get_model(provider + name, config=config, memoize=False, **settings)
    except Exception as error:
        cause = re.sub(r"^\w+: (ERROR: )?", "", re.sub(r"\[/?(bold|blue)\]", "", described(error)))
        raise InputError(f"Inspect cannot use the model {name}: {cause}.") from None
    return model


def _work_folder(log: Path, identity: str) -> Path:
    return log.with_name(f".{log.stem}.{identity}")


def _new_log(folder: Path, agent: str, identity: str) -> Path:
    """Named after the agent, and numbered so that it replaces no log but its own unfinished one."""
    name = re.sub(r"[^\w.-]+", "-", agent.rpartition("/")[2]).strip(".-")
    numbers = ("" if number == 1 else f"-{number}" for number in count(1))
    logs = (folder / f"{name}{number}{SUFFIX}" for number in numbers)
    return next(log for log in logs if not log.exists() or _work_folder(log, identity).exists())


def _kept(work: Path) -> int:
    """The conversations that an earlier attempt graded."""
    logs = sorted(work.glob(f"*{SUFFIX}"))
    return sum(not each.error for each in read_eval_log_sample_summaries(logs[-1])) if logs else 0
