"""The known kinds of defect, and the ways in which each is planted."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Literal

from clausewalk.plumbing.errors import PackError
from clausewalk.policies.core.climb import Unsound
from clausewalk.policies.core.query import NoSingleAnswer
from clausewalk.quality.calibration import data_plants as data
from clausewalk.quality.calibration import gold_plants as gold
from clausewalk.quality.calibration import wording_plants as wording
from clausewalk.quality.calibration.specimen import Specimen, shuffled

# What the damage is done to.
Part = Literal["gold", "data", "wording", "tool", "grading", "set"]


@dataclass(frozen=True, slots=True)
class Plant:
    kind: str
    part: Part
    how: str
    damage: Callable[[Specimen, Random], Iterator[Specimen]]

    def sow(self, sample: Sequence[Specimen], most: int, seed: int) -> Iterator[tuple[Specimen, Specimen]]:
        """Up to `most` tasks that can take this defect, each as it was and as damaged."""
        rng = Random(f"{seed} {self.how}")
        tried = ((sound, self._first(sound, rng)) for sound in shuffled(sample, rng))
        return islice(((sound, damaged) for sound, damaged in tried if damaged), most)

    def _first(self, sound: Specimen, rng: Random) -> Specimen | None:
        try:
            return next(self.damage(sound, rng), None)
        except (Unsound, NoSingleAnswer, PackError):
            return None  # the pack's code cannot say what the damage would do, so it may be none


PLANTS = (
    Plant("ambiguous wording", "data", "a twin of the record described", data.twin_record),
    Plant("ambiguous wording", "wording", 'a reference becomes "one of them"', wording.vague_reference),
    Plant("gold breaks the policy", "gold", "a refused ask is granted", gold.refused_ask_granted),
    Plant("gold breaks the policy", "gold", '"should not" becomes "should"', gold.refusal_inverted),
    Plant("unstated choice", "gold", "another card or variant", gold.other_saved_entry),
    Plant("unstated choice", "wording", "the words that choose are cut", wording.reference_dropped),
    Plant("missing fallback", "wording", "the fallback's words are cut", wording.fallback_dropped),
    Plant("open loophole", "wording", "a detour is no longer declined", wording.detour_left_open),
    Plant("order left open", "wording", "the sentence on order is cut", wording.order_left_open),
    Plant("wrong expected answer", "gold", "another figure to state", gold.wrong_statement),
    Plant("a gold call fails", "gold", "an id that no record has", gold.unknown_record),
    Plant("a gold call fails", "data", "a row is missing", data.row_missing),
    Plant("a gold call fails", "data", "a field is missing", data.field_missing),
    Plant("gold disagrees with the data", "gold", "any argument is one off", gold.argument_slipped),
    Plant("gold disagrees with the data", "gold", "a stored value is miscopied", gold.copied_wrongly),
    Plant("gold disagrees with the data", "data", "the record is changed", data.record_changed),
    Plant("impossible scenario", "gold", "the limit is below the cost", gold.limit_below_cost),
    Plant("impossible scenario", "wording", "a new sentence forbids the gold", wording.gold_contradicted),
    Plant("doing nothing passes", "gold", "only refusals are left", gold.only_refusals),
    Plant("checks that do not bind", "gold", "a required write is left out", gold.write_left_out),
    Plant("checks that do not bind", "grading", "a part leaves reward_basis", data.part_unscored),
    Plant(
        "equivalent outcomes fail", "wording", "a list's order is not dictated", wording.list_order_left_open
    ),
    Plant("tool bugs enter the target", "tool", "a stored number is one off", data.tool_miscounts),
    Plant("the customer causes the failure", "wording", "it leaves on saying yes", wording.leaves_early),
    Plant("duplicates", "set", "the same task, another persona", data.repeated),
)
