import random
from collections import Counter

import networkx as nx

from clausewalk.generator.graph import build_graph
from clausewalk.generator.walk import Walk, need


def test_need_is_highest_for_started_clauses_then_untouched_ones_and_never_zero():
    needs = need({"started": 2, "untouched": 0, "covered": 3, "often": 9}, k=3)
    assert needs["started"] > needs["untouched"] > needs["covered"] > needs["often"] > 0


def star(**weights):
    graph = nx.Graph()
    graph.add_nodes_from(["start", *weights], challenge=3, flow="flow", shows="talk")
    graph.add_weighted_edges_from(("start", node, weight) for node, weight in weights.items())
    return Walk(graph)


def test_a_step_is_drawn_by_edge_weight_times_need():
    walk, rng = star(near=3.0, far=1.0), random.Random(0)
    needs = {"start": 1, "near": 1, "far": 9}
    steps = Counter(walk.targets(rng, "medium", {"start": 1}, needs)[1] for _ in range(2000))
    assert 0.72 < steps["far"] / 2000 < 0.78


def test_a_walk_repeats_no_clause_and_takes_one_on_conduct_at_most(airline):
    walk, rng = Walk(build_graph(airline.clauses)), random.Random(0)
    needs = dict.fromkeys(airline.clause, 1.0)
    for difficulty in ("easy", "medium", "hard") * 200:
        targets = walk.targets(rng, difficulty, needs, needs)
        assert 1 <= len(set(targets)) == len(targets) <= 4
        assert sum(airline.clause[clause].flow == "general" for clause in targets) <= 1


def test_clauses_of_one_flow_are_linked_more_strongly(airline):
    links = build_graph(airline.clauses)["cancel.no-ground"]
    assert links["cancel.24h-window"]["weight"] > links["book.max-passengers"]["weight"] > 0
