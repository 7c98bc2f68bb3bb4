"""The report on a task set: a run, or an audit."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from clausewalk.generator.graph import build_graph, to_json
from clausewalk.quality.metrics import Summary
from clausewalk.report import listing as limits
from clausewalk.report import ring
from clausewalk.report.curve import coverage_curve
from clausewalk.report.heat import Heat
from clausewalk.report.listing import Listing
from clausewalk.report.page import Section, section, write_page
from clausewalk.report.policy_text import clause_contexts, marked_policy
from clausewalk.report.ranking import ranked_clauses, sort_unquoted
from clausewalk.report.rules import rules_section


def write_report(
    path: Path,
    listing: Listing,
    *,
    title: str,
    summary: Summary,
    policy: str = "",
    graph: Mapping[str, Any] | None = None,
    kind: str = "Benchmark",
    about: str = "",
    now: str | None = None,
    sections: Sequence[Section] = (),
    rejections: Mapping[str, str] | None = None,
    pack_folder: Path | None = None,
) -> None:
    """`graph` is in node-link form; without it one is built. `sections` follow the figures.

    `rejections` maps a check to an example of what it rejected. Dates are counted from `now`.
    If `pack_folder` holds a data pack, its rules are shown.
    """
    clauses, heat = listing.clauses, Heat(summary.clauses, summary.k)
    measured = summary.clauses is not None and clauses and listing.total
    curve = coverage_curve(listing.reached, len(clauses), listing.total) if measured else None
    parts = []
    if curve:
        parts.append(
            section("coverage", "Coverage", "coverage.html", summary=summary, listing=listing, curve=curve)
        )
    if policy:
        text = marked_policy(policy, clauses, heat)
        ranked = [] if summary.clauses is None else ranked_clauses(listing, summary.clauses)
        unquoted = sort_unquoted(policy, summary.uncovered_text, listing)
        parts.append(
            section(
                "policy",
                "Policy",
                "policy.html",
                text=text,
                heat=heat,
                summary=summary,
                ranked=ranked,
                unquoted=unquoted,
            )
        )
    if rules := rules_section(pack_folder, policy, clauses, summary.terms):
        parts.append(rules)
    if clauses:
        drawn = ring.lay_out(clauses, (graph or to_json(build_graph(clauses)))["edges"])
        parts.append(section("graph", "Graph", "graph.html", ring=drawn, heat=heat, layout=ring))
    checks = list(_checks(summary, listing))
    verdicts = [
        section("gate", "Gate", "gate.html", summary=summary, checks=checks, examples=rejections),
        section(
            "tasks",
            "Tasks",
            "tasks.html",
            listing=listing,
            limits=limits,
            contexts=clause_contexts(policy, clauses),
            now=now,
        ),
    ]
    # Where something is wrong, that is what a reader came for.
    parts = [*verdicts, *parts] if listing.worst else [*parts, *verdicts]
    figures = section("figures", "Figures", "figures.html", summary=summary, listing=listing)
    write_page(path, [figures, *sections, *parts], title=title, kind=kind, about=about)


def _checks(summary: Summary, listing: Listing) -> Iterator[dict[str, Any]]:
    rejected, flagged = summary.rejected or {}, listing.flagged
    for name in dict.fromkeys([*summary.checks_passed, *rejected, *sorted(check for check, _ in flagged)]):
        yield {
            "name": name,
            "passed": summary.checks_passed.get(name),
            "rejected": rejected.get(name, 0),
            "errors": flagged[name, "error"],
            "warnings": flagged[name, "warning"],
        }
