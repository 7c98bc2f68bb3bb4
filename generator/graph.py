"""The policy graph: how naturally two clauses meet in one conversation."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import networkx as nx

from clausewalk.policies.core.clause import GENERAL, Clause, ClauseId

Ratings = Mapping[tuple[ClauseId, ClauseId], float]

# Any two things can come up in one call, and a conduct clause goes with every flow alike.
BASE, CONDUCT = 0.15, 0.5
SAME_FLOW, SAME_TOOL, SAME_WORDS, RATED = 1.0, 4.0, 2.0, 4.0
_CONTENT_WORD = re.compile(r"\w{5,}")


def build_graph(clauses: Sequence[Clause], ratings: Ratings | None = None) -> nx.Graph[ClauseId]:
    """Weights come from shared flow, tools and wording, plus a model's ratings (0 to 1) if there are any.

    Two conduct clauses have no edge, since a task violates at most one.
    """
    graph: nx.Graph[ClauseId] = nx.Graph()
    words = {clause.id: set(_CONTENT_WORD.findall(clause.quote.lower())) for clause in clauses}
    for clause in clauses:
        graph.add_node(clause.id, flow=clause.flow, challenge=clause.challenge, shows=clause.shows)
    for one, other in combinations(clauses, 2):
        if one.flow == other.flow == GENERAL:
            continue
        rating = ratings.get((one.id, other.id), ratings.get((other.id, one.id), 0)) if ratings else 0
        weight = (
            (CONDUCT if GENERAL in (one.flow, other.flow) else BASE)
            + SAME_FLOW * (one.flow == other.flow)
            + SAME_TOOL * _overlap(set(one.tools), set(other.tools))
            + SAME_WORDS * _overlap(words[one.id], words[other.id])
            + RATED * rating
        )
        graph.add_edge(one.id, other.id, weight=round(weight, 3))
    return graph


def _overlap(one: set[str], other: set[str]) -> float:
    return len(one & other) / len(one | other) if one and other else 0.0


def to_json(graph: nx.Graph[ClauseId]) -> dict[str, Any]:
    """NetworkX's node-link form."""
    return dict(nx.node_link_data(graph, edges="edges"))


def from_json(data: dict[str, Any]) -> nx.Graph[ClauseId]:
    graph: nx.Graph[ClauseId] = nx.node_link_graph(data, edges="edges")
    return graph
