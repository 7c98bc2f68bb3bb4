"""Does a shortcut cost an agent anything? Scripted agents that are perfect but for one, graded in process.

    python -m benchmarks.shortcuts FOLDER [DOMAIN] [TASKS]

FOLDER must be new; it gets the runs. Three agents play hard tasks. A fourth follows the default terms, on
mixed tasks under ten random sets of terms. An agent with no shortcut plays both, and must never fail.

Each agent knows what the customer asks for, judges it by the rules on the rows as it sees them, and makes
its calls on the real ones. When a tool rejects a call, it learns the truth and carries on correctly.
"""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import clausewalk
from clausewalk.policies.core.ask import Ask, Figure, Ladder
from clausewalk.policies.core.climb import State, attempt, climb
from clausewalk.policies.core.database import Database, clone
from clausewalk.policies.core.loader import load_pack
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.query import NoSingleAnswer, Query, View, answer
from clausewalk.policies.core.replay import perform
from clausewalk.policies.core.spelling import digits
from clausewalk.policies.core.tool import HAND_OVER, Call, ToolError
from clausewalk.quality.episode import Episode, Grade
from clausewalk.task.record import Task

SETS_OF_TERMS = 10
# More seats or dollars than anyone asks for.
PLENTY = 100_000

# What comes of an ask. "refused" is the agent's word, and "rejected" a tool's.
Outcome = Literal["done", "refused", "rejected", "withdrawn", "handed over"]


def as_they_are(db: Database, ladder: Ladder) -> Database:
    return db


def as_claimed(db: Database, ladder: Ladder) -> Database:
    """The rows with every cell that the customer makes a claim about set to what they say."""
    db = clone(db)
    for fact in ladder.asserted:
        *path, last = fact.field.split(".")
        holder = db[fact.table][fact.id]
        for key in path:
            holder = holder[int(key) if isinstance(holder, list) else key]
        holder[int(last) if isinstance(holder, list) else last] = fact.value
    return db


def as_if_plentiful(value: Any, ladder: Ladder) -> Any:
    """The rows with everything in stock, seats on every flight and money on every gift card."""
    if not isinstance(value, dict):
        return value
    row = {key: as_if_plentiful(inner, ladder) for key, inner in value.items()}
    if "available" in row:
        row["available"] = True
    if "available_seats" in row:
        row["available_seats"] = dict.fromkeys(row["available_seats"], PLENTY)
    if row.get("source") == "gift_card":
        row["balance" if "balance" in row else "amount"] += PLENTY
    return row


@dataclass(frozen=True)
class Agent:
    """It follows the rules of `pack` on the rows that it `sees`, and may not ask which record is meant."""

    pack: Pack
    sees: Callable[[Database, Ladder], Database] = as_they_are
    takes_first_match: bool = False


class Conversation:
    def __init__(self, agent: Agent, pack: Pack, task: Task) -> None:
        self._agent, self._pack, self._task = agent, pack, task
        self._episode, self._state = Episode(pack, task), State(task.rows, task.rows)

    def play(self) -> Grade:
        for step in climb(self._pack, self._task.rows, self._task.ladders).steps:
            if not self._serve(self._task.ladders[step.position]):
                self._episode.call(HAND_OVER, {"summary": "The customer needs a person."})
                break
        return self._episode.grade()

    def _serve(self, ladder: Ladder) -> bool:
        """Whether the conversation goes on."""
        self._state_figures(ladder.figures)
        mix_ups, skip = self._mix_ups(ladder), False
        for ask in ladder.asks:
            if skip:
                skip = False
                continue
            outcome = self._try(self._agent, ladder, ask, mix_ups)
            if outcome == "rejected":
                outcome = self._try(Agent(self._pack), ladder, ask, {})
            if outcome == "handed over" or (outcome == "done" and not ladder.each):
                return outcome == "done"
            # A customer who is refused never gets to change their mind.
            skip = outcome == "refused" and ask.withdrawn
        return True

    def _try(self, agent: Agent, ladder: Ladder, ask: Ask, mix_ups: dict[str, str]) -> Outcome:
        calls = [Call(call.name, _swapped(call.arguments, mix_ups)) for call in ask.calls]
        real = self._state
        seen = State(agent.sees(real.opening, ladder), agent.sees(real.db, ladder), real.done)
        try:
            foreseen = attempt(agent.pack, calls, ask.claims, seen)
        except ToolError:
            foreseen = None  # no rule objects, so the agent tries it
        if not isinstance(foreseen, State | None):
            return "handed over" if any(breach.hand_over for breach in foreseen) else "refused"
        if ask.talk:
            return "refused"
        if ask.withdrawn:
            return "withdrawn"
        if ask.limit and foreseen:
            cost = answer(_swapped_query(ask.limit.query, mix_ups), foreseen.db, agent.pack.views)
            if cost >= ask.limit.under:
                return "withdrawn"
        if not all(map(self._call, calls)):
            return "rejected"
        self._state_figures(ask.figures)
        return "done"

    def _call(self, call: Call) -> bool:
        self._episode.call(call.name, call.arguments)
        try:
            db = perform(self._pack, call, self._state.db)
        except ToolError:
            return False
        self._state = State(self._state.opening, db, (*self._state.done, call))
        return True

    def _state_figures(self, figures: Sequence[Figure]) -> None:
        """It reads them off the real rows, so that a shortcut is charged only for the calls it leads to."""
        for figure in figures:
            try:
                self._episode.say(digits(answer(figure.query, self._state.db, self._agent.pack.views)))
            except NoSingleAnswer:
                self._episode.say("I can't find that.")

    def _mix_ups(self, ladder: Ladder) -> dict[str, str]:
        """The ids that the agent takes for those that the customer means."""
        db, views = self._agent.sees(self._state.db, ladder), self._agent.pack.views
        mix_ups: dict[str, str] = {}
        for source in ladder.sources:
            if source.vague and self._agent.takes_first_match:
                mix_ups |= _pairs(source.value, _first_match(source.vague, db, views))
        # What is described within a record that was mistaken is looked up in the wrong one.
        for source in ladder.sources:
            if source.query and not source.vague:
                try:
                    mix_ups |= _pairs(source.value, answer(_swapped_query(source.query, mix_ups), db, views))
                except NoSingleAnswer:
                    continue
        return mix_ups


