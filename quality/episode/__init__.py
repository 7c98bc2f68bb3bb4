"""One task, played and graded in process. The gate, `gen score` and every harness adapter grade with it."""

from clausewalk.quality.episode.episode import Episode
from clausewalk.quality.episode.grade import Grade

__all__ = ["Episode", "Grade"]
