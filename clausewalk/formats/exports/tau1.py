"""The export for the first τ-bench, which has no file loader: tasks with their rows, and a launcher."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from clausewalk.formats.exports.pack_copy import Toolset, copy_built_in, copy_toolset
from clausewalk.formats.exports.splits import Splits
from clausewalk.formats.exports.tau2 import FILES, SIDE_FILE, Benchmark, side_line
from clausewalk.plumbing.files import replacing, write_json, write_text
from clausewalk.policies.core.loader import built_in_names
from clausewalk.policies.core.pack import Pack
from clausewalk.task.record import Task


def export_tau1(
    benchmark: Benchmark,
    pack: Pack,
    tasks: Iterable[Task],
    out: Path,
    why_left_out: Callable[[Pack, Pack, Task], str | None],
) -> dict[str, str]:
    """Write the export, and return the reason for each task that is left out, by id."""
    assert pack.folder, "only a pack on disk has tools"
    built_in = pack.reference in built_in_names()
    stock = built_in and pack.domain.stock
    played = pack.in_tau1() if stock else pack
    splits, left_out = Splits(), {}
    with replacing(out / "tasks.json") as file, replacing(out / SIDE_FILE) as side:
        file.write("[")
        for task in tasks:
            if reason := why_left_out(pack, played, task):
                left_out[task.id] = reason
                continue
            file.write((",\n" if splits.tasks else "\n") + to_json(as_tau1(task)).decode())
            side.write(side_line(task))
            splits.add(task)
        file.write("\n]\n")
    splits.write(out)
    write_text(out / "policy.md", benchmark.policy)
    if built_in:
        copy_built_in(pack.folder, out)
    else:
        copy_toolset(Toolset(folder=pack.folder), out)
    settings = {"domain": benchmark.domain, "pack": pack.name if built_in else None, "stock": stock}
    write_json(out / "benchmark.json", settings | {"canary": benchmark.canary})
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
