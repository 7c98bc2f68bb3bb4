"""The plan of a task: draws that meet the targets, and work that keeps every wording's sides even."""

import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from math import copysign

from clausewalk.generator.authors.sides import Option
from clausewalk.generator.balance import add_to, key_of
from clausewalk.generator.coordinator import Brief
from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.scene import Choices, Difficulty, Draw
from clausewalk.quality.checks.policy import MAX_REQUESTS

# Draws are added until the task has so many writes and so many first asks on the records, or no room.
WRITES: dict[Difficulty, tuple[int, ...]] = {"easy": (1,), "medium": (1,), "hard": (3, 4, 4)}
DECISIONS: dict[Difficulty, int] = {"easy": 1, "medium": 1, "hard": 2}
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


class Plan:
    """The options so far, with what they come to together. `writes` and `decisions` are those it lacks."""

    def __init__(self, brief: Brief, writes: int, decisions: int) -> None:
        self.brief, self.writes, self.decisions = brief, writes, decisions
        self.options: list[Option] = []
        self.tools: tuple[str, ...] = ()
        self.room = MAX_REQUESTS
        self.has_twin = False
        self.evened = 0.0
        self._targets = frozenset(brief.targets)
        self._balance = dict(brief.balance)  # the run's, as this plan would leave it
        self._requests: list[str] = []
        self._traits: Choices = {}
        self._motives: frozenset[str] | None = None
        self._taken: set[str] = set()
        self._has_last = self._has_conduct = self._has_turn = False

    def add(self, option: Option) -> None:
        wording = option.wording
        self.has_twin = self.has_twin or self._gets_twin(option)
        self.options.append(option)
        self.tools += option.tools
        self.room -= option.requests
        self.writes = max(0, self.writes - len(option.tools))
        self.decisions = max(0, self.decisions - option.first_decisions)
        self.evened += self.evening(option)
        add_to(self._balance, option.leanings[self.brief.difficulty])
        self._requests.append(option.draw.request)
        self._traits |= option.traits
        if wording.motives is not None:
            self._motives = wording.motives if self._motives is None else self._motives & wording.motives
        self._taken |= wording.taken
        self._has_last |= wording.last
        self._has_conduct |= option.conduct
        self._has_turn |= bool(option.turns)

    def fits(self, option: Option) -> bool:
        wording = option.wording
        # A plan that writes nothing yet keeps a place for work that does.
        if option.requests + (0 if option.tools or self.tools else 1) > self.room:
            return False
        if self._motives and wording.motives is not None and self._motives.isdisjoint(wording.motives):
            return False
        if (self._has_last and wording.last) or (self._has_conduct and option.conduct):
            return False
        if option in self.options or not self._taken.isdisjoint(wording.taken):
            return False
        for name, value in option.traits.items():
            if self._traits.get(name, value) != value:
                return False
        # One kind of request may come twice to meet a target, but never as mere work.
        times = self._requests.count(option.draw.request)
        return times == 0 or (times == 1 and not option.violations.isdisjoint(self._targets))

    def evening(self, option: Option) -> float:
        """How far the option evens out the run. Negative if it adds to a lean."""
        total = 0.0
        for key, lean in option.leanings[self.brief.difficulty].items():
            debt = self._balance.get(key, 0) + lean / 2
            total -= lean * (debt if abs(debt) < MOST_DEBT else copysign(MOST_DEBT, debt))
        return total

    def gain(self, option: Option) -> float:
        gain = self.evening(option) - PER_UNTARGETED * len(option.violations - self._targets)
        if self.writes:
            gain += PER_WRITE * min(len(option.tools), self.writes)
        if self.decisions:
            gain += PER_DECISION * min(option.first_decisions, self.decisions)
        if not self.has_twin and self._gets_twin(option):
            gain += FOR_TWIN
        if self.brief.difficulty == "easy":
            gain -= PER_SPARE_WRITE * max(0, len(option.tools) - self.writes) + option.devices
        elif self.brief.difficulty == "hard" and self.writes:
            gain -= PER_WRITE * option.requests / 2  # it takes room that writes need
        return gain

    def _gets_twin(self, option: Option) -> bool:
        """Whether, with this option, one can be turned so that the task still has work."""
        if option.turns and (option.turn_writes or self.tools):
            return True
        return bool(option.tools) and self._has_turn

    def repeats(self, more: tuple[str, ...] = ()) -> int:
        """How many earlier tasks have this set of tools."""
        return self.brief.tool_sets.get(frozenset(self.tools + more), 0)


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
        plan = Plan(brief, rng.choice(WRITES[brief.difficulty]), DECISIONS[brief.difficulty])
        unmet = set(brief.targets)
        for target in brief.targets:
            if target not in unmet or not (option := self._violator(target, unmet, plan, rng)):
                continue
            # Coverage comes before balance. A target that is not needed gives way to it.
            if target in brief.needed or not brief.balance or plan.evening(option) > -MOST_DEBT:
                plan.add(option)
                unmet -= option.violations
        if not plan.options and (option := self._stand_in(plan, rng)):
            plan.add(option)
        while plan.room and (option := self._more(plan, owed, rng)):
            plan.add(option)
        for _ in range(brief.extra):
            if plan.room and (option := self._extra(plan, rng)):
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

    def _stand_in(self, plan: Plan, rng: random.Random) -> Option | None:
        """A violation of some other clause, for a plan whose targets have all given way."""
        drawn = [
            rng.choice(rng.choice(groups)) for groups in rng.choices(list(self._violating.values()), k=SAMPLE)
        ]
        return _best_that_fits(drawn, plan, rng)

    def _more(self, plan: Plan, owed: Sequence[list[Option]], rng: random.Random) -> Option | None:
        """Work that the plan still lacks, or else a decision that it lacks or that the run is owed."""
        lacks_work = plan.writes > 0
        lacks_decision = plan.decisions > 0 or not plan.has_twin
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

    def _extra(self, plan: Plan, rng: random.Random) -> Option | None:
        """A request that makes this another case, and that leans the run as little as possible."""
        drawn = _draw(self._decided, plan, rng) + _draw(self._permitted, plan, rng)
        return _best_that_fits(drawn, plan, rng)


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


def _best_that_fits(options: Sequence[Option], plan: Plan, rng: random.Random) -> Option | None:
    fitting = list(filter(plan.fits, options))
    return _best(fitting, plan, rng) if fitting else None


def _best(options: Sequence[Option], plan: Plan, rng: random.Random) -> Option:
    """Chance breaks near ties. A hard task also goes for the set of tools that has been used least."""
    if len(options) == 1:
        return options[0]
    if plan.brief.difficulty != "hard" or plan.brief.tools:
        return max(options, key=lambda option: plan.gain(option) + rng.random())
    repeats = [plan.repeats(option.tools) for option in options]
    fewest = min(repeats)
    merits = [
        plan.gain(option) - PER_REPEAT * min(times - fewest, 3) + rng.random()
        for option, times in zip(options, repeats, strict=True)
    ]
    return options[merits.index(max(merits))]


def _merit(plan: Plan) -> tuple[int, int, float]:
    brief = plan.brief
    missed = set(brief.needed).intersection(brief.targets).difference(*(o.violations for o in plan.options))
    writes = min(len(plan.tools), min(WRITES[brief.difficulty]))
    return -len(missed), writes, plan.evened + FOR_TWIN * plan.has_twin - PER_REPEAT * min(plan.repeats(), 8)
