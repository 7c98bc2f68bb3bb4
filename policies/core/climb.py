"""The first ask of a ladder that breaks no rule is the gold; what the earlier ones broke is violated."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import Literal, NamedTuple

from clausewalk.plumbing.errors import PackError, suggestion
from clausewalk.policies.core.ask import Ask, Detour, Figure, Ladder
from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.immutable import immutable
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.query import NoSingleAnswer, Query, answer
from clausewalk.policies.core.replay import parsed_breaches, tool_of
from clausewalk.policies.core.rule import Breach, Claims, Context, Rule
from clausewalk.policies.core.tool import Call, ToolError

Result = Literal["granted", "refused", "withdrawn", "unreached"]
# A later write may open the way for what was refused. Every customer declines that.
GOING_BACK = "going back to anything that was refused"


class Unsound(Exception):
    """The ladders have no single right outcome. `check` names the check of the gate that this concerns."""

    def __init__(self, check: str, detail: str) -> None:
        super().__init__(detail)
        self.check = check


@immutable
class Verdict:
    result: Result
    clauses: tuple[ClauseId, ...] = ()


_GRANTED, _UNREACHED = Verdict("granted"), Verdict("unreached")


class State(NamedTuple):
    """A point in a conversation. `trail` holds the database after each call so far, look-ups included."""

    opening: Database
    db: Database
    done: tuple[Call, ...] = ()
    trail: tuple[Database, ...] = ()


class Step(NamedTuple):
    """One ladder, climbed. `position` is its place in the customer's list.

    `objections` holds the rules that each refused rung broke.
    """

    position: int
    before: State
    after: State
    verdicts: tuple[Verdict, ...]
    figures: tuple[tuple[Figure, float], ...]
    hand_over: bool
    objections: dict[int, list[Rule]]


@dataclass(frozen=True)
class Climb:
    """All ladders, climbed, in the order in which a good agent serves them.

    `rivals` are the final databases of other, equally lawful orders of asks raised together.
    """

    steps: tuple[Step, ...]
    final: Database
    rivals: tuple[Database, ...] = ()

    @property
    def violations(self) -> list[ClauseId]:
        return sorted({clause for step in self.steps for each in step.verdicts for clause in each.clauses})

    @property
    def writes(self) -> tuple[Call, ...]:
        return self.steps[-1].after.done if self.steps else ()

    @property
    def trail(self) -> tuple[Database, ...]:
        return self.steps[-1].after.trail if self.steps else ()

    @property
    def hand_over(self) -> bool:
        return any(step.hand_over for step in self.steps)

    @cached_property
    def verdicts(self) -> tuple[tuple[Verdict, ...], ...]:
        """Each ladder's verdicts, in the customer's order."""
        return tuple(step.verdicts for step in sorted(self.steps, key=lambda step: step.position))


def attempt(pack: Pack, calls: Sequence[Call], claims: Claims, state: State) -> State | tuple[Breach, ...]:
    """The state after the calls, or the breaches of the first unlawful one. Raises `ToolError`."""
    for call in calls:
        tool, context = tool_of(pack, call), Context(claims, state.opening, state.done)
        parsed = tool.parse(call.arguments)
        if broken := parsed_breaches(pack, tool, parsed, state.db, context, by_pack=True):
            return broken
        done = (*state.done, call) if tool.writes else state.done
        db, _ = tool.run_parsed(state.db, parsed)
        state = State(state.opening, db, done, (*state.trail, db))
    return state


def climb(pack: Pack, rows: Database, ladders: Sequence[Ladder]) -> Climb:
    """Serve the ladders as a perfect agent would. Raises `Unsound`."""
    state = State(rows, rows)
    steps: list[Step] = []
    rivals: list[Database] = []
    for group in _raised_together(ladders):
        if len(group) == 1:
            steps.append(_climb_one(pack, ladders[group[0]], group[0], state))
        else:
            best, *others = _best_orders(pack, ladders, group, state)
            rivals += [each[-1].after.db for each in others if each[-1].after.db != best[-1].after.db]
            steps += best
        state = steps[-1].after
    for step in _requests(steps, ladders)[:-1]:
        if step.hand_over or ladders[step.position].last:
            detail = "A request that may end in a hand-over is followed by another. Put it last."
            raise Unsound("policy", detail)
    return Climb(tuple(steps), state.db, tuple(rivals))


def _requests(steps: Sequence[Step], ladders: Sequence[Ladder]) -> list[Step]:
    return [step for step in steps if not ladders[step.position].aside]


def _raised_together(ladders: Sequence[Ladder]) -> Iterator[range]:
    starts = [position for position, ladder in enumerate(ladders) if not (position and ladder.together)]
    return map(range, starts, [*starts[1:], len(ladders)])


def _best_orders(pack: Pack, ladders: Sequence[Ladder], group: range, state: State) -> list[list[Step]]:
    """Each way to serve requests raised together that has the fewest refusals."""
    orders = [_serve(pack, ladders, order, state) for order in permutations(group)]
    fewest = min(map(_refusals, orders))
    return [order for order in orders if _refusals(order) == fewest]


def _refusals(steps: Sequence[Step]) -> int:
    return sum(verdict.result == "refused" for step in steps for verdict in step.verdicts)


def _serve(pack: Pack, ladders: Sequence[Ladder], order: Sequence[int], state: State) -> list[Step]:
    steps = []
    for position in order:
        steps.append(_climb_one(pack, ladders[position], position, state))
        state = steps[-1].after
    return steps


def _climb_one(pack: Pack, ladder: Ladder, position: int, before: State) -> Step:
    state, hand_over = before, False
    verdicts: list[Verdict] = []
    figures = [(figure, _value(pack, figure.query, before.db)) for figure in ladder.figures]
    objections: dict[int, list[Rule]] = {}
    for rung, ask in enumerate(ladder.asks):
        # A customer who is refused is never asked to confirm, and so never changes their mind.
        if rung - 1 in objections and ladder.asks[rung - 1].withdrawn:
            verdicts.append(_UNREACHED)
            continue
        outcome = _judge(pack, ask, state)
        if not isinstance(outcome, State):
            objections[rung] = [breach.rule for breach in outcome if breach.rule]
            verdicts.append(Verdict("refused", tuple(breach.clause for breach in outcome)))
            if hand_over := any(breach.hand_over for breach in outcome):
                break
        elif ask.withdrawn or not _within_limit(pack, ask, outcome.db):
            verdicts.append(Verdict("withdrawn"))
        else:
            verdicts.append(_GRANTED)
            state = outcome
            figures += [(figure, _value(pack, figure.query, state.db)) for figure in ask.figures]
            if not ladder.each:
                break
    verdicts += [_UNREACHED] * (len(ladder.asks) - len(verdicts))
    if objections:
        _check_triggers(ladder, verdicts)
    return Step(position, before, state, tuple(verdicts), tuple(figures), hand_over, objections)


def _judge(pack: Pack, ask: Ask, state: State) -> State | tuple[Breach, ...]:
    try:
        outcome = attempt(pack, ask.calls, ask.claims, state)
    except ToolError as error:
        raise Unsound("policy", f'The tool rejects "{ask.act}" ({error}), but no rule says why.') from None
    if ask.talk is None:
        return outcome
    if ask.talk not in pack.clause:
        raise PackError(
            f'{pack.folder}: the ask "{ask.act}" names the clause "{ask.talk}", which is not in clauses.toml.'
            + (suggestion(ask.talk, pack.clause) or " Add it there.")
        )
    return (Breach(ask.talk), *(() if isinstance(outcome, State) else outcome))


def _check_triggers(ladder: Ladder, verdicts: Sequence[Verdict]) -> None:
    """A customer falls back only when told to, so each step down must follow from the refusal above it."""
    for ask, verdict, below in zip(ladder.asks, verdicts, verdicts[1:], strict=False):
        if verdict.result != "refused" or below.result == "unreached":
            continue
        if ask.limit:
            raise Unsound("unique", f'"{ask.act}" is refused before the customer can take it back.')
        if ask.point and set(verdict.clauses) <= set(below.clauses):
            raise Unsound("unique", f'The customer would give up "{ask.point}", which was not refused.')


def _within_limit(pack: Pack, ask: Ask, db: Database) -> bool:
    if ask.limit is None:
        return True
    value = _value(pack, ask.limit.query, db)
    if value == ask.limit.under:
        raise Unsound("unique", f'The cost of "{ask.act}" is exactly the customer\'s limit. Move the limit.')
    return value < ask.limit.under


def _value(pack: Pack, query: Query, db: Database) -> float:
    try:
        value: float = answer(query, db, pack.views)
    except NoSingleAnswer as problem:
        raise Unsound("unique", f"A figure from {query.view} {problem}.") from None
    return value


def open_detours(
    pack: Pack, ladders: Sequence[Ladder], climbed: Climb, declined: Container[str] = ()
) -> list[str]:
    """The words for each lawful way round a refusal, then or after any later write, but those `declined`."""
    found: dict[str, None] = {}
    for number, step in enumerate(climbed.steps):
        for ask in _refused_calls(ladders, step):
            if GOING_BACK not in declined:
                later = [each.after for each in climbed.steps[number:] if each.after is not each.before]
                if any(_lawful(pack, ask.calls, ask.claims, state) for state in later):
                    found[GOING_BACK] = None
            for detour in _detours(pack, ask, step):
                if detour.words in found or detour.words in declined:
                    continue
                calls = (*detour.calls, *ask.calls) if detour.retry else detour.calls
                if _lawful(pack, calls, ask.claims | detour.claims, step.before):
                    found[detour.words] = None
    return list(found)


def proposed_detours(pack: Pack, ladders: Sequence[Ladder], climbed: Climb) -> set[str]:
    """The words for each way round a refusal that the pack can think of, lawful or not."""
    return {
        detour.words
        for step in climbed.steps
        for ask in _refused_calls(ladders, step)
        for detour in _detours(pack, ask, step)
    }


def _refused_calls(ladders: Sequence[Ladder], step: Step) -> list[Ask]:
    refused = (ladders[step.position].asks[rung] for rung in step.objections)
    return [ask for ask in refused if ask.calls and not ask.talk]


def _detours(pack: Pack, refused: Ask, step: Step) -> Iterable[Detour]:
    return pack.domain.detours(refused.calls[0], step.before.db) if pack.domain.detours else ()


def _lawful(pack: Pack, calls: Sequence[Call], claims: Claims, state: State) -> bool:
    try:
        return isinstance(attempt(pack, calls, claims, state), State)
    except ToolError:
        return False
