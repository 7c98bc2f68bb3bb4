"""Growing the tasks of a kind whose small cases are being used up."""

from collections import Counter

from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.scene import Difficulty
from clausewalk.quality.checks.policy import MAX_REQUESTS

# A duplicate adds so many points and any other candidate takes one off, so duplicates settle at one in 21.
PER_DUPLICATE = 20
# A task gets a further request for so many points. One duplicate alone changes nothing.
PER_REQUEST = 30


class Crowding:
    """Tasks are of one kind if they have the same first target and difficulty."""

    def __init__(self) -> None:
        self._points: Counter[tuple[ClauseId, Difficulty]] = Counter()

    def add(self, lead: ClauseId, difficulty: Difficulty, *, repeated: bool) -> None:
        points = self._points[lead, difficulty] + (PER_DUPLICATE if repeated else -1)
        self._points[lead, difficulty] = max(0, min(points, PER_REQUEST * MAX_REQUESTS))

    def extra(self, lead: ClauseId, difficulty: Difficulty) -> int:
        """How many requests to add to the next task of this kind."""
        return self._points[lead, difficulty] // PER_REQUEST
