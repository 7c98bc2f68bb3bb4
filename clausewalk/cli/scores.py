"""What `gen score` prints. The page and `--json` have the lists that would not fit a terminal."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace

from rich.cells import cell_len

from clausewalk.cli.terminal import console
from clausewalk.plumbing.text import printable
from clausewalk.quality.scoring.scores import AgentScore, Rate, Scores, Separation
from clausewalk.report import score_tables as tables
from clausewalk.report.score_tables import Grid

# How many entries of a long list are named in a line, and in a table.
FEW, MOST_ROWS = 3, 12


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
    for agent in agents:
        _diagnosis(agent)
    for group in scores.separation:
        _separation(group)
    print()
    _line(f"Report: {scores.report}" if scores.report else "Every breach and task: add --out DIR, or --json.")


def print_warnings(scores: Scores) -> None:
    sys.stdout.flush()
    for warning in scores.warnings:
        print(f"Warning: {printable(warning)}", file=sys.stderr)


def _diagnosis(agent: AgentScore) -> None:
    if not agent.tasks:
        return
    _heading(f"What {agent.name} got wrong")
    if agent.failures:
        causes = ", ".join(f"{cause} {count}" for cause, count in agent.failures.items())
        _line(f"  {sum(agent.failures.values())} failed conversations: {causes}.")
    if not agent.breaches:
        _line("  Breaches: not measured." if agent.breaches is None else "  No tool call broke a clause.")
    for grid in (tables.broken(agent), tables.lapses(agent)):
        if grid.rows:
            print()
            _grid(replace(grid, rows=grid.rows[:MOST_ROWS]))
        if len(grid.rows) > MOST_ROWS:
            _line(f"  and {len(grid.rows) - MOST_ROWS} more")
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
