"""Running an agent on a run's tasks, and scoring it."""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from clausewalk.api.score import check_report_folder, score
from clausewalk.harnesses.chat import AgentFunction
from clausewalk.harnesses.run_tasks import RunTasks
from clausewalk.inputs.agent_runs import KnownTasks, check_baseline
from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.extras import install_advice
from clausewalk.plumbing.paths import PathLike
from clausewalk.quality.scoring.scores import Scores
from clausewalk.quality.scoring.thresholds import check_min_pass


def evaluate(
    run: PathLike,
    *,
    user_llm: str,
    agent_llm: str | None = None,
    agent: str | AgentFunction | None = None,
    trials: int = 1,
    split: str = "base",
    n: int | None = None,
    api_base: str | None = None,
    max_concurrency: int = 16,
    log: PathLike | None = None,
    fresh: bool = False,
    domain: PathLike | None = None,
    out: PathLike | None = None,
    min_pass: float | None = None,
    baseline: PathLike | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Scores:
    """Have the model `agent_llm`, or the function `agent`, serve each task's customer, played by `user_llm`.

    The log is saved at `log`, or in the run's evals folder, and scored as by `score`. The same call again
    retries what was not graded, unless `fresh`. `progress` is called with the conversations done, and all.
    """
    if find_spec("inspect_ai") is None:
        raise InputError(f"gen eval needs Inspect AI, which is not installed. {install_advice('inspect')}")
    from clausewalk.harnesses.inspect_eval import EvalOptions, run_agent

    options = EvalOptions(
        user_llm=user_llm,
        agent_llm=agent_llm,
        agent=agent,
        trials=trials,
        split=split,
        n=n,
        api_base=api_base,
        max_concurrency=max_concurrency,
        log=None if log is None else Path(log),
        fresh=fresh,
    )
    check_min_pass(min_pass)
    check_report_folder(out)
    tasks = RunTasks(run, domain)
    if baseline is not None:
        check_baseline(Path(baseline), KnownTasks.open(run, domain), options.log)
    saved = run_agent(tasks, options, progress)
    return score(saved, run=run, domain=domain, out=out, min_pass=min_pass, baseline=baseline)
