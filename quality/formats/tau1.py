"""The export for the first τ-bench, which has no file loader: tasks with their rows, and a launcher."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from policies.core.database import leaves
from policies.core.files import replacing, write_json, write_text
from policies.core.loader import built_in_names
from policies.core.pack import Pack
from policies.core.replay import final_database
from quality.checks.subject import Subject
from quality.formats.pack_copy import Toolset, copy_built_in, copy_toolset
from quality.formats.splits import Splits
from quality.formats.tau2 import FILES, SIDE_FILE, Benchmark, side_line
from quality.gate import CHECKS
from quality.reward import Reward
from quality.task import Task

REWARD = Reward(frozenset({"DB", "COMMUNICATE"}), first_generation=True)
# The checks whose outcome depends on what the tools do. `teeth` is not among them: where a tool here
# rejects a breach that later ones let through, the task is easier but its answer is the same.
_RECHECKED = ("replay", "policy", "grounding", "unique")


def export_tau1(benchmark: Benchmark, pack: Pack, tasks: Iterable[Task], out: Path) -> dict[str, str]:
    """Write the export, and return the reason for each task that is left out, by id."""
    assert pack.folder, "only a pack on disk has tools"
    built_in = pack.reference in built_in_names()
    stock = built_in and pack.domain.stock
    played = pack.in_tau1() if stock else pack
    splits, left_out = Splits(), {}
    with replacing(out / "tasks.json") as file, replacing(out / SIDE_FILE) as side:
        file.write("[")
        for task in tasks:
            try:
                reason = unfit(played, task) or misleading(pack, played, task)
            except (LookupError, TypeError, ValueError) as error:  # a pack's code trusts its rows
                reason = f"Its rows or case are damaged ({type(error).__name__}: {error}). See `gen audit`."
            if reason:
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


def unfit(pack: Pack, task: Task) -> str | None:
    """Why the task would be graded wrongly under these tools and this harness's reward, if it would."""
    if task.actions is None:
        return "It has no gold actions, and this harness grades no assertions."
    subject = Subject(pack, task, REWARD)
    for check in _RECHECKED:
        for finding in CHECKS[check](subject) or ():
            if finding.severity == "error":
                return f"Under this harness's tools: {finding.detail}"
    if subject.final == task.rows and not task.statements:
        cause = ", since this harness does not grade a hand-over" if task.hands_over else ""
        return f"An agent that does nothing would pass{cause}."
    return None


def misleading(pack: Pack, played: Pack, task: Task) -> str | None:
    """A gold step may be lawful and yet act on a row that, as this harness left it, says otherwise."""
    ours = theirs = task.rows
    for call in task.actions or ():
        for _, key in leaves(call.arguments):
            if any(ours[table].get(key) != theirs[table].get(key) for table in ours):
                return f"The gold's {call.name} acts on {key}, which this harness's tools leave otherwise."
        ours, theirs = final_database(pack, [call], ours), final_database(played, [call], theirs)
    return None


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
