"""Finding and reading agents' results, and plain logs of conversations."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from clausewalk.formats.results import tau1, tau2
from clausewalk.formats.results.messages import Attempt, Message
from clausewalk.formats.results.record import Conversation, Results
from clausewalk.formats.wrapped import keys_of, named_domain, unwrapped
from clausewalk.plumbing.errors import InputError, notices
from clausewalk.plumbing.files import first_problem
from clausewalk.plumbing.json_files import read_json_or_lines
from clausewalk.plumbing.text import printable

M = TypeVar("M", bound=BaseModel)
HEADER, CONVERSATIONS, EVALS = "results.json", "simulations", "evals"
# One build of the harness writes these beside NAME.json.
_SUMMARIES = ("_results", "_termination_summary")
LOG_SUFFIXES = (".json", ".jsonl", ".ndjson")
_MESSAGE_KEYS = ("messages", "traj", "conversation")


def results_files(paths: Iterable[Path], suffixes: tuple[str, ...] = (".json",)) -> list[Path]:
    """One file an agent. A folder stands for its `results.json`, or else for all the results in it."""
    found: dict[Path, Path] = {}
    for path in paths:
        for file in _inside(path, suffixes) if path.is_dir() else [path]:
            found.setdefault(_summarised(file).resolve(), _summarised(file))
    if not found:
        raise InputError("No results were given. Name a results file or folder.")
    return list(found.values())


def _inside(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    if (folder / HEADER).is_file():
        return [folder / HEADER]
    if (folder / "tau2").is_dir():  # a benchmark: the harness saves below it
        if not (saved := [folder / name for name in (CONVERSATIONS, EVALS) if (folder / name).is_dir()]):
            raise InputError(
                f"{folder}: a benchmark with no results yet. Run an agent on it with its launcher."
            )
        return [file for each in saved for file in _inside(each, suffixes)]
    files = [each for each in folder.iterdir() if each.suffix.lower() in suffixes and each.name[0] != "."]
    files = [each for each in files if each.name != "db.json"]
    if not files and not any(folder.glob(f"*/{HEADER}")):
        files = list(folder.glob("[!.]*.jsonl"))
    if not (files := sorted([*files, *folder.glob(f"*/{HEADER}")])):
        raise InputError(f"{folder}: no results in this folder. Give the file that the harness saved.")
    return files


def benchmark_of(file: Path) -> Path | None:
    """The run or export in whose `simulations` or `evals` folder a harness saved this file."""
    above = file.resolve().parents[:2]
    folders = (folder.parent for folder in above if folder.name in (CONVERSATIONS, EVALS))
    return next((folder for folder in folders if (folder / "tau2" / "benchmark.json").is_file()), None)


def _summarised(file: Path) -> Path:
    """The full results, if this is only the summary beside them."""
    for ending in _SUMMARIES:
        full = file.parent / f"{file.stem.removesuffix(ending)}{file.suffix}"
        if file.stem.endswith(ending) and full.is_file() and not is_results(read_json_or_lines(file)):
            return full
    return file


def is_results(data: Any) -> bool:
    if isinstance(data, dict) and (CONVERSATIONS in data or {"info", "tasks"} <= data.keys()):
        return True
    first = data[0] if isinstance(data, list) and data else data
    return bool(unwrapped(first, _is_simulation) or unwrapped(first, _is_trajectory))


def _is_simulation(record: dict[str, Any]) -> bool:
    return "task_id" in record and bool(record.keys() & {"termination_reason", "reward_info"})


def _is_trajectory(record: dict[str, Any]) -> bool:
    return "task_id" in record and "reward" in record


def read_results(path: Path) -> Results:
    """The results in one file, in whichever harness's format."""
    return parse_results(path, read_json_or_lines(path))


def parse_results(path: Path, data: Any) -> Results:
    records = data if isinstance(data, list) else [data]
    if not is_results(data):
        raise InputError(
            f'{path}: not results of τ-bench, which are an object with "simulations" or a list of trials '
            f'with "task_id" and "reward". Its first record {keys_of(next(iter(records), {}))}. '
            "Give the file that the harness saved."
        )
    if isinstance(data, dict) and (CONVERSATIONS in data or "tasks" in data):
        header = checked(tau2.Header, data, path)
        results = tau2.as_results(path, header, _simulations(path, data.get(CONVERSATIONS)))
    elif not unwrapped(records[0], lambda each: _is_simulation(each) and "reward" not in each):
        trajectories = [unwrapped(each, _is_trajectory) or each for each in records]
        results = tau1.as_results(path, _each(tau1.Trajectory, trajectories, path))
    else:
        results = _from_wrapped(path, records)
    if not results.trials:
        raise InputError(
            f"{path}: no conversation in it. Let the run finish, or put its {CONVERSATIONS} folder by it."
        )
    return numbered(results)


