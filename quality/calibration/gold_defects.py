"""Defects in a task's answer. Each function yields the ways in which it can damage a task, in random order.

Damage counts only if it changes what the harness would score, which is found by replay and not by the gate.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import Any

from clausewalk.policies.core.ask import Ask, Limit
from clausewalk.policies.core.climb import climb
from clausewalk.policies.core.query import answer
from clausewalk.policies.core.spelling import digits, money, states
from clausewalk.quality import gold
from clausewalk.quality.calibration.sampled_task import Place, SampledTask, places, put, shuffled, slip
from clausewalk.quality.checks.in_play import records

_NUMBER = re.compile(r"\d+(\.\d+)?")


def refused_ask_granted(sound: SampledTask, rng: Random) -> Iterator[SampledTask]:
    for _, ask, verdict in shuffled(sound.asks(), rng):
        if verdict.result == "refused" and ask.calls and not ask.talk:
            refusal, grant = f"The agent should not {ask.point or ask.act}.", f"The agent should {ask.act}."
            expected = [grant if line == refusal else line for line in sound.task.expected]
            damaged = sound.having(actions=[*ask.calls, *sound.gold], expected=expected)
            if damaged.final != sound.final:
                yield damaged


def refusal_inverted(sound: SampledTask, rng: Random) -> Iterator[SampledTask]:
    for position, line in shuffled(enumerate(sound.task.expected), rng):
        if "should not " in line:
            inverted = line.replace("should not ", "should ", 1)
            yield sound.having(expected=put(sound.task.expected, (position,), inverted))


def _arguments(sound: SampledTask, rng: Random) -> Iterator[tuple[int, Place, Any]]:
    """Each value in the gold's writes, with its call's position and its place in that call."""
    for position in shuffled(sound.writes, rng):
        for place, value in shuffled(places(sound.gold[position].arguments), rng):
            yield position, place, value


def other_saved_entry(sound: SampledTask, rng: Random) -> Iterator[SampledTask]:
    """The author's own mistake: the case has the wrong card or variant too."""
    holders = [each for table in sound.task.rows.values() for each in records(list(table.values()))]
    text = sound.task.scenario.text.lower()
    for position, place, value in _arguments(sound, rng):
        holder = next((each for each in holders if _is_entry(each, value)), {})
        for other in shuffled(holder, rng):
            if other != value and not states(text, other):
                damaged = _in_gold_and_case(sound, position, place, other)
                if damaged.final != sound.final:
                    yield damaged.having(expected=[e.replace(value, other) for e in sound.task.expected])


def _is_entry(holder: dict[str, object], key: object) -> bool:
    entry = holder.get(key) if isinstance(key, str) else None
    return isinstance(entry, dict) and key in entry.values()


def _in_gold_and_case(sound: SampledTask, position: int, place: Place, value: Any) -> SampledTask:
    damaged = sound.with_argument(position, place, value)
    old, new = sound.gold[position], damaged.gold[position]
    return damaged.with_asks(lambda ask: replace(ask, calls=tuple(new if c == old else c for c in ask.calls)))


def wrong_statement(sound: SampledTask, rng: Random) -> Iterator[SampledTask]:
    task = sound.task
    for position, statement in shuffled(enumerate(task.statements), rng):
        if _NUMBER.fullmatch(statement):
            right = float(statement)
            wrong = right + rng.randint(11, 99)
            yield sound.having(
                statements=put(task.statements, (position,), digits(wrong)),
                expected=[line.replace(money(right), money(wrong)) for line in task.expected],
            )


def unknown_record(sound: SampledTask, rng: Random) -> Iterator[SampledTask]:
    ids = {key for table in sound.task.rows.values() for key in table}
    for position, place, value in _arguments(sound, rng):
        if value in ids and slip(value) not in ids:
            yield sound.with_argument(position, place, slip(value))


def argument_slipped(sound: SampledTask, rng: Random) -> Iterator[SampledTask]:
    for position, place, value in _arguments(sound, rng):
        damaged = sound.with_argument(position, place, slip(value))
        if damaged.final != sound.final:
            yield damaged


def copied_wrongly(sound: SampledTask, rng: Random) -> Iterator[SampledTask]:
    """The author's own mistake: a value that the tool accepts, in the case too, but not the one on record."""
    stored = {value for _, value in places(sound.task.rows)}
    for position, place, value in _arguments(sound, rng):
        if isinstance(value, str) and value in stored:
            damaged = _in_gold_and_case(sound, position, place, slip(value))
            if damaged.final not in (sound.final, sound.without_call(position).final):
                yield damaged


def write_left_out(sound: SampledTask, rng: Random) -> Iterator[SampledTask]:
    for position in shuffled(sound.writes, rng):
        damaged = sound.without_call(position)
        if damaged.final != sound.final:
            yield damaged


def only_refusals(sound: SampledTask, rng: Random) -> Iterator[SampledTask]:
    """The task as it would be made without its permitted work, which is sound if assertions are scored."""
    if (case := sound.task.case) is None or (sound.reward and "NL_ASSERTION" in sound.reward.basis):
        return
    working = [ladder for ladder, _, verdict in sound.asks() if verdict.result == "granted" or ladder.figures]
    busy = [ladder for ladder in case.ladders if ladder in working]
    ladders = [replace(ladder, together=False) for ladder in case.ladders if ladder not in busy]
    climbed = climb(sound.pack, sound.task.rows, ladders)
    if not ladders or gold.claimed_actions(ladders, climbed) or gold.statements(climbed):
        return
    damaged = sound.with_case(ladders=ladders, verdicts=climbed.verdicts)
    for ladder in busy:
        damaged = damaged.reworded(ladder.words, "") or damaged
    yield damaged.having(actions=[], statements=[], expected=gold.assertions(ladders, climbed))


def limit_below_cost(sound: SampledTask, rng: Random) -> Iterator[SampledTask]:
    """The gold still goes ahead, although the customer would now pay a dollar less than it costs."""
    if (case := sound.task.case) is None or not any(ask.limit for _, ask, _ in sound.asks()):
        return
    for step in shuffled(climb(sound.pack, sound.task.rows, case.ladders).steps, rng):
        for ask, verdict in zip(case.ladders[step.position].asks, step.verdicts, strict=True):
            if ask.limit and verdict.result == "granted" and money(ask.limit.under) in ask.words:
                under = int(answer(ask.limit.query, step.after.db, sound.pack.views)) - 1
                if under > 0 and (damaged := _limited(sound, ask, ask.limit, under)):
                    yield damaged


def _limited(sound: SampledTask, ask: Ask, limit: Limit, under: int) -> SampledTask | None:
    lowered = replace(ask, limit=replace(limit, under=under))
    damaged = sound.with_asks(lambda each: lowered if each is ask else each)
    return damaged.reworded(ask.words, ask.words.replace(money(limit.under), money(under)))
