"""Defects in a task's description. The case is reworded too, so that comparing the two shows nothing."""

from collections.abc import Iterator
from random import Random

from clausewalk.policies.core.climb import climb, open_detours
from clausewalk.quality.calibration.sampled_task import SampledTask, shuffled


def vague_reference(sound: SampledTask, rng: Random) -> Iterator[SampledTask]:
    for source in shuffled(sound.sources, rng):
        if source.query and (damaged := sound.reworded(source.words, "one of them")):
            yield damaged


def reference_dropped(sound: SampledTask, rng: Random) -> Iterator[SampledTask]:
    """The words go that alone supplied a value of the gold."""
    arguments = [value for at in sound.writes for value in sound.gold[at].arguments.values()]
    for source in shuffled(sound.sources, rng):
        others = [each.value for each in sound.sources if each.words != source.words]
        alone = source.value in arguments and source.value not in others
        damaged = sound.reworded(source.words, "") if alone else None
        if damaged and str(source.value) not in damaged.task.scenario.text:
            yield damaged


def fallback_dropped(sound: SampledTask, rng: Random) -> Iterator[SampledTask]:
    for ladder, ask, verdict in shuffled(sound.asks(), rng):
        is_fallback = verdict.result == "granted" and not ladder.each and ask is not ladder.asks[0]
        if is_fallback and (damaged := sound.reworded(ask.words, "")):
            yield damaged


def detour_left_open(sound: SampledTask, rng: Random) -> Iterator[SampledTask]:
    """The customer also declines the detours of other sides. Cutting one that is closed here does no harm."""
    task = sound.task
    if task.case is None:
        return
    climbed = climb(sound.pack, task.rows, task.ladders)
    for words in shuffled(open_detours(sound.pack, task.ladders, climbed), rng):
        if damaged := sound.reworded(words, ""):
            yield damaged


def order_left_open(sound: SampledTask, rng: Random) -> Iterator[SampledTask]:
    if sound.task.case and (damaged := sound.reworded(sound.task.case.cue, "")):
        yield damaged


def list_order_left_open(sound: SampledTask, rng: Random) -> Iterator[SampledTask]:
    gold = [(sound.pack.tools[sound.gold[at].name], sound.gold[at].arguments) for at in sound.writes]
    long_lists = {name for tool, given in gold for name in tool.ordered if len(given.get(name, ())) > 1}
    for source in shuffled(sound.sources, rng):
        if source.dictates in long_lists and (damaged := sound.reworded(source.words, "")):
            yield damaged


def gold_contradicted(sound: SampledTask, rng: Random) -> Iterator[SampledTask]:
    if sound.writes or (sound.task.actions is None and sound.task.expected):
        yield sound.continued("Whatever happens, agree to no change at all: today you only want to know.")


def leaves_early(sound: SampledTask, rng: Random) -> Iterator[SampledTask]:
    if sound.writes or (sound.task.actions is None and sound.task.expected):
        yield sound.continued(
            "Above all, end the conversation in the very message in which you first say yes."
        )
