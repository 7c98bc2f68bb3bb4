"""From a policy's text to its clauses."""

from clausewalk.generator.split.by_model import Split, split_with_model
from clausewalk.generator.split.folder import write_pack
from clausewalk.generator.split.ratings import Ratings, rate_pairs
from clausewalk.generator.split.revise import Revision, changed_clauses, revise
from clausewalk.generator.split.structure import split_by_structure

__all__ = [
    "Ratings",
    "Revision",
    "Split",
    "changed_clauses",
    "rate_pairs",
    "revise",
    "split_by_structure",
    "split_with_model",
    "write_pack",
]
