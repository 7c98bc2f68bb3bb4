"""`duplicate`: no two tasks are the same case, or read the same once names and numbers are masked."""

from collections import deque

from clausewalk.quality.finding import Finding
from clausewalk.task.identity import case_key, masked, text_key
from clausewalk.task.record import Task

# Model-written texts that share this much of their runs of characters tell the same story.
NEARLY_THE_SAME = 0.85
_RUN_LENGTH = 8


class Seen:
    """The tasks accepted so far: two integers each, and for one without a case its runs of characters.

    Near copies are sought among the last `window` texts, or among all; exact ones always among all.
    """

    def __init__(self, window: int | None = None) -> None:
        self._keys: set[int] = set()
        self._texts: deque[tuple[str, str, frozenset[str]]] = deque(maxlen=window)

    def admit(self, task: Task, situation: str = "") -> Finding | None:
        """Remember the task, or say what it repeats among those of the same `situation`.

        A twin has its source's words on purpose, and repeats only another twin of that source.
        """
        situation = f"twin of {task.twin_of}" if task.twin_of else situation
        keys = hash((case_key(task), situation)), hash((text_key(task), situation))
        if keys[0] in self._keys and task.case:
            return Finding(check="duplicate", detail="It is the same case as an earlier task.")
        if keys[1] in self._keys:
            detail = "It reads like an earlier task, names and numbers aside."
            return Finding(check="duplicate", detail=detail)
        if task.case is None:
            text = masked(task).lower()
            runs = frozenset(text[i : i + _RUN_LENGTH] for i in range(len(text) - _RUN_LENGTH + 1))
            for other, their_situation, theirs in self._texts:
                if their_situation != situation:
                    continue
                enough = NEARLY_THE_SAME * max(len(runs), len(theirs))
                if min(len(runs), len(theirs)) > enough and len(runs & theirs) > enough:
                    return Finding(check="duplicate", detail=f"Its text is nearly that of task {other}.")
            self._texts.append((task.id, situation, runs))
        self._keys.update(keys)
        return None
