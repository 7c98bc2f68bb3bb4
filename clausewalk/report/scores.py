"""`scores.html`: agents side by side, and what each got wrong."""

import json
from collections import defaultdict
from pathlib import Path

from clausewalk.plumbing.files import write_json
from clausewalk.quality.scoring.scores import AgentScore, Scores, Separation
from clausewalk.report import score_tables as tables
from clausewalk.report.page import section, write_page
from clausewalk.report.score_tables import Grid

# Not report.html, so that they can lie in a run's folder beside its own.
PAGE, FIGURES = "scores.html", "scores.json"
# The longest list on the page, so that it opens whatever the size of the run. scores.json has all.
MAX_ROWS = 200


def write_scores(folder: Path, scores: Scores) -> Path:
    """Write the page and the figures, and return the page's path."""
    agents = tables.ranked(scores)
    graded = [agent for agent in agents if agent.tasks]
    grids = [
        tables.rates(graded, "Difficulty", lambda agent: agent.by_difficulty),
        tables.rates(graded, "Flow", lambda agent: agent.by_flow),
        tables.rates(graded, "Clause", lambda agent: agent.by_clause),
    ]
    parts = [
        section(
            "agents",
            "Agents",
            "score_agents.html",
            agents=agents,
            warnings=scores.warnings,
            overview=tables.overview(agents),
            passes=tables.passes(agents, tables.usual_ks(agents)),
            costs=tables.costs(agents),
            conditions=tables.conditions(agents),
        )
    ]
    if scores.comparisons or scores.variations:
        pairs, drops = tables.paired(scores.comparisons), tables.paired(scores.variations, "Run", "Variation")
        parts.append(section("pairs", "Differences", "score_pairs.html", pairs=pairs, drops=drops))
    if graded:
        faults = [
            (each, tables.broken(each), tables.lapses(each), _calls(each), _work(each)) for each in graded
        ]
        values = {"faults": faults, "quotes": scores.quotes, "most": MAX_ROWS}
        parts.append(section("faults", "What went wrong", "score_faults.html", **values))
    if grids := [grid for grid in grids if grid.rows]:
        parts.append(section("rates", "Pass rates", "score_rates.html", grids=grids, quotes=scores.quotes))
    if scores.separation:
        groups = [(each, _separating(each), tables.predictors(each.predictors)) for each in scores.separation]
        parts.append(section("separation", "Tasks", "score_separation.html", groups=groups, most=MAX_ROWS))
    title = agents[0].name if len(agents) == 1 else f"{len(agents)} agents"
    about = f"{sum(agent.conversations for agent in agents):,} conversations, as the harness graded them."
    write_page(folder / PAGE, parts, title=title, kind="Scores", about=about)
    write_json(folder / FIGURES, scores.model_dump(mode="json"))
    return folder / PAGE


def _calls(agent: AgentScore) -> dict[str, Grid]:
    """The calls behind each clause."""
    rows = defaultdict(list)
    for each in agent.breaches or ():
        notes = ["tried, and the tool refused" if each.rejected else "broke it"]
        if each.in_gold:
            notes.append("the gold does too")
        if each.alternatives:
            notes.append(f"or else {', '.join(each.alternatives)}")
        call = f"{each.tool} {json.dumps(each.arguments, ensure_ascii=False)}"
        rows[each.clause].append([each.task, str(each.trial), "; ".join(notes), call])
    head = ["Task", "Trial", "Outcome", "Call"]
    return {clause: Grid(head, rows[clause], words=4) for clause in agent.breaches_by_clause or ()}


def _work(agent: AgentScore) -> Grid:
    found = (*(agent.undone or ()), *(agent.extra or ()))
    rows = [[each.task, str(each.trial), each.kind, each.tool or "", each.detail] for each in found]
    return Grid(["Task", "Trial", "Lapse", "Tool", "Detail"], rows, words=5)


def _separating(group: Separation) -> Grid:
    rows = [[task, *(f"{rate:.2f}" for rate in rates)] for task, rates in group.separating.items()]
    return Grid(["Task", *group.agents], rows)
