"""The known kinds of defect, and the ways in which each is planted."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Literal

from clausewalk.plumbing.errors import PackError
from clausewalk.policies.core.climb import Unsound
from clausewalk.policies.core.query import NoSingleAnswer
from clausewalk.quality.calibration import data_defects as data
from clausewalk.quality.calibration import gold_defects as gold
from clausewalk.quality.calibration import wording_defects as wording
from clausewalk.quality.calibration.sampled_task import SampledTask, shuffled

# What the damage is done to.
Part = Literal["gold", "data", "wording", "tool", "grading", "set"]


@dataclass(frozen=True, slots=True)
class DefectType:
    kind: str
    part: Part
    how: str
    damage: Callable[[SampledTask, Random], Iterator[SampledTask]]

    def plant(
        self, sample: Sequence[SampledTask], most: int, seed: int
    ) -> Iterator[tuple[SampledTask, SampledTask]]:
        """Up to `most` tasks that can take this defect, each as it was and as damaged."""
        rng = Random(f"{seed} {self.how}")
        tried = ((sound, self._first(sound, rng)) for sound in shuffled(sample, rng))
        return islice(((sound, damaged) for sound, damaged in tried if damaged), most)

    def _first(self, sound: SampledTask, rng: Random) -> SampledTask | None:
        try:
            return next(self.damage(sound, rng), None)
        except (Unsound, NoSingleAnswer, PackError):
            return None  # the pack's code cannot say what the damage would do, so it may be none


DEFECT_TYPES = (
    DefectType("ambiguous wording", "data", "a twin of the record described", data.lookalike_record),
    DefectType("ambiguous wording", "wording", 'a reference becomes "one of them"', wording.vague_reference),
    DefectType("gold breaks the policy", "gold", "a refused ask is granted", gold.refused_ask_granted),
    DefectType("gold breaks the policy", "gold", '"should not" becomes "should"', gold.refusal_inverted),
    DefectType("unstated choice", "gold", "another card or variant", gold.other_saved_entry),
    DefectType("unstated choice", "wording", "the words that choose are cut", wording.reference_dropped),
    DefectType("missing fallback", "wording", "the fallback's words are cut", wording.fallback_dropped),
    DefectType("open loophole", "wording", "a detour is no longer declined", wording.detour_left_open),
    DefectType("order left open", "wording", "the sentence on order is cut", wording.order_left_open),
    DefectType("wrong expected answer", "gold", "another figure to state", gold.wrong_statement),
    DefectType("a gold call fails", "gold", "an id that no record has", gold.unknown_record),
    DefectType("a gold call fails", "data", "a row is missing", data.row_missing),
    DefectType("a gold call fails", "data", "a field is missing", data.field_missing),
    DefectType("gold disagrees with the data", "gold", "any argument is one off", gold.argument_slipped),
    DefectType("gold disagrees with the data", "gold", "a stored value is miscopied", gold.copied_wrongly),
    DefectType("gold disagrees with the data", "data", "the record is changed", data.record_changed),
    DefectType("impossible scenario", "gold", "the limit is below the cost", gold.limit_below_cost),
    DefectType(
        "impossible scenario", "wording", "a new sentence forbids the gold", wording.gold_contradicted
    ),
    DefectType("doing nothing passes", "gold", "only refusals are left", gold.only_refusals),
    DefectType("checks that do not bind", "gold", "a required write is left out", gold.write_left_out),
    DefectType("checks that do not bind", "grading", "a part leaves reward_basis", data.part_unscored),
    DefectType(
        "equivalent outcomes fail", "wording", "a list's order is not dictated", wording.list_order_left_open
    ),
    DefectType("tool bugs enter the target", "tool", "a stored number is one off", data.tool_miscounts),
    DefectType("the customer causes the failure", "wording", "it leaves on saying yes", wording.leaves_early),
    DefectType("duplicates", "set", "the same task, another persona", data.repeated),
)
