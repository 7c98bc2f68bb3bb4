"""`scores.html`: agents side by side, and what each got wrong."""

from collections.abc import Sequence
from pathlib import Path

from markupsafe import Markup

from clausewalk.plumbing.files import write_json
from clausewalk.policies.core.clause import ClauseId
from clausewalk.quality.scoring.agent_run import AgentRun
from clausewalk.quality.scoring.scores import Change, Regression, Scores, Separation
from clausewalk.report import score_tables as tables
from clausewalk.report.conversations import failures_first
from clausewalk.report.page import section, write_page
from clausewalk.report.policy_text import clause_contexts
from clausewalk.report.score_tables import Grid

# Not report.html, so that they can lie in a run's folder beside its own.
PAGE, FIGURES = "scores.html", "scores.json"
# The longest list on the page, so that it opens whatever the size of the run. scores.json has all.
MAX_ROWS = 200


def write_scores(folder: Path, scores: Scores, agent_runs: Sequence[AgentRun]) -> Path:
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
    if found := scores.thresholds:
        regressions = [(each.agent, _regression(each)) for each in found.regressions]
        values = {"thresholds": found, "regressions": regressions, "quotes": scores.quotes, "most": MAX_ROWS}
        parts.append(section("thresholds", "Thresholds", "score_thresholds.html", **values))
    if scores.comparisons or scores.variations or scores.twins:
        pairs, drops = tables.paired(scores.comparisons), tables.paired(scores.variations, "Run", "Variation")
        parts.append(
            section(
                "pairs",
                "Differences",
                "score_pairs.html",
                pairs=pairs,
                drops=drops,
                twins=tables.twins(scores.twins),
            )
        )
    if graded:
        faults = [
            (each, tables.replay_note(each), tables.broken(each), tables.lapses(each)) for each in graded
        ]
        parts.append(
            section("faults", "What went wrong", "score_faults.html", faults=faults, quotes=scores.quotes)
        )
    if grids := [grid for grid in grids if grid.rows]:
        parts.append(section("rates", "Pass rates", "score_rates.html", grids=grids, quotes=scores.quotes))
    if scores.separation:
        groups = [(each, _separating(each), tables.predictors(each.predictors)) for each in scores.separation]
        parts.append(section("separation", "Tasks", "score_separation.html", groups=groups, most=MAX_ROWS))
    held, contexts = failures_first(agent_runs, agents), _contexts(agent_runs, scores)
    parts.append(
        section("conversations", "Conversations", "score_conversations.html", held=held, contexts=contexts)
    )
    title = agents[0].name if len(agents) == 1 else f"{len(agents)} agents"
    about = f"{sum(agent.conversations for agent in agents):,} conversations."
    write_page(folder / PAGE, parts, title=title, kind="Scores", about=about)
    write_json(folder / FIGURES, scores.model_dump(mode="json"))
    return folder / PAGE


def _regression(found: Regression) -> dict[str, Grid]:
    """By the filter of conversations that a row leads to."""

    def grid(title: str, measure: str, changes: dict[str, Change]) -> Grid:
        rows = [[name, f"{each.before:.2f}", f"{each.after:.2f}"] for name, each in changes.items()]
        return Grid([title, f"{measure} before", f"{measure} now"], rows)

    return {
        "fault": grid("Clause broken, or tried", "Share of conversations", found.breaches),
        "tested": grid("Tasks that test", "pass^1", found.clauses),
        "task": grid("Task", "pass^1", found.tasks),
    }


def _contexts(agent_runs: Sequence[AgentRun], scores: Scores) -> dict[ClauseId, Markup]:
    contexts: dict[ClauseId, Markup] = {}
    for pack in (run.pack for run in agent_runs if run.pack):
        shown = [each for each in pack.clauses if each.id in scores.quotes and each.id not in contexts]
        contexts |= clause_contexts(pack.policy, shown)
    return contexts


def _separating(group: Separation) -> Grid:
    rows = [[task, *(f"{rate:.2f}" for rate in rates)] for task, rates in group.separating.items()]
    return Grid(["Task", *group.agents], rows)
