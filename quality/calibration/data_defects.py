"""Defects in a task's rows, in the tools that write them, and in how the task is graded."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import wraps
from random import Random
from typing import Any

from clausewalk.policies.core.database import Database
from clausewalk.policies.core.query import NoSingleAnswer, answer
from clausewalk.policies.core.spelling import states
from clausewalk.policies.core.tool import Tool
from clausewalk.quality.calibration.sampled_task import SampledTask, places, put, shuffled, slip
from clausewalk.task.reward import exported_reward


def lookalike_record(sound: SampledTask, rng: Random) -> Iterator[SampledTask]:
    """A second record, equal but for its id, where the customer describes one."""
    for source in shuffled(sound.sources, rng):
        if source.query and source.query.gives == "one" and isinstance(source.value, str):
            rows = _with_lookalike(sound.task.rows, source.value, sound.task.rows)
            try:
                answer(source.query, rows, sound.pack.views)
            except NoSingleAnswer:
                yield sound.having(rows=rows)


def _with_lookalike(value: Any, id_: str, db: Database) -> Any:
    other = slip(id_)
    if isinstance(value, list):
        items = [_with_lookalike(each, id_, db) for each in value]
        if id_ in value and any(id_ in table for table in db.values()):
            items.append(other)
        return items
    if not isinstance(value, dict):
        return value
    copy = {key: _with_lookalike(each, id_, db) for key, each in value.items()}
    if isinstance(value.get(id_), dict):
        copy[other] = json.loads(json.dumps(value[id_]).replace(json.dumps(id_), json.dumps(other)))
    return copy


def row_missing(sound: SampledTask, rng: Random) -> Iterator[SampledTask]:
    rows = sound.task.rows
    for table, id_ in shuffled(_written_rows(sound), rng):
        yield sound.having(rows=rows | {table: {key: row for key, row in rows[table].items() if key != id_}})


def field_missing(sound: SampledTask, rng: Random) -> Iterator[SampledTask]:
    rows = sound.task.rows
    for table, id_ in shuffled(_written_rows(sound), rng):
        row, kind = rows[table][id_], sound.pack.domain.tables.get(table)
        for field in shuffled(sorted(getattr(kind, "__required_keys__", ())), rng):
            yield sound.having(rows=put(rows, (table, id_), {key: row[key] for key in row if key != field}))


def _written_rows(sound: SampledTask) -> list[tuple[str, str]]:
    named = {value for at in sound.writes for _, value in places(sound.gold[at].arguments)}
    return [(table, id_) for table, rows in sound.task.rows.items() for id_ in rows if id_ in named]


def record_changed(sound: SampledTask, rng: Random) -> Iterator[SampledTask]:
    """A field that the gold takes from the rows, and not from the customer, now holds another value."""
    rows, text = sound.task.rows, sound.task.scenario.text.lower()
    taken = [leaf for at in sound.writes for leaf in places(sound.gold[at].arguments)]
    for place, value in shuffled(taken, rng):
        if isinstance(place[-1], str) and isinstance(value, str) and not states(text, value):
            changed = rows
            for stored_at, stored in places(rows):
                if (stored_at[-1], stored) == (place[-1], value):
                    changed = put(changed, stored_at, slip(value))
            if changed is not rows:
                yield sound.having(rows=changed)


def tool_miscounts(sound: SampledTask, rng: Random) -> Iterator[SampledTask]:
    """A tool stores one of the numbers that it writes too high by one."""
    pack = sound.pack
    for position in shuffled(sound.writes, rng):
        faulty = _miscounting(pack.tools[sound.gold[position].name], rng.random())
        tools = list((pack.tools | {faulty.name: faulty}).values())
        damaged = replace(sound, pack=replace(pack, domain=replace(pack.domain, tools=tools)))
        if damaged.final != sound.final:
            yield damaged


def _miscounting(tool: Tool, share: float) -> Tool:
    @wraps(tool.function)
    def function(db: Database, **arguments: Any) -> Any:
        before = dict(places({name: table.rows for name, table in db.items()}))
        result = tool.function(db, **arguments)
        after = places({name: table.rows for name, table in db.items()})
        written = [
            (at, value) for at, value in after if type(value) in (int, float) and before.get(at) != value
        ]
        if written:
            (table, id_, *inside), value = written[int(share * len(written))]
            db[str(table)][id_] = put(db[str(table)][id_], tuple(inside), value + 1)
        return result

    return replace(tool, function=function)


def part_unscored(sound: SampledTask, rng: Random) -> Iterator[SampledTask]:
    """A part that the task relies on leaves its `reward_basis`."""
    task = sound.task
    reward = sound.reward or exported_reward(task)
    used = {"DB": bool(sound.writes), "COMMUNICATE": bool(task.statements), "ACTION": task.hands_over}
    for part in shuffled(used, rng):
        if used[part] and part in reward.basis:
            yield replace(sound, reward=replace(reward, basis=reward.basis - {part}))


def repeated(sound: SampledTask, rng: Random) -> Iterator[SampledTask]:
    """The same story again, told by another kind of customer."""
    scenario = sound.task.scenario.model_copy(update={"persona": "You are new here, and a little shy."})
    yield replace(sound.having(id=f"{sound.task.id}-again", scenario=scenario), earlier=sound.task)
