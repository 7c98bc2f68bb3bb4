"""From a policy's text to its clauses."""

from clausewalk.generator.split.by_model import split_with_model
from clausewalk.generator.split.folder import write_pack
from clausewalk.generator.split.structure import split_by_structure

__all__ = ["split_by_structure", "split_with_model", "write_pack"]
