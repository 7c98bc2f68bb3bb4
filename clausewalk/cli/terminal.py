"""What the commands print. Text from policies and tasks is never read as markup."""

import json
import shlex
import sys
from typing import Any

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from clausewalk.api.run import Run
from clausewalk.quality.metrics import ShowsFigures, Summary
from clausewalk.task.record import Task

# Control characters in a user's or a model's text would otherwise command the terminal.
_CONTROLS = dict.fromkeys(
    {*range(32), *range(127, 160)} - {ord("\n"), ord("\t")}, "\N{REPLACEMENT CHARACTER}"
)


class _PlainConsole(Console):
    def render_str(self, text: str, **options: Any) -> Text:
        return super().render_str(text.translate(_CONTROLS), **options)


def console(*, stderr: bool = False) -> Console:
    return _PlainConsole(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def deliver(run: Run, as_json: bool, target: float = 1.0) -> None:
    """Report on a step that wrote tasks, and exit with status 1 if it fell short."""
    summary, folder = run.summary, shlex.quote(str(run.path))
    if as_json:
        print_json(summary.model_dump() | {"run": str(run.path)})
    else:
        print_summary(summary, str(run.path))
        if summary.tasks:
            print(how_to_run(run))
    if (summary.coverage or 0) < target and set(summary.uncovered or ()) - summary.given_up.keys():
        print(
            f"To cover the remaining clauses: gen fill {folder}", file=sys.stderr if as_json else sys.stdout
        )
    if run.shortfall:
        print(run.shortfall, file=sys.stderr)
        raise typer.Exit(1)


def how_to_run(run: Run) -> str:
    models = "--agent-llm MODEL --user-llm MODEL"
    launcher = f"python {shlex.quote(str(run.path / 'run_tau2.py'))} {models}"
    if not run.summary.assurance.get("judged"):
        return f"Run it: gen eval {shlex.quote(str(run.path))} {models}\nOr in τ²-bench: {launcher}"
    return (
        f"Run it: {launcher} --assertion-llm MODEL\n"
        "These tasks have no gold actions, so the --assertion-llm model grades each conversation against the "
        "expected behaviour. That needs τ²-bench and a key for each model."
    )


def print_usage(usage: dict[str, Any] | None) -> None:
    """Calls, tokens and cost for each stage."""
    if not usage:
        return
    counts = "calls", "cached", "input_tokens", "output_tokens"
    table = Table("Model stage", "Calls", "Cached", "Tokens in", "Tokens out", "Cost", box=None)
    for stage, parts in [*((name, [part]) for name, part in usage.items()), ("all", [*usage.values()])]:
        costs = [part.get("cost") for part in parts]
        totals = (f"{sum(part.get(name) or 0 for part in parts):,}" for name in counts)
        table.add_row(stage, *totals, "unknown" if None in costs else f"${sum(costs):.4f}")
    console().print(table, soft_wrap=False)


def figure(value: float | None, digits: int = 2) -> str:
    return "not measured" if value is None else f"{value:.{digits}f}"


def print_summary(summary: Summary, title: str) -> None:
    out = console()
    out.print(f"{summary.tasks} tasks in {title}", style="bold")
    if summary.clauses is not None:
        out.print(_violations_table(summary, len(summary.clauses)), soft_wrap=False)
    alignment = "not measured (no judge)"
    if summary.description_alignment or summary.policy_alignment:
        alignment = _scores(summary.description_alignment, summary.policy_alignment, digits=2)
    lines = {
        "Violations": summary.methods.get("violations", "not measured"),
        "Alignment": alignment,
        "Judges": summary.methods.get("judges"),
        "Terms": ", ".join(f"{name}={json.dumps(value)}" for name, value in summary.terms.items()),
        "Assurance": _counts(summary.assurance),
        "Difficulty": _counts(summary.difficulty),
        "Rejected": _counts(summary.rejected or {}),
        "Repaired": summary.repaired,
        "Uncovered": ", ".join(summary.uncovered or ()),
        **{f"Given up on {clause}": reason for clause, reason in summary.given_up.items()},
    }
    if summary.uncovered_text:
        lines["Policy sentences in no clause"] = f"{len(summary.uncovered_text)} (see the report)"
    for label, text in lines.items():
        if text:
            out.print(f"{label}: {text}")
    print_usage(summary.usage)


def _violations_table(summary: Summary, clauses: int) -> Table:
    headings = "Violations per task", "Derived", "Declared", f"Coverage at K={summary.k}"
    table = Table("Clauses", "How many", *headings, box=None)
    rows: list[tuple[str, int, Summary | ShowsFigures]] = [("all", clauses, summary)]
    rows += [
        (kind, part.clauses, part) for kind, part in summary.by_shows.items() if 0 < part.clauses < clauses
    ]
    for name, count, part in rows:
        figures = part.violations_per_task, part.derived_per_task, part.declared_per_task, part.coverage
        table.add_row(name, str(count), *map(figure, figures))
    return table


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count}" for name, count in counts.items())


def _scores(description: float | None, policy: float | None, digits: int) -> str:
    return f"description {figure(description, digits)}, policy {figure(policy, digits)}"


def _judgement(task: Task) -> str:
    if not (said := task.alignment):
        return ""
    scores = _scores(said.description, said.policy, digits=1)
    evidence = (f'- {clause}: "{words}"' for clause, words in said.evidence.items())
    return "\n".join([scores, *(f"- {reason}" for reason in said.reasons), *evidence])


def _decisions(task: Task) -> str:
    lines = []
    for number, decision in enumerate(task.decisions or (), 1):
        ask = task.case.ladders[decision.ladder].asks[decision.rung] if task.case else None
        what = (ask.point if ask.point and decision.refused else ask.act) if ask else decision.words
        verdict = f"Refused ({', '.join(decision.clauses)})" if decision.refused else "Allowed"
        basis = "on the records" if decision.on_records else "by the words"
        lines.append(f"{number}. {verdict}, {basis}: {what}")
        lines += [f"   {f.table} {f.id}: {f.field} is {json.dumps(f.value)}" for f in decision.because]
        lines += [
            f"   {f.table} {f.id}: {f.field} is by then {json.dumps(f.value)}" for f in decision.changed
        ]
    return "\n".join(lines)


def print_task(task: Task) -> None:
    out = console()
    gold = [f"{call.name} {json.dumps(call.arguments, ensure_ascii=False)}" for call in task.actions or ()]
    sections = {
        f"{task.id} ({task.difficulty}, {task.assurance})": task.scenario.text,
        "Decisions": _decisions(task),
        "Expected behaviour": "\n".join(f"- {line}" for line in task.expected),
        "Gold actions": "\n".join(gold),
        "Must state": ", ".join(task.statements),
        "Violations": ", ".join(task.violations),
        "Judges": _judgement(task),
        "Rows (--json prints them)": _counts({table: len(rows) for table, rows in task.rows.items()}),
    }
    for title, text in sections.items():
        if text:
            out.print(title, style="bold")
            out.print(text + "\n")
