"""The plan of a task: draws that meet the targets in few requests, and permitted work to go with them."""

import random
from collections import defaultdict
from collections.abc import Sequence

from clausewalk.generator.authors.survey import Option
from clausewalk.generator.coordinator import Brief
from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.scene import Difficulty, Draw
from clausewalk.quality.checks.policy import MAX_REQUESTS

# Permitted work is added until the task has this many writes, or no room.
WRITES: dict[Difficulty, tuple[int, ...]] = {"easy": (1,), "medium": (1,), "hard": (3, 4, 4)}
# How many plans are compared, and how many draws for each place in one.
PLANS: dict[Difficulty, int] = {"easy": 1, "medium": 1, "hard": 4}
SAMPLE = 4


class Planner:
    def __init__(self, options: Sequence[Option]) -> None:
        alike: dict[frozenset[ClauseId], list[Option]] = defaultdict(list)
        for option in options:
            alike[option.violations].append(option)
        self._violating: dict[ClauseId, list[list[Option]]] = defaultdict(list)
        for violations, group in alike.items():
            for clause in violations:
                self._violating[clause].append(group)
        # Grouped by tools, so that a request with many facts is not drawn more often than one with few.
        self._permitted: dict[tuple[str, ...], list[Option]] = defaultdict(list)
        for option in alike[frozenset()]:
            if option.tools:
                self._permitted[option.tools].append(option)

    def reaches(self, clause: ClauseId) -> bool:
        return clause in self._violating

    def plan(self, brief: Brief, rng: random.Random) -> list[Draw]:
        """The draws in the order in which the customer raises them."""
        plans = [self._one(brief, rng) for _ in range(PLANS[brief.difficulty])]
        chosen = min(plans, key=lambda plan: _cost(plan, brief))
        rng.shuffle(chosen)
        return [option.draw for option in sorted(chosen, key=lambda option: (option.aside, option.last))]

    def _one(self, brief: Brief, rng: random.Random) -> list[Option]:
        plan: list[Option] = []
        unmet = set(brief.targets)
        for target in brief.targets:
            if target in unmet and (option := self._violator(target, unmet, plan, brief, rng)):
                plan.append(option)
                unmet -= option.violations
        wanted = rng.choice(WRITES[brief.difficulty])
        while _writes(plan) < wanted and (option := self._work(plan, brief, rng)):
            plan.append(option)
        return plan

    def _violator(
        self, target: ClauseId, unmet: set[ClauseId], plan: list[Option], brief: Brief, rng: random.Random
    ) -> Option | None:
        """A draw that meets this target and as many others as one can, with the fewest untargeted."""

        def merit(group: list[Option]) -> float:
            met = len(group[0].violations & unmet)
            return met - 0.4 * (len(group[0].violations) - met) + 0.55 * rng.random()

        for group in sorted(self._violating.get(target, ()), key=merit, reverse=True):
            if fitting := [option for option in group if _fits(option, plan)]:
                sample = rng.choices(fitting, k=SAMPLE)
                if brief.difficulty == "easy":
                    return min(sample, key=lambda each: (abs(_writes([*plan, each]) - 1), each.devices))
                if brief.difficulty == "hard":
                    return max(sample, key=lambda each: len(each.tools) - each.requests)
                return sample[0]
        return None

    def _work(self, plan: list[Option], brief: Brief, rng: random.Random) -> Option | None:
        """Permitted work. Past `easy`, it goes for the set of tools that earlier tasks have used least."""
        kinds = [tools for tools in self._permitted if brief.difficulty == "hard" or len(tools) == 1]
        kinds = kinds or list(self._permitted)
        weights = [min(brief.tools.get(name, 1.0) for name in tools) for tools in kinds]
        if not any(weights):
            return None
        for _ in range(3):
            drawn = [rng.choice(self._permitted[tools]) for tools in rng.choices(kinds, weights, k=SAMPLE)]
            fitting = [option for option in drawn if _fits(option, plan)]
            if fitting and (brief.difficulty != "hard" or brief.tools):
                return fitting[0]
            if fitting:
                return min(fitting, key=lambda option: _used_before([*plan, option], brief))
        return None


def _writes(plan: Sequence[Option]) -> int:
    return sum(len(option.tools) for option in plan)


def _used_before(plan: Sequence[Option], brief: Brief) -> int:
    return brief.tool_sets.get(frozenset(name for option in plan for name in option.tools), 0)


def _cost(plan: Sequence[Option], brief: Brief) -> tuple[int, int, int]:
    missed = set(brief.targets).difference(*(option.violations for option in plan))
    return len(missed), -min(_writes(plan), min(WRITES[brief.difficulty])), _used_before(plan, brief)


def _fits(option: Option, plan: Sequence[Option]) -> bool:
    # A plan that writes nothing yet keeps a place for work that does.
    reserved = 0 if option.tools or _writes(plan) else 1
    room = MAX_REQUESTS - reserved - option.requests
    same_request = 0
    for other in plan:
        room -= other.requests
        same_request += other.draw.request == option.draw.request
        if other is option or (other.last and option.last) or (other.conduct and option.conduct):
            return False
        if option.taken and not option.taken.isdisjoint(other.taken):
            return False
        if option.traits and any(
            other.traits.get(name, value) != value for name, value in option.traits.items()
        ):
            return False
    # One kind of request may come twice to meet a target, but never as mere work.
    return room >= 0 and same_request < (2 if option.violations else 1)
