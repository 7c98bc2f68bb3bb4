"""What `gen score` prints. The page and `--json` have the lists that would not fit a terminal."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace

import typer
from rich.cells import cell_len

from clausewalk.cli.terminal import console, print_json
from clausewalk.plumbing.text import printable
from clausewalk.quality.scoring.scores import (
    LEFT_EARLY,
    AgentScore,
    Change,
    Rate,
    Scores,
    Separation,
    Thresholds,
)
from clausewalk.report import score_tables as tables
from clausewalk.report.score_tables import Grid

# How many entries of a long list are named in a line, and in a table.
FEW, MOST_ROWS = 3, 12


def report_scores(scores: Scores, *, as_json: bool) -> None:
    """Print the scores and the warnings, and exit with status 1 if a threshold was not met."""
    if as_json:
        print_json(scores.model_dump(mode="json"))
    else:
        print_scores(scores)
    print_warnings(scores)
    if not scores.passed:
        raise typer.Exit(1)


def print_scores(scores: Scores) -> None:
    agents = tables.ranked(scores)
    console().print("Agents", style="bold")
    _grid(tables.overview(agents))
    for grid in (tables.passes(agents, tables.usual_ks(agents)), tables.costs(agents)):
        print()
        _grid(grid)
    _heading("Conditions")
    for name, value in tables.conditions(agents).rows:
        _line(f"  {name}: {value}")
    for title, pairs in (("Paired tests", scores.comparisons), ("Run against variation", scores.variations)):
        if pairs:
            _heading(title)
        for pair in pairs:
            _line(f"  {tables.sentence(pair)}")
    if scores.twins:
        _heading("Tasks and their twins")
        _grid(tables.twins(scores.twins))
    for agent in agents:
        _diagnosis(agent)
    for group in scores.separation:
        _separation(group)
    print()
    _line(f"Report: {scores.report}" if scores.report else "Every breach and task: add --out DIR, or --json.")
    if scores.thresholds:
        _thresholds(scores.thresholds)


def print_warnings(scores: Scores) -> None:
    sys.stdout.flush()
    for warning in scores.warnings:
        print(f"Warning: {printable(warning)}", file=sys.stderr)


def _thresholds(found: Thresholds) -> None:
    _heading("Passed" if found.passed else "Failed")
    for failure in found.failures:
        _line(f"  {failure}")
    if found.passed and found.min_pass is not None:
        _line(f"  pass^1 is at least {found.min_pass:g}.")
    if found.passed and found.baseline:
        _line(f"  No real drop from {found.baseline}.")
    for each in found.regressions:
        _changes(f"Clause that {each.agent} breaks more often", each.breaches)
        _changes("Clause whose tasks pass less often", each.clauses)
        _changes("Task that passes less often", each.tasks)


def _changes(title: str, changes: Mapping[str, Change]) -> None:
    rows = [[name, f"{change.before:.2f}", f"{change.after:.2f}"] for name, change in changes.items()]
    _long_grid(Grid([title, "Before", "After"], rows))


def _long_grid(grid: Grid) -> None:
    if grid.rows:
        print()
        _grid(replace(grid, rows=grid.rows[:MOST_ROWS]))
    if len(grid.rows) > MOST_ROWS:
        _line(f"  and {len(grid.rows) - MOST_ROWS} more")


def _diagnosis(agent: AgentScore) -> None:
    if not agent.tasks:
        return
    _heading(f"What {agent.name} got wrong")
    if own := {cause: count for cause, count in (agent.failures or {}).items() if cause != LEFT_EARLY}:
        causes = ", ".join(f"{cause} {count}" for cause, count in own.items())
        _line(f"  {sum(own.values())} failed conversations: {causes}.")
    if agent.left_early:
        _line(f"  Not its doing: the customer left with a yes in {agent.left_early}, before it could write.")
    if agent.listed:
        _line(
            f"  {len(agent.listed)} figures were only hit among other numbers, which a strict pass rules out."
        )
    _line(f"  {tables.replay_note(agent)}")
    _long_grid(tables.broken(agent))
    _long_grid(tables.lapses(agent))
    weakest = {clause: rate for clause, rate in list(agent.by_clause.items())[:FEW] if rate.pass_rate < 1}
    groups = {
        "by difficulty": agent.by_difficulty,
        "by flow": agent.by_flow,
        "by clause, the lowest": weakest,
    }
    if any(groups.values()):
        print()
    for label, rates in groups.items():
        if rates:
            _line(f"  pass^1 (tasks) {label}: {_rates(rates)}")


def _rates(rates: Mapping[str, Rate]) -> str:
    return ", ".join(f"{name} {rate.pass_rate:.2f} ({rate.tasks})" for name, rate in rates.items())


def _separation(group: Separation) -> None:
    _heading(f"Tasks that {', '.join(group.agents)} all ran")
    kinds = {
        "Separate them": list(group.separating),
        "All always pass": group.all_pass,
        "All always fail": group.all_fail,
        "Otherwise tied": group.tied,
    }
    for label, ids in kinds.items():
        _line(f"  {label}: {len(ids)}{_few(ids)}")
    if group.predictors:
        print()
        _line("  Does a measure of a task predict how far it separates them?")
        _grid(tables.predictors(group.predictors))


def _few(ids: Sequence[str]) -> str:
    return f" ({', '.join(ids[:FEW])}{', …' if len(ids) > FEW else ''})" if ids else ""


def _heading(text: str) -> None:
    console().print("\n" + printable(text), style="bold")


def _grid(grid: Grid) -> None:
    """Padded by hand: a table fitted to a narrow terminal or a pipe would cut figures and ids short."""
    rows = [[printable(cell) for cell in row] for row in (grid.head, *grid.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = [row[at] + gap if at < grid.words else gap + row[at] for at, gap in enumerate(gaps)]
        print("  " + "  ".join(cells).rstrip())


def _line(text: str) -> None:
    print(printable(text))
