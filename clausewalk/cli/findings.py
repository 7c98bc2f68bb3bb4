"""What `gen audit` prints."""

import sys
from collections.abc import Sequence

import typer
from rich.table import Table

from clausewalk.api.audit import Audit
from clausewalk.cli.terminal import console, figure, print_json, print_summary
from clausewalk.plumbing.text import printable
from clausewalk.quality.audit.summary import AuditSummary, TaskFinding
from clausewalk.quality.guessing import Guessing
from clausewalk.report.audit_report import PAGE

# A screen or two. The reports hold the rest.
MAX_LINES, MAX_IDS = 40, 30


def deliver_audit(result: Audit, title: str, as_json: bool) -> None:
    """Exits with status 1 if the audit failed."""
    summary = result.summary
    if as_json:
        print_json(summary.model_dump() | {"report": str(result.path / PAGE)})
    else:
        print_summary(summary, title)
        print(_guessing(summary.guessing))
        _print_checks(summary)
        for severity in ("warning", "error"):
            _print_findings(severity, [each for each in summary.findings if each.severity == severity])
        print(f"\nErrors: {summary.errors}. Warnings: {summary.warnings}. Report: {result.path / PAGE}")
    if result.shortfall:
        sys.stdout.flush()
        print(result.shortfall, file=sys.stderr)
        raise typer.Exit(1)


def _guessing(found: Guessing | None) -> str:
    if found is None:
        return "Words alone: not measured (the tasks store no decisions)"
    return (
        f"Decisions on the records: {figure(found.decisions_per_task)} a task, share refused "
        f"{figure(found.refused)}. AUC of their words alone: {figure(found.auc)} (0.5 is chance)"
    )


def _print_checks(summary: AuditSummary) -> None:
    out = console()
    out.print(summary.methods["checks"] + "\n")
    table = Table("Check", "Passed", "Failed", "Did not apply", box=None)
    for name, outcomes in summary.checks.items():
        table.add_row(name, *map(str, outcomes.values()))
    out.print(table, soft_wrap=False)
    if summary.failures and any(summary.failures.values()):
        out.print("\nLow policy scores, by kind of failure", style="bold")
        for kind, tasks in summary.failures.items():
            out.print(f"  {kind.replace('_', ' ')}: {_ids(tasks) or 'none'}")


def _print_findings(severity: str, findings: Sequence[TaskFinding]) -> None:
    """Tasks with the same finding share a line."""
    if not findings:
        return
    shared: dict[str, list[str]] = {}
    for each in findings:
        clause = f" ({each.clause})" if each.clause else ""
        shared.setdefault(f"{each.check}{clause}: {each.detail}", []).append(each.task)
    out = console()
    out.print(f"\n{severity.capitalize()}s", style="bold red" if severity == "error" else "bold")
    for text, tasks in list(shared.items())[:MAX_LINES]:
        noun = "task" if len(tasks) == 1 else "tasks"
        out.print(printable(f"  {noun} {_ids(tasks)}: {text}"))
    if len(shared) > MAX_LINES:
        out.print(f"  … and {len(shared) - MAX_LINES} more, in the report.")


def _ids(tasks: Sequence[str]) -> str:
    more = f" and {len(tasks) - MAX_IDS} more" if len(tasks) > MAX_IDS else ""
    return printable(", ".join(tasks[:MAX_IDS])) + more
