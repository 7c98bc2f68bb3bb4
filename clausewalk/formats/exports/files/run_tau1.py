"""Run this benchmark in the first τ-bench. The options are those of its run.py, and --split:

    python run_tau1.py --model gpt-4o --model-provider openai --user-model gpt-4o --user-model-provider openai

--task-ids takes a task's id or its position in tasks.json. Results go to results/ beside this file.
"""

import argparse
import importlib
import inspect
import json
import sys
from copy import deepcopy
from pathlib import Path
from typing import Any, NoReturn

HERE = Path(__file__).resolve().parent
HAND_OVER = "transfer_to_human_agents"


def stop(message: str) -> NoReturn:
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(2)


def read(name: str) -> Any:
    try:
        text = (HERE / name).read_text("utf-8-sig")
        return json.loads(text) if name.endswith(".json") else text
    except (OSError, ValueError) as error:
        stop(f"{HERE / name} cannot be read ({error}). Keep the export's files together, or export again.")


def parse_arguments(fields: dict[str, Any]) -> dict[str, Any]:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--split", default="base", help="a name in split_tasks.json")
    parser.add_argument("--task-ids", nargs="+", metavar="ID")
    for name, field in fields.items():
        if name not in ("env", "task_split", "task_ids"):
            required = field.is_required()
            kind = field.annotation if field.annotation in (int, float) else str
            default = None if required else field.default
            parser.add_argument(f"--{name.replace('_', '-')}", type=kind, required=required, default=default)
    parser.set_defaults(log_dir=str(HERE / "results"))
    return vars(parser.parse_args())


def chosen_positions(ids: list[str], options: dict[str, Any]) -> list[int]:
    splits, split = read("split_tasks.json"), options.pop("split")
    if not (members := set(splits.get(split, ()))):
        filled = ", ".join(name for name in splits if splits[name])
        stop(f'the split "{split}" has no tasks. Those that have some: {filled}.')
    known = {name: position for position, id_ in enumerate(ids) for name in (str(position), id_)}
    for name in options["task_ids"] or ():
        if name not in known:
            stop(f'there is no task "{name}". Give an id from tasks.json, or a position below {len(ids)}.')
    end = None if options["end_index"] == -1 else options["end_index"]
    in_range = range(len(ids))[options["start_index"] : end]
    asked = [known[name] for name in options["task_ids"] or ()] or in_range
    if not (positions := [position for position in asked if ids[position] in members]):
        stop(f'none of those tasks is in the split "{split}". Leave out --split or choose others.')
    return positions


class PackTool:
    """One of the pack's tools, in the shape that the harness calls."""

    def __init__(self, tool: Any) -> None:
        self._tool = tool

    def invoke(self, /, data: dict[str, Any], **arguments: Any) -> str:
        after, answer = self._tool.run(data, arguments)  # the harness shows the agent any exception
        data.update(after)
        return answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False, default=str)

    def get_info(self) -> dict[str, Any]:
        function = {
            "name": self._tool.name,
            "description": inspect.getdoc(self._tool.function) or "",
            "parameters": self._tool.parameters.model_json_schema(),
        }
        return {"type": "function", "function": function}


def load_tools(benchmark: dict[str, Any]) -> list[Any]:
    """The harness's own tools for a domain that it ships, and the pack's for whatever it lacks.

    Later harnesses added look-ups, and an agent without them could not check what some customers claim.
    """
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(HERE / "engine"))
    try:
        from clausewalk.plumbing.errors import ClausewalkError
        from clausewalk.policies.core.pack_code import has_tools, load_domain
    except ImportError as error:
        stop(f"{HERE / 'engine'} is incomplete ({error}). Keep the export's files together, or export again.")
    if not has_tools(HERE / "pack"):
        stop(f"{HERE / 'pack'} lacks the pack's code. Keep the export's files together, or export again.")
    try:
        domain = load_domain(HERE / "pack", benchmark["terms"])
    except ClausewalkError as error:
        stop(str(error))
    own = []
    if benchmark["stock"]:
        own = importlib.import_module(f"tau_bench.envs.{benchmark['domain']}.tools").ALL_TOOLS
    names = {tool.get_info()["function"]["name"] for tool in own}
    return [*own, *(PackTool(tool) for tool in domain.tools if tool.name not in names)]


def main() -> None:
    try:
        import tau_bench.run
        from tau_bench.envs.base import Env
        from tau_bench.types import RunConfig, Task
    except ModuleNotFoundError as error:
        stop(f"the first τ-bench is not installed for this Python ({error}). Install it and run this again.")
    options = parse_arguments(RunConfig.model_fields)
    entries, policy, tools = read("tasks.json"), read("policy.md"), load_tools(read("benchmark.json"))
    options["task_ids"] = chosen_positions([entry["id"] for entry in entries], options)
    tasks = [Task.model_validate(entry) for entry in entries]
    # The harness puts this name into that of its results file, where a slash would be a folder.
    customer = options["user_model"]
    options["user_model"] = customer.replace("/", "_")

    def environment(_name: str, *, task_index: int | None = None, **given: Any) -> Any:
        at = task_index or 0
        # Some tools keep their arguments in the database, where later calls would edit the gold itself.
        fresh = [*tasks[:at], tasks[at].model_copy(deep=True), *tasks[at + 1 :]]
        user = given["user_strategy"], customer, given["user_provider"]
        env = Env(lambda: deepcopy(entries[at]["rows"]), tools, fresh, policy, [], *user, at)
        env.terminate_tools = [HAND_OVER]
        return env

    tau_bench.run.get_env = environment
    tau_bench.run.run(RunConfig(**options))


if __name__ == "__main__":
    main()
