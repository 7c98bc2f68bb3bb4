"""The plan of a task: draws that meet the targets, and work that keeps every wording's sides even."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from clausewalk.generator.authors.sides import Option
from clausewalk.generator.balance import Balance, key_of, leaning
from clausewalk.generator.coordinator import Brief
from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.scene import Choices, Difficulty, Draw
from clausewalk.quality.checks.policy import MAX_REQUESTS

# Draws are added until the task has so many writes and so many first asks on the records, or no room.
WRITES: dict[Difficulty, tuple[int, ...]] = {"easy": (1,), "medium": (1,), "hard": (3, 4, 4)}
DECISIONS: dict[Difficulty, int] = {"easy": 1, "medium": 1, "hard": 2}
DECISIONS_WHEN_CROWDED = 2
# How many plans are compared, and how many draws of each kind for a place in one.
PLANS: dict[Difficulty, int] = {"easy": 1, "medium": 1, "hard": 3}
SAMPLE = 4
# A wording may lean this far to one side unremarked. A debt beyond the limit weighs no more than the limit.
SLACK, MOST_DEBT = 1, 6
# What a plan gains or loses, against 1 for each step by which it evens out a lean of one.
PER_WRITE, PER_DECISION, FOR_TWIN = 7.0, 2.0, 5.0
PER_UNTARGETED, PER_SPARE_WRITE, PER_REPEAT = 1.5, 5.0, 2.5
# A request that the task itself does not need must gain more than this.
WORTH_A_REQUEST = 4.0


@dataclass(slots=True)
class Plan:
    """The options so far, with what they come to together. `writes` and `decisions` are those wanted."""

    brief: Brief
    writes: int
    decisions: int
    options: list[Option] = field(default_factory=list)
    tools: tuple[str, ...] = ()
    decided: int = 0
    has_twin: bool = False
    room: int = MAX_REQUESTS
    traits: Choices = field(default_factory=dict)
    motives: frozenset[str] | None = None
    lean: dict[str, int] = field(default_factory=dict)
    evened: float = 0.0

    def add(self, option: Option) -> None:
        self.has_twin = self.has_twin or self._gets_twin(option)
        self.options.append(option)
        self.tools += option.tools
        self.decided += option.first_decisions
        self.room -= option.requests
        self.traits |= option.traits
        self.evened += self.evening(option)
        if (motives := option.wording.motives) is not None:
            self.motives = motives if self.motives is None else self.motives & motives
        for key, lean in self._leaning(option).items():
            self.lean[key] = self.lean.get(key, 0) + lean

    def fits(self, option: Option) -> bool:
        # A plan that writes nothing yet keeps a place for work that does.
        if option.requests + (0 if option.tools or self.tools else 1) > self.room:
            return False
        wording, same_request = option.wording, 0
        if self.motives and wording.motives is not None and self.motives.isdisjoint(wording.motives):
            return False
        for other in self.options:
            same_request += other.draw.request == option.draw.request
            if other is option or (other.wording.last and wording.last) or (other.conduct and option.conduct):
                return False
            if not wording.taken.isdisjoint(other.wording.taken):
                return False
        if any(self.traits.get(name, value) != value for name, value in option.traits.items()):
            return False
        # One kind of request may come twice to meet a target, but never as mere work.
        return same_request < (1 if option.violations.isdisjoint(self.brief.targets) else 2)

    def evening(self, option: Option) -> float:
        """How far the option evens out the run. Negative if it adds to a lean."""
        total = 0.0
        for key, lean in self._leaning(option).items():
            debt = self.brief.balance.get(key, 0) + self.lean.get(key, 0) + lean / 2
            total -= lean * max(-MOST_DEBT, min(MOST_DEBT, debt))
        return total

    def gain(self, option: Option) -> float:
        missing = max(0, self.writes - len(self.tools))
        gain = self.evening(option) + PER_WRITE * min(len(option.tools), missing)
        gain += PER_DECISION * min(option.first_decisions, max(0, self.decisions - self.decided))
        gain -= PER_UNTARGETED * len(option.violations.difference(self.brief.targets))
        if not self.has_twin and self._gets_twin(option):
            gain += FOR_TWIN
        if self.brief.difficulty == "easy":
            gain -= PER_SPARE_WRITE * max(0, len(option.tools) - missing) + option.devices
        elif self.brief.difficulty == "hard" and missing:
            gain -= PER_WRITE * option.requests / 2  # it takes room that writes need
        return gain

    def _gets_twin(self, option: Option) -> bool:
        """Whether, with this option, one can be turned so that the task still has work."""
        if option.turns and (option.turn_writes or self.tools):
            return True
        return bool(option.tools) and any(each.turns for each in self.options)

    def repeats(self, *more: str) -> int:
        """How many earlier tasks have this set of tools."""
        return self.brief.tool_sets.get(frozenset((*self.tools, *more)), 0)

    def _leaning(self, option: Option) -> Balance:
        return leaning(option.wording.name, self.brief.difficulty, option.decisions)


class Planner:
    def __init__(self, options: Sequence[Option]) -> None:
        alike: dict[frozenset[ClauseId], list[Option]] = defaultdict(list)
        # Work is grouped by tools and sides by request, so that one with many facts is drawn no more often.
        permitted: dict[tuple[str, ...], list[Option]] = defaultdict(list)
        decided: dict[str, list[Option]] = defaultdict(list)
        self._sides: dict[str, list[Option]] = defaultdict(list)
        for option in options:
            alike[option.violations].append(option)
            if option.tools and not option.violations:
                permitted[option.tools].append(option)
            if option.decisions:
                decided[option.draw.request].append(option)
            for ladder in sorted({side.ladder for side in option.decisions if side.first}):
                self._sides[key_of(option.wording.name, ladder)].append(option)
        self._permitted, self._decided = list(permitted.values()), list(decided.values())
        self._violating: dict[ClauseId, list[list[Option]]] = defaultdict(list)
        for violations, group in alike.items():
            for clause in violations:
                self._violating[clause].append(group)

    def reaches(self, clause: ClauseId) -> bool:
        return clause in self._violating

    def plan(self, brief: Brief, rng: random.Random) -> list[Draw]:
        """The draws in the order in which the customer raises them."""
        owed = [sides for key, sides in self._sides.items() if abs(brief.balance.get(key, 0)) > SLACK]
        plans = [self._one(brief, owed, rng) for _ in range(PLANS[brief.difficulty])]
        chosen = max(plans, key=_merit).options
        rng.shuffle(chosen)
        return [option.draw for option in sorted(chosen, key=lambda each: (each.aside, each.wording.last))]

    def _one(self, brief: Brief, owed: Sequence[list[Option]], rng: random.Random) -> Plan:
        decisions = max(DECISIONS[brief.difficulty], DECISIONS_WHEN_CROWDED if brief.crowded else 0)
        plan = Plan(brief, rng.choice(WRITES[brief.difficulty]), decisions)
        unmet = set(brief.targets)
        for target in brief.targets:
            if target not in unmet or not (option := self._violator(target, unmet, plan, rng)):
                continue
            # Coverage comes before balance. A target that is not needed gives way to it.
            if not plan.options or target in brief.needed or plan.evening(option) > -MOST_DEBT:
                plan.add(option)
                unmet -= option.violations
        while plan.room and (option := self._more(plan, owed, rng)):
            plan.add(option)
        return plan

    def _violator(
        self, target: ClauseId, unmet: set[ClauseId], plan: Plan, rng: random.Random
    ) -> Option | None:
        """A draw that meets this target and as many others as one can, with the fewest untargeted."""

        def merit(group: list[Option]) -> float:
            met = len(group[0].violations & unmet)
            return met - 0.5 * (len(group[0].violations) - met) + 0.55 * rng.random()

        for group in sorted(self._violating.get(target, ()), key=merit, reverse=True):
            if fitting := list(islice(filter(plan.fits, rng.sample(group, len(group))), SAMPLE)):
                return _best(fitting, plan, rng)
        return None

    def _more(self, plan: Plan, owed: Sequence[list[Option]], rng: random.Random) -> Option | None:
        """Work that the plan still lacks, or else a decision that it lacks or that the run is owed."""
        lacks_work = len(plan.tools) < plan.writes
        lacks_decision = plan.decided < plan.decisions or not plan.has_twin
        if not (lacks_work or lacks_decision or (owed and plan.brief.difficulty != "easy")):
            return None
        for _ in range(3 if lacks_work else 1):
            drawn = _draw(owed, plan, rng)
            drawn += _draw(self._decided, plan, rng) if lacks_work or lacks_decision else ()
            drawn += _draw(self._permitted, plan, rng) if lacks_work else ()
            useful = [
                each for each in dict.fromkeys(drawn) if (each.tools or not lacks_work) and plan.fits(each)
            ]
            if useful:
                best = _best(useful, plan, rng)
                enough = 0 if lacks_decision else WORTH_A_REQUEST
                return best if lacks_work or plan.gain(best) > enough else None
        return None


def _draw(groups: Sequence[list[Option]], plan: Plan, rng: random.Random) -> list[Option]:
    """An option of each of a few groups. Where the brief weighs the tools, so does this."""
    if not groups:
        return []
    if not (weights := plan.brief.tools):
        return [rng.choice(group) for group in rng.choices(groups, k=SAMPLE)]
    options = [rng.choice(group) for group in groups]
    shares = [min((weights.get(name, 1.0) for name in each.tools), default=0.0) for each in options]
    drawn = rng.choices(options, shares, k=SAMPLE) if any(shares) else []
    # Only those with the first one's tools, or choosing the best of them would undo the weights.
    return [option for option in drawn if option.tools == drawn[0].tools]


def _best(options: Sequence[Option], plan: Plan, rng: random.Random) -> Option:
    """Chance breaks near ties. A hard task also goes for the set of tools that has been used least."""
    if len(options) == 1:
        return options[0]
    if plan.brief.difficulty != "hard" or plan.brief.tools:
        return max(options, key=lambda option: plan.gain(option) + rng.random())
    repeats = [plan.repeats(*option.tools) for option in options]
    merits = [
        plan.gain(option) - PER_REPEAT * min(times - min(repeats), 3) + rng.random()
        for option, times in zip(options, repeats, strict=True)
    ]
    return options[merits.index(max(merits))]


def _merit(plan: Plan) -> tuple[int, int, float]:
    brief = plan.brief
    missed = set(brief.needed).intersection(brief.targets).difference(*(o.violations for o in plan.options))
    writes = min(len(plan.tools), min(WRITES[brief.difficulty]))
    return -len(missed), writes, plan.evened + FOR_TWIN * plan.has_twin - PER_REPEAT * min(plan.repeats(), 8)