def _from_wrapped(path: Path, records: list[Any]) -> Results:
    """Single conversations, each perhaps beside its task and domain, as in NeMo Gym's rollouts."""
    domains = [named_domain(each) if isinstance(each, dict) else None for each in records]
    named = sorted(set(filter(None, domains)))
    if len(named) > 1:
        notices.warning(
            "%s mixes the domains %s, and its pass rates are over them all. "
            "To see the clauses that were broken, save each domain's lines in a file of its own.",
            path,
            printable(", ".join(named)),
        )
    tasks, simulations = [], []
    for number, (record, domain) in enumerate(zip(records, domains, strict=True), 1):
        # Each domain numbers its own tasks.
        prefix = f"{domain}/" if len(named) > 1 else ""
        inner = unwrapped(record, _is_simulation) or record
        simulation = checked(tau2.Simulation, inner, f"{path}: conversation {number}")
        simulation.task_id = prefix + simulation.task_id
        simulations.append(simulation)
        if task := unwrapped(record, lambda each: "user_scenario" in each):
            tasks.append(task | {"id": simulation.task_id})
    settings = unwrapped(records[0], lambda each: "llm_agent" in each) or {}
    info = {
        "environment_info": {"domain_name": " + ".join(named) or None},
        "agent_info": {"llm": settings.get("llm_agent"), "llm_args": settings.get("llm_args_agent")},
        "user_info": {"llm": settings.get("llm_user"), "llm_args": settings.get("llm_args_user")},
        "max_steps": settings.get("max_steps"),
    }
    return tau2.as_results(path, checked(tau2.Header, {"info": info, "tasks": tasks}, path), simulations)


def _simulations(path: Path, inline: Any) -> Iterator[tau2.Simulation]:
    if inline and not isinstance(inline, list):
        raise InputError(f'{path}: "{CONVERSATIONS}" is not a list. Give the file as the harness saved it.')
    if inline:
        yield from _each(tau2.Simulation, inline, path)
    elif path.name == HEADER or inline is None:
        for file in sorted((path.parent / CONVERSATIONS).glob("[!.]*.json")):
            yield checked(tau2.Simulation, read_json_or_lines(file), file)


def numbered(results: Results) -> Results:
    """In order of trial. Files that were joined by hand repeat trial numbers, and are numbered afresh."""
    order = {task: place for place, task in enumerate(results.tasks)}
    trials = sorted(
        results.trials, key=lambda each: (order.get(each.task, len(order)), each.task, each.trial)
    )
    if len({(each.task, each.trial) for each in trials}) < len(trials):
        seen: Counter[str] = Counter()
        for place, each in enumerate(trials):
            trials[place] = replace(each, trial=seen[each.task])
            seen[each.task] += 1
    return replace(results, trials=trials)


def _each(model: type[M], items: list[Any], path: Path) -> Iterator[M]:
    return (checked(model, item, f"{path}: conversation {number}") for number, item in enumerate(items, 1))


def checked(model: type[M], data: Any, where: object) -> M:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise InputError(f"{where}: {first_problem(error)}. Fix it, or save the file again.") from None


def read_calls(path: Path) -> Iterator[list[Attempt]]:
    """Each conversation's tool calls, from results or from OpenAI-style messages in JSON or JSON Lines."""
    data = read_json_or_lines(path)
    if is_results(data):
        yield from (trial.conversation.attempts for trial in parse_results(path, data).trials)
        return
    is_one = not isinstance(data, list) or any(isinstance(item, dict) and "role" in item for item in data)
    for number, log in enumerate([data] if is_one else data, 1):
        messages = (
            next((log[key] for key in _MESSAGE_KEYS if key in log), None) if isinstance(log, dict) else log
        )
        where = f"{path}: conversation {number}"
        if not isinstance(messages, list):
            raise InputError(f'{where} has no messages. Give a list of them, or an object with "messages".')
        yield Conversation.of([checked(Message, message, where) for message in messages]).attempts