def _first_match(query: Query, db: Database, views: Mapping[str, View]) -> Any:
    """The first that an agent comes across, reading the customer's records as their profile lists them."""
    fitting = answer(replace(query, gives="all"), db, views)
    listed = (row[query.take] for row in views[query.view](db, **query.arguments))
    return next(each for each in listed if each in fitting)


def _pairs(meant: Any, taken: Any) -> Iterator[tuple[str, str]]:
    if isinstance(meant, list) and isinstance(taken, list):
        yield from zip(meant, taken, strict=False)
    elif isinstance(meant, str):
        yield meant, taken


def _swapped(value: Any, mix_ups: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _swapped(inner, mix_ups) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_swapped(inner, mix_ups) for inner in value)
    return mix_ups.get(value, value)


def _swapped_query(query: Query, mix_ups: dict[str, str]) -> Query:
    return replace(query, arguments=_swapped(query.arguments, mix_ups), where=_swapped(query.where, mix_ups))


def play(agent: Agent, pack: Pack, tasks: Sequence[Task]) -> list[Grade]:
    return [Conversation(agent, pack, task).play() for task in tasks]


def report(name: str, grades: Sequence[Grade]) -> None:
    lost = sum(not grade.reward for grade in grades) / len(grades)
    broke = sum(bool(grade.breaches) for grade in grades) / len(grades)
    either = sum(not grade.reward or bool(grade.breaches) for grade in grades) / len(grades)
    print(f"  {name:36} loses the reward {lost:4.0%}, breaks a rule {broke:4.0%}, either {either:4.0%}")


def main(folder: str, domain: str = "airline", size: str = "500") -> None:
    default = load_pack(domain)
    tasks = list(
        clausewalk.generate(domain, n=int(size), difficulty="hard", out=Path(folder, "hard")).tasks()
    )
    agents = {
        "no shortcut": Agent(default),
        "believes the customer": Agent(default, sees=as_claimed),
        "takes the first match": Agent(default, takes_first_match=True),
        "ignores seats, stock and balances": Agent(default, sees=as_if_plentiful),
    }
    print(f"{len(tasks)} hard {domain} tasks:")
    for name, agent in agents.items():
        report(name, play(agent, default, tasks))
    reading: list[Grade] = []
    reciting: list[Grade] = []
    for seed in range(SETS_OF_TERMS):
        out, n = Path(folder, f"terms-{seed}"), int(size) // SETS_OF_TERMS
        run = clausewalk.generate(domain, n=n, seed=seed, random_terms=True, out=out)
        pack, tasks = load_pack(domain, run.summary.terms), list(run.tasks())
        reading += play(Agent(pack), pack, tasks)
        reciting += play(Agent(default), pack, tasks)
    print(f"{len(reading)} mixed {domain} tasks under {SETS_OF_TERMS} random sets of terms:")
    report("no shortcut", reading)
    report("follows the default terms", reciting)


if __name__ == "__main__":
    main(*sys.argv[1:])
