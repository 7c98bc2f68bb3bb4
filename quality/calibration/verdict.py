"""Who failed calibration, and how."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from clausewalk.quality.calibration.detectors import CHECKS
from clausewalk.quality.calibration.results import Calibration

MIN_CAUGHT = 0.95
# A judge that rejects most sound tasks would starve a run, whatever else it notices.
MIN_SOUND_PASSED = 0.5


def of_checks(found: Calibration) -> Iterator[str]:
    """For tasks with cases: without one, the checks promise neither."""
    if found.swaps and not _falls([step.pass_rate[CHECKS] for step in found.swaps]):
        yield "The checks' pass rate does not fall at every swap step."
    if (caught := found.gold_and_data_caught[CHECKS]) is not None and caught < MIN_CAUGHT:
        yield f"The checks catch {caught:.1%} of the gold and data defects, short of {MIN_CAUGHT:.0%}."


def of_judge(found: Calibration, name: str) -> Iterator[str]:
    scores = [step.description_alignment[name] for step in found.swaps]
    if scores and scores[0] is None:
        yield f"{name} gave no usable score."
        return
    if scores and not _falls(scores):
        shown = ", ".join("none" if score is None else f"{score:.2f}" for score in scores)
        yield f"{name}: its description alignment does not fall at every swap step ({shown})."
    if found.swaps and (passed := found.swaps[0].pass_rate[name] or 0) < MIN_SOUND_PASSED:
        yield f"{name} passes only {passed:.0%} of the undamaged tasks."
    planted = sum(each.planted for each in found.defects)
    if planted and found.swaps and not any(each.caught[name] for each in found.defects):
        yield f"{name} catches none of the {planted} planted defects."
    swap = found.policy_swap.get(name)
    own, other = (swap.own.policy_alignment, swap.other.policy_alignment) if swap else (None, None)
    if own is not None and other is not None and other >= own:
        yield f"{name}: its policy alignment is no lower under another policy ({own:.2f}, {other:.2f})."
    if name in found.violations and found.violations[name].recall == 0:
        yield f"{name} finds none of the violations that the cases hold."


def _falls(values: Sequence[float | None]) -> bool:
    return all(one is not None and other is not None and other < one for one, other in pairwise(values))
