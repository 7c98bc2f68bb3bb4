"""The policy graph: how naturally two clauses meet in one conversation."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

import networkx as nx

from clausewalk.policies.core.clause import GENERAL, Clause, ClauseId

Ratings = Mapping[tuple[ClauseId, ClauseId], float]

# Any two things can come up in one call, and a conduct clause goes with every flow alike.
BASE, CONDUCT = 0.15, 0.5
SAME_FLOW, SAME_TOOL, SAME_WORDS, RATED = 1.0, 4.0, 2.0, 4.0
# A clause is linked to the next so many of its flow and after, and to a few spread over the rest of the
# policy. Up to 65 clauses, that links every pair; beyond, the graph grows as the policy does.
NEAR_LINKS, FAR_LINKS = 24, 8
_CONTENT_WORD = re.compile(r"\w{5,}")


def build_graph(clauses: Sequence[Clause], ratings: Ratings | None = None) -> nx.Graph[ClauseId]:
    """Weights come from shared flow, tools and wording, plus a model's ratings (0 to 1) if there are any.

    Two conduct clauses have no edge, since a task violates at most one.
    """
    graph: nx.Graph[ClauseId] = nx.Graph()
    words = {clause.id: set(_CONTENT_WORD.findall(clause.quote.lower())) for clause in clauses}
    for clause in clauses:
        graph.add_node(clause.id, flow=clause.flow, challenge=clause.challenge, shows=clause.shows)
    for one, other in _pairs(clauses, ratings or {}):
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


def _pairs(clauses: Sequence[Clause], ratings: Ratings) -> list[tuple[Clause, Clause]]:
    """The clauses stand in a ring, flow by flow. Pairs that a model rated are linked wherever they stand."""
    count, half = len(clauses), len(clauses) // 2
    steps = list(range(1, half + 1))
    if half > NEAR_LINKS + FAR_LINKS:
        stride = (half - 1 - NEAR_LINKS) // FAR_LINKS
        steps = steps[:NEAR_LINKS] + [NEAR_LINKS + stride * number for number in range(1, FAR_LINKS + 1)]
    flows = {flow: place for place, flow in enumerate(dict.fromkeys(clause.flow for clause in clauses))}
    ring = sorted(range(count), key=lambda place: flows[clauses[place].flow])
    ends = [(ring[place], ring[(place + step) % count]) for place in range(count) for step in steps]
    places = {clause.id: place for place, clause in enumerate(clauses)}
    ends += [(places[one], places[other]) for one, other in ratings if one in places and other in places]
    pairs = sorted({(min(pair), max(pair)) for pair in ends if pair[0] != pair[1]})
    return [(clauses[one], clauses[other]) for one, other in pairs]


def _overlap(one: set[str], other: set[str]) -> float:
    return len(one & other) / len(one | other) if one and other else 0.0


def to_json(graph: nx.Graph[ClauseId]) -> dict[str, Any]:
    """NetworkX's node-link form."""
    return dict(nx.node_link_data(graph, edges="edges"))


def from_json(data: dict[str, Any]) -> nx.Graph[ClauseId]:
    graph: nx.Graph[ClauseId] = nx.node_link_graph(data, edges="edges")
    return graph
