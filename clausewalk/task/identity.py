"""When two tasks are the same."""

import hashlib
import re
from collections.abc import Sequence
from typing import Literal

from clausewalk.policies.core.ask import Ladder
from clausewalk.policies.core.climb import Verdict
from clausewalk.task.record import Task

TEST_SHARE = 5  # one case in five
_WORD = re.compile(r"[A-Za-z0-9_@]+(?![^\W\d_])|[^\W\d_]+")
# Splitting at these gives the same words for ASCII, many times faster.
_SEPARATORS = {code: " " for code in range(128) if not _WORD.match(chr(code))}


def case_key(task: Task) -> int:
    """Equal for tasks whose requests, boundary classes, rungs and devices agree, in whatever order."""
    if task.case is None:
        return text_key(task)
    case = task.case
    rungs: list[list[object]] = [[] for _ in case.draws]
    for ladder, verdicts in zip(case.ladders, case.verdicts, strict=True):
        rungs[ladder.draw] += reached(ladder, verdicts)
    draws = [f"{d.request}{sorted(d.choices.items())}{r}" for d, r in zip(case.draws, rungs, strict=True)]
    return _hash(f"{sorted(draws)}{case.devices}")


def split_of(task: Task) -> Literal["train", "test"]:
    """The case decides, so no case is in both, even across runs. A twin stays with its source."""
    return task.split or ("train" if case_key(task) % TEST_SHARE else "test")


def text_key(task: Task) -> int:
    """Equal for tasks that read the same, names and numbers aside."""
    return _hash(masked(task))


def reached(ladder: Ladder, verdicts: Sequence[Verdict]) -> list[tuple[str, tuple[str, ...]]]:
    """Asks that are all judged have no order of their own: a pack may list them by id."""
    rungs: list[tuple[str, tuple[str, ...]]] = [(verdict.result, verdict.clauses) for verdict in verdicts]
    return sorted(rungs) if ladder.each else rungs


def masked(task: Task) -> str:
    """The description without names and numbers: no capitalised word, and no ASCII word with a digit."""
    text = task.scenario.text
    words = text.translate(_SEPARATORS).split() if text.isascii() else _WORD.findall(text)
    return " ".join([word for word in words if word.isalpha() and not word[0].isupper()])


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())
