"""The export for the first τ-bench, which has no file loader: tasks with their rows, and a launcher."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from clausewalk.formats.exports.pack_copy import Toolset, copy_toolset, toolset_of
from clausewalk.formats.exports.tau2 import FILES, RunFacts, write_tasks
from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.files import write_json, write_text
from clausewalk.policies.core.pack import Pack
from clausewalk.task.record import Task

# Given the pack, the pack as this harness plays it, and a task.
WhyLeftOut = Callable[[Pack, Pack, Task], str | None]


def export_tau1(
    run: RunFacts, pack: Pack, tasks: Iterable[Task], out: Path, why_left_out: WhyLeftOut
) -> dict[str, str]:
    """Write the export, and return the reason for each task that is left out, by id."""
    if not pack.tools:
        raise InputError(f"The {pack.name} pack has no tools to check the gold with. Give --domain DIR.")
    stock = toolset_of(pack).stock
    played = pack.in_tau1() if stock else pack
    left_out: dict[str, str] = {}

    def suits(task: Task) -> bool:
        if reason := why_left_out(pack, played, task):
            left_out[task.id] = reason
        return not reason

    if not write_tasks(out, filter(suits, tasks), as_tau1):
        name, reason = next(iter(left_out.items()))
        raise InputError(f"No task suits the first τ-bench. Use --format tau2. For {name}: {reason}")
    write_text(out / "policy.md", run.policy)
    copy_toolset(Toolset(folder=pack.folder), out)
    settings = {"domain": run.domain, "stock": stock, "terms": run.terms, "canary": run.canary}
    write_json(out / "benchmark.json", settings)
    write_text(out / "run_tau1.py", (FILES / "run_tau1.py").read_text("utf-8"))
    return left_out


def as_tau1(task: Task) -> dict[str, Any]:
    """`id` and `rows` are for the launcher. The harness demands a `user_id` and never reads it."""
    return {
        "id": task.id,
        "user_id": "",
        "instruction": task.scenario.text,
        "actions": [{"name": call.name, "kwargs": call.arguments} for call in task.actions or ()],
        "outputs": task.statements,
        "rows": task.rows,
    }
