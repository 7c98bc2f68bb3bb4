"""Does the walk matter? Tasks to full coverage, and requests per task, for three ways to pick targets.

python benchmarks/walk.py [DOMAIN ...]

All three get the same budgets, author and checks. The `coverage` check is left out, since it would
throw away the uniform draw's wasted tasks and so hide them.
"""

from __future__ import annotations

import random
import sys
from collections.abc import Mapping
from statistics import mean

import networkx as nx

from clausewalk.generator.authors.rules import RulesAuthor
from clausewalk.generator.candidate import make_candidate
from clausewalk.generator.coordinator import Committed, Coordinator
from clausewalk.generator.graph import build_graph
from clausewalk.generator.manifest import Goal, Settings
from clausewalk.generator.producer import Producer
from clausewalk.generator.walk import Walk
from clausewalk.policies.core.loader import built_in_names, load_pack
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.scene import Difficulty
from clausewalk.task.record import Task

SEEDS = range(20)


class UniformDraw(Walk):
    def targets(
        self,
        rng: random.Random,
        difficulty: Difficulty,
        starts: Mapping[str, float],
        needs: Mapping[str, float],
        *,
        briefly: bool = False,
    ) -> list[str]:
        alike = dict.fromkeys(needs, 1.0)
        return super().targets(rng, difficulty, alike, alike, briefly=briefly)


def to_full_coverage(pack: Pack, walk: Walk, seed: int) -> tuple[float, ...]:
    settings = Settings(domain=pack.name, seed=seed)
    author = RulesAuthor(pack, settings)
    goal, clauses = Goal(kind="generate"), list(pack.clause)
    coordinator = Coordinator(settings, goal, walk, clauses, author.unreachable, Producer.limits)
    tasks: list[Task] = []
    targets = 0
    while coordinator.needed() and (brief := coordinator.brief()):
        record = make_candidate(brief, pack, author)
        coordinator.commit(Committed.of(record))
        targets += len(brief.targets)
        tasks += [record] if isinstance(record, Task) else []
    requests = sum(len(task.case.ladders) for task in tasks if task.case)
    violations = sum(len(task.violations) for task in tasks)
    confirmed = sum(target in task.violations for task in tasks for target in task.targets)
    return len(tasks), requests / len(tasks), violations / requests, confirmed / targets


def main() -> None:
    print("domain | targets from | tasks | requests per task | violations per request | targets confirmed")
    for name in sys.argv[1:] or built_in_names():
        pack = load_pack(name)
        weighted, flat = build_graph(pack.clauses), build_graph(pack.clauses)
        nx.set_edge_attributes(flat, 1.0, "weight")
        ways = {
            "the walk": Walk(weighted),
            "no edge weights": Walk(flat),
            "a uniform draw": UniformDraw(flat),
        }
        for label, walk in ways.items():
            runs = [to_full_coverage(pack, walk, seed) for seed in SEEDS]
            tasks, requests, density, confirmed = map(mean, zip(*runs, strict=True))
            print(f"| {name} | {label} | {tasks:.1f} | {requests:.2f} | {density:.2f} | {confirmed:.0%} |")


if __name__ == "__main__":
    main()
