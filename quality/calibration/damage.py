"""Does the gate notice damage? The expected-behaviour swap, and planted defects."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from random import Random
from typing import Any, TypeVar

from clausewalk.plumbing.threads import map_in_threads
from clausewalk.quality.calibration.defects import DEFECT_TYPES
from clausewalk.quality.calibration.detectors import Detector, Judge
from clausewalk.quality.calibration.results import ByName, Defect, SwapStep
from clausewalk.quality.calibration.sampled_task import SampledTask, shuffled
from clausewalk.quality.statistics import mean, share

B = TypeVar("B")
STEPS = 5  # 0, 20, 40, 60 and 80%


@dataclass(frozen=True)
class Workers:
    """How many tasks are worked on at once, and who is told of each."""

    count: int = 1
    progress: Callable[[str], None] | None = None

    def map(self, stage: str, work: Callable[[Any], B], items: Iterable[Any]) -> list[B]:
        results = []
        finished = map_in_threads(work, items, self.count) if self.count > 1 else map(work, items)
        for result in finished:
            results.append(result)
            if self.progress:
                self.progress(f"{stage}: {len(results)} tasks")
        return results


def swap_steps(
    sample: Sequence[SampledTask], detectors: Mapping[str, Detector], seed: int, workers: Workers
) -> list[SwapStep]:
    """Each step swaps within one more fifth of the tasks, so a task is judged twice and not once a step.

    Nothing, if fewer than five tasks have an expected behaviour.
    """
    sound = shuffled((each for each in sample if each.task.expected), Random(seed))
    if len(sound) < STEPS:
        return []
    ends = [len(sound) * step // STEPS for step in range(STEPS)]
    swapped = [each for start, end in pairwise(ends) for each in _swapped(sound, start, end)]

    def by_step(name: str, work: Callable[[SampledTask], float | None]) -> list[float | None]:
        before, after = (workers.map(f"Swaps, {name}", work, tasks) for tasks in (sound, swapped))
        return [mean(after[:end] + before[end:]) for end in ends]

    judges = {name: each for name, each in detectors.items() if isinstance(each, Judge)}
    passing = {name: by_step(name, each.passes) for name, each in detectors.items()}
    aligned = {name: by_step(name, partial(_description, each)) for name, each in judges.items()}
    return [
        SwapStep(
            share=step / STEPS,
            swapped=end,
            pass_rate={name: rates[step] for name, rates in passing.items()},
            description_alignment={name: scores[step] for name, scores in aligned.items()},
        )
        for step, end in enumerate(ends)
    ]


def _swapped(tasks: Sequence[SampledTask], start: int, end: int) -> list[SampledTask]:
    """Each takes the next one's expected behaviour, and the last the first's. One alone borrows."""
    donors = [*tasks[start + 1 : end], tasks[start if end - start > 1 else end]]
    return [each.having(expected=by.task.expected) for each, by in zip(tasks[start:end], donors, strict=True)]


def _description(judge: Judge, sampled: SampledTask) -> float | None:
    return judge.description(sampled.task)


def planted_defects(
    sample: Sequence[SampledTask],
    detectors: Mapping[str, Detector],
    each_way: int,
    seed: int,
    workers: Workers,
) -> list[Defect]:
    defects = []
    for defect in DEFECT_TYPES:
        pairs = list(defect.plant(sample, each_way, seed))
        caught = {
            name: sum(workers.map(f"{defect.kind.capitalize()}, {name}", partial(_catches, detector), pairs))
            for name, detector in detectors.items()
        }
        shares = {name: share(number, len(pairs)) for name, number in caught.items()}
        defects.append(
            Defect(
                kind=defect.kind,
                part=defect.part,
                how=defect.how,
                planted=len(pairs),
                caught=caught,
                share=shares,
            )
        )
    return defects


def _catches(detector: Detector, pair: tuple[SampledTask, SampledTask]) -> bool:
    return detector.catches(*pair)


def gold_and_data_caught(defects: Sequence[Defect]) -> ByName:
    chosen = [each for each in defects if each.part in ("gold", "data")]
    planted = sum(each.planted for each in chosen)
    return {name: share(sum(each.caught[name] for each in chosen), planted) for name in chosen[0].caught}
