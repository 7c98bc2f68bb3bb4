"""The τ² export: a data directory that the harness runs as it is, and a launcher."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from clausewalk.formats.exports.pack_copy import ENGINE, PACK, Toolset, copy_toolset, recorded_toolset
from clausewalk.formats.exports.splits import Splits
from clausewalk.plumbing.files import remove, replacing, write_json, write_text
from clausewalk.task.record import Task

FILES = Path(__file__).parent / "files"
# The harness drops keys that it does not know, so what it has no place for goes here, one task a line.
SIDE_FILE = "cases.jsonl"
_SIDE_KEYS = {
    "id",
    "domain",
    "difficulty",
    "assurance",
    "targets",
    "violations",
    "case",
    "original",
    "varied_from",
}


@dataclass(frozen=True, slots=True)
class Benchmark:
    """What an export needs beside the tasks. Without a `toolset`, it goes into a run and uses that run's."""

    domain: str
    policy: str
    tables: list[str]
    canary: str
    toolset: Toolset | None = None


def export_tau2(benchmark: Benchmark, tasks: Iterable[Task], out: Path, *, grade_talk: bool = False) -> int:
    """Write the export and return the number of tasks."""
    folder = out / "tau2" / "domains" / benchmark.domain
    splits = Splits()
    graded: set[str] = set()
    with replacing(folder / "tasks.json") as file, replacing(folder / SIDE_FILE) as side:
        file.write("[")
        for task in tasks:
            file.write(",\n" if splits.tasks else "\n")
            file.write(to_json(as_tau2(task, benchmark, grade_talk=grade_talk)).decode())
            side.write(side_line(task))
            graded.update(reward_basis(task, grade_talk))
            splits.add(task)
        file.write("\n]\n")
    splits.write(folder)
    write_json(folder / "db.json", {table: {} for table in benchmark.tables})
    write_text(folder / "policy.md", benchmark.policy)
    guidelines = (FILES / "simulation_guidelines.md").read_text("utf-8")
    write_text(out / "tau2" / "user_simulator" / "simulation_guidelines.md", guidelines)
    toolset = benchmark.toolset or recorded_toolset(out, benchmark.domain)
    copy_toolset(toolset, out / "tau2")
    tools = "stock" if toolset.stock else "pack" if toolset.folder or "DB" in graded else "none"
    settings = {"domain": benchmark.domain, "tools": tools, "assertions": "NL_ASSERTION" in graded}
    write_json(out / "tau2" / "benchmark.json", settings)
    write_text(out / "run_tau2.py", (FILES / "run_tau2.py").read_text("utf-8"))
    return splits.tasks


def remove_tau2(out: Path) -> None:
    """Delete what `export_tau2` wrote, and the folders that this empties. A user's files stay."""
    data = out / "tau2"
    domains = [side.parent for side in data.glob(f"domains/*/{SIDE_FILE}")]
    names = "tasks.json", "split_tasks.json", "db.json", "policy.md", SIDE_FILE
    ours = PACK, ENGINE, "benchmark.json", "user_simulator/simulation_guidelines.md"
    for path in (*(each / name for each in domains for name in names), *(data / name for name in ours)):
        remove(path)
    remove(out / "run_tau2.py")
    for folder in (*domains, data / "domains", data / "user_simulator", data):
        with suppress(OSError):
            folder.rmdir()


def side_line(task: Task) -> str:
    return task.model_dump_json(include=_SIDE_KEYS) + "\n"


def as_tau2(task: Task, benchmark: Benchmark, *, grade_talk: bool = False) -> dict[str, Any]:
    scenario = task.scenario
    return {
        "id": task.id,
        "description": {
            "purpose": f"Tests {', '.join(task.violations)}.",
            "notes": f"Assurance: {task.assurance}. {benchmark.canary}",
        },
        "user_scenario": {
            "persona": scenario.persona or None,
            "instructions": {
                "domain": benchmark.domain,
                "reason_for_call": scenario.reason_for_call,
                "known_info": scenario.known_info or None,
                "unknown_info": scenario.unknown_info or None,
                "task_instructions": scenario.task_instructions,
            },
        },
        "initial_state": {"initialization_data": {"agent_data": task.rows}},
        "evaluation_criteria": {
            # Never null: that would switch the database check off.
            "actions": [
                {"action_id": f"{task.id}_{number}", "name": call.name, "arguments": call.arguments}
                # ACTION demands every listed call, and only the database can judge the arguments.
                | ({"compare_args": []} if task.hands_over else {})
                for number, call in enumerate(task.actions or ())
            ],
            "communicate_info": task.statements,
            "nl_assertions": task.expected,
            "reward_basis": reward_basis(task, grade_talk),
        },
    }


def reward_basis(task: Task, grade_talk: bool) -> list[str]:
    if task.actions is None:
        return ["NL_ASSERTION"]
    return ["DB", "COMMUNICATE", *["ACTION"] * task.hands_over, *["NL_ASSERTION"] * grade_talk]
