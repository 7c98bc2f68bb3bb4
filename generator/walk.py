"""The coverage-weighted random walk that picks a task's targets."""

import random
from collections.abc import Container, Mapping

import networkx as nx

from clausewalk.policies.core.clause import GENERAL, ClauseId
from clausewalk.policies.core.scene import Difficulty

# The range of summed challenge scores at which a walk stops.
BUDGET: dict[Difficulty, tuple[int, int]] = {"easy": (3, 5), "medium": (7, 8), "hard": (6, 9)}
# Each target may need a request of its own.
MAX_TARGETS: dict[Difficulty, int] = {"easy": 2, "medium": 4, "hard": 4}
STARTED, UNTOUCHED = 60.0, 20.0
ENOUGH_GRADED = 12


def need(counts: Mapping[ClauseId, int], k: int) -> dict[ClauseId, float]:
    """Highest for clauses started but short of K, then untouched ones; at most 1 for covered ones."""
    least = max(k, min(counts.values(), default=0))
    needs = {}
    for clause, count in counts.items():
        if count < k:
            needs[clause] = STARTED if count else UNTOUCHED
        else:
            needs[clause] = 1 / (1 + count - least) ** 2
    return needs


class Walk:
    def __init__(self, graph: "nx.Graph[ClauseId]") -> None:
        self._edges = {node: {to: edge["weight"] for to, edge in graph[node].items()} for node in graph}
        self._challenge = {node: data["challenge"] for node, data in graph.nodes(data=True)}
        self._conduct = {node for node, data in graph.nodes(data=True) if data["flow"] == GENERAL}
        self._graded = {node for node, data in graph.nodes(data=True) if data["shows"] == "db"}

    def targets(
        self,
        rng: random.Random,
        difficulty: Difficulty,
        starts: Mapping[ClauseId, float],
        needs: Mapping[ClauseId, float],
        *,
        briefly: bool = False,
    ) -> list[ClauseId]:
        """Start by `starts`, then step by edge weight times need until the budget is spent. A walk that
        goes `briefly` has no budget.

        The harness's default reward sees only `db` clauses, so a walk that has met none ends on one:
        always if the policy has enough of them, and less often if a few would then crowd the benchmark.
        """
        wants_graded = rng.random() * ENOUGH_GRADED < len(self._graded)
        budget = 0 if briefly else rng.randint(*BUDGET[difficulty])
        path = [_draw(rng, starts)]
        while len(path) < MAX_TARGETS[difficulty]:
            spent = sum(self._challenge[clause] for clause in path) >= budget
            last = spent or len(path) == MAX_TARGETS[difficulty] - 1
            steps = {}
            if wants_graded and last and self._graded.isdisjoint(path):
                steps = self._steps(path, needs, among=self._graded)
            if not steps and not spent:
                steps = self._steps(path, needs, among=needs)
            if not steps:
                break
            path.append(_draw(rng, steps))
        return path

    def _steps(
        self, path: list[ClauseId], needs: Mapping[ClauseId, float], among: Container[ClauseId]
    ) -> dict[ClauseId, float]:
        """The weight of each clause that may come next. A path has one on conduct at most."""
        barred = set(path) if self._conduct.isdisjoint(path) else self._conduct.union(path)
        return {
            clause: weight * needs[clause]
            for clause, weight in self._edges[path[-1]].items()
            if clause in among and clause in needs and clause not in barred
        }


def _draw(rng: random.Random, weights: Mapping[ClauseId, float]) -> ClauseId:
    return rng.choices(list(weights), list(weights.values()))[0]
