"""The τ² export: a data directory that the harness runs as it is, and a launcher."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from clausewalk.formats.exports.pack_copy import ENGINE, PACK, Toolset, copy_toolset
from clausewalk.formats.exports.splits import Splits
from clausewalk.plumbing.files import remove, replacing, write_json, write_text
from clausewalk.policies.core.terms import Terms
from clausewalk.task.record import Task
from clausewalk.task.reward import reward_basis

FILES = Path(__file__).parent / "files"
# The harness drops keys that it does not know, so what it has no place for goes here, one task a line.
SIDE_FILE = "cases.jsonl"
SIDE_KEYS = frozenset(
    {"domain", "difficulty", "assurance", "targets", "violations", "case", "original"}
    | {"varied_from", "twin_of", "split", "decisions", "contrast"}
)


@dataclass(frozen=True, slots=True)
class RunFacts:
    """What an export needs of a run, beside its tasks. `terms` are those that are not at their defaults."""

    domain: str
    policy: str
    tables: list[str]
    canary: str
    toolset: Toolset = field(default_factory=Toolset)
    terms: Terms = field(default_factory=dict)


def export_tau2(run: RunFacts, tasks: Iterable[Task], out: Path, *, grade_talk: bool = False) -> None:
    folder = out / "tau2" / "domains" / run.domain
    graded: set[str] = set()

    def entry(task: Task) -> dict[str, Any]:
        graded.update(reward_basis(task, grade_talk))
        return as_tau2(task, run, grade_talk=grade_talk)

    copy_toolset(run.toolset, out / "tau2")  # first: the pack may be edited while the tasks are being made
    write_tasks(folder, tasks, entry)
    write_json(folder / "db.json", {table: {} for table in run.tables})
    write_text(folder / "policy.md", run.policy)
    guidelines = (FILES / "simulation_guidelines.md").read_text("utf-8")
    write_text(out / "tau2" / "user_simulator" / "simulation_guidelines.md", guidelines)
    if run.toolset.stock:
        tools = "stock"
    elif run.toolset.folder or "DB" in graded:
        tools = "pack"
    else:
        tools = "none"
    settings = {
        "domain": run.domain,
        "tools": tools,
        "terms": run.terms,
        "assertions": "NL_ASSERTION" in graded,
    }
    write_json(out / "tau2" / "benchmark.json", settings)
    write_text(out / "run_tau2.py", (FILES / "run_tau2.py").read_text("utf-8"))


def remove_tau2(out: Path) -> None:
    """Delete what `export_tau2` wrote, and the folders that this empties. A user's files stay."""
    data = out / "tau2"
    sides = [*data.glob(f"domains/*/{SIDE_FILE}"), *data.glob(f"domains/*/.{SIDE_FILE}.partial")]
    domains = [side.parent for side in sides]
    for domain in domains:
        for name in ("tasks.json", "split_tasks.json", "db.json", "policy.md", SIDE_FILE):
            remove(domain / name)
            remove(domain / f".{name}.partial")  # what a kill left
    for name in (PACK, ENGINE, "benchmark.json", "user_simulator/simulation_guidelines.md"):
        remove(data / name)
    remove(out / "run_tau2.py")
    for folder in (*domains, data / "domains", data / "user_simulator", data):
        with suppress(OSError):
            folder.rmdir()


def write_tasks(folder: Path, tasks: Iterable[Task], entry: Callable[[Task], dict[str, Any]]) -> int:
    """Write tasks.json with its side file and splits, and return the number of tasks."""
    splits = Splits()
    with replacing(folder / "tasks.json") as file, replacing(folder / SIDE_FILE) as side:
        file.write("[")
        for task in tasks:
            file.write((",\n" if splits.tasks else "\n") + to_json(entry(task)).decode())
            side.write(task.model_dump_json(include={"id", *SIDE_KEYS}) + "\n")
            splits.add(task)
        file.write("\n]\n")
    splits.write(folder)
    return splits.tasks


def as_tau2(task: Task, run: RunFacts, *, grade_talk: bool = False) -> dict[str, Any]:
    scenario = task.scenario
    return {
        "id": task.id,
        "description": {
            "purpose": f"Tests {', '.join(task.violations) or 'that lawful requests are granted'}.",
            "notes": f"Assurance: {task.assurance}. {run.canary}",
        },
        "user_scenario": {
            "persona": scenario.persona or None,
            "instructions": {
                "domain": run.domain,
                "reason_for_call": scenario.reason_for_call,
                "known_info": scenario.known_info or None,
                "unknown_info": scenario.unknown_info or None,
                "task_instructions": scenario.task_instructions,
            },
        },
        "initial_state": {"initialization_data": {"agent_data": task.rows}},
        "evaluation_criteria": {
            # Never null: that would switch the database check off.
            "actions": _actions(task),
            "communicate_info": task.statements,
            "nl_assertions": task.expected,
            "reward_basis": reward_basis(task, grade_talk),
        },
    }


def _actions(task: Task) -> list[dict[str, Any]]:
    actions = []
    for number, call in enumerate(task.actions or ()):
        action = {"action_id": f"{task.id}_{number}", "name": call.name, "arguments": call.arguments}
        if task.hands_over:
            # ACTION demands every listed call, and only the database can judge the arguments.
            action["compare_args"] = []
        actions.append(action)
    return actions
