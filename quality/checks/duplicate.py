"""`duplicate`: no two tasks are the same case, or read the same once names and numbers are masked."""

import hashlib
import re
from collections import deque
from collections.abc import Sequence

from policies.core.ask import Ladder
from policies.core.climb import Verdict
from quality.finding import Finding
from quality.task import Task

_WORD = re.compile(r"[A-Za-z0-9_@]+(?![^\W\d_])|[^\W\d_]+")
# Model-written texts that share this much of their runs of characters tell the same story.
NEARLY_THE_SAME = 0.85
_RUN_LENGTH = 8


def case_key(task: Task) -> int:
    """Equal for tasks whose requests, boundary classes, rungs and devices agree, in whatever order."""
    if task.case is None:
        return _hash(masked(task))
    case = task.case
    rungs: list[list[object]] = [[] for _ in case.draws]
    for ladder, verdicts in zip(case.ladders, case.verdicts, strict=True):
        rungs[ladder.draw] += reached(ladder, verdicts)
    draws = [f"{d.request}{sorted(d.choices.items())}{r}" for d, r in zip(case.draws, rungs, strict=True)]
    return _hash(f"{sorted(draws)}{case.devices}")


def reached(ladder: Ladder, verdicts: Sequence[Verdict]) -> list[tuple[str, tuple[str, ...]]]:
    """Asks that are all judged have no order of their own: a pack may list them by id."""
    rungs: list[tuple[str, tuple[str, ...]]] = [(verdict.result, verdict.clauses) for verdict in verdicts]
    return sorted(rungs) if ladder.each else rungs


def masked(task: Task) -> str:
    """The description without names and numbers: no capitalised word, and no ASCII word with a digit."""
    words = _WORD.findall(task.scenario.text)
    return " ".join([word for word in words if word.isalpha() and not word[0].isupper()])


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())


class Seen:
    """The tasks accepted so far: two integers each, and for one without a case its runs of characters.

    Near copies are sought among the last `window` texts, or among all; exact ones always among all.
    """

    def __init__(self, window: int | None = None) -> None:
        self._keys: set[int] = set()
        self._texts: deque[tuple[str, frozenset[str]]] = deque(maxlen=window)

    def admit(self, task: Task) -> Finding | None:
        """Remember the task, or say what it repeats."""
        keys = case_key(task), _hash(masked(task))
        if keys[0] in self._keys and task.case:
            return Finding(check="duplicate", detail="It is the same case as an earlier task.")
        if keys[1] in self._keys:
            return Finding(
                check="duplicate", detail="It reads like an earlier task, names and numbers aside."
            )
        if task.case is None:
            text = masked(task).lower()
            runs = frozenset(text[i : i + _RUN_LENGTH] for i in range(len(text) - _RUN_LENGTH + 1))
            for other, theirs in self._texts:
                enough = NEARLY_THE_SAME * max(len(runs), len(theirs))
                if min(len(runs), len(theirs)) > enough and len(runs & theirs) > enough:
                    return Finding(check="duplicate", detail=f"Its text is nearly that of task {other}.")
            self._texts.append((task.id, runs))
        self._keys.update(keys)
        return None
