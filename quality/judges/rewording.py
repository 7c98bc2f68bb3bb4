"""Does a reworded description still say what the proved one said?"""

import re
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from pydantic import BaseModel

from clausewalk.llm.model import Model, at_most, prompt, sections
from clausewalk.policies.core.database import leaves
from clausewalk.policies.core.spelling import states
from clausewalk.quality.judges.alignment import Reason
from clausewalk.task.record import Scenario, Task

# "One" and "no" are left to the judge: they are mostly not numbers.
_NUMBER_WORDS = dict(enumerate(("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 2))
_DIGITS = {word: str(number) for number, word in _NUMBER_WORDS.items()}
_TOKEN = re.compile(r"[a-z0-9_]+(?:[.,:/@-][a-z0-9_]+)*")
_NAME = re.compile(r"(?:(?<=[\w,)] )|(?<=\())[A-Z][A-Za-z]+")


class RewordingVerdict(BaseModel):
    differences: list[Reason] = at_most(items=6)


def judge_rewording(model: Model, original: str, reworded: str) -> list[str]:
    """The differences in meaning that `changed_facts` cannot see, such as a lost "not" or "only if"."""
    verdict = model.ask(
        "judge-rewording",
        prompt(Path(__file__).with_name("rewording.md")),
        sections(original=original, reworded=reworded),
        RewordingVerdict,
    )
    return [each.strip() for each in verdict.differences if each.strip()]


def paragraphs(scenario: Scenario) -> list[str]:
    """The parts that are reworded, each on its own, so that no fact can move to another request."""
    return [scenario.reason_for_call, *scenario.task_instructions.split("\n\n")]


def changed_facts(task: Task, original: Scenario) -> Iterator[str]:
    """Ids, numbers, names and the values of the case's calls that the rewording lost, added or moved."""
    values = {
        value
        for ladder in task.ladders
        for ask in ladder.asks
        for _, value in leaves([ask.claims, *(call.arguments for call in ask.calls)])
        if isinstance(value, str) and value not in ("yes", "no")
    }
    pairs = zip_longest(paragraphs(original), paragraphs(task.scenario), fillvalue="")
    for number, (old, new) in enumerate(pairs, 1):
        before, after = _figures(old), _figures(new)
        terms = sorted(each for each in {*values, *_NAME.findall(old)} if states(old.lower(), each))
        lost = [each for each in before if each not in after]
        lost += [each for each in terms if not states(new.lower(), each) and each.lower() not in lost]
        if lost:
            yield f"Paragraph {number} has lost {', '.join(lost)}. Keep every fact as it is written."
        elif added := [each for each in after if each not in before]:
            yield f"Paragraph {number} has gained {', '.join(added)}. Add no fact."
        elif before != after:
            yield f"Paragraph {number} must first mention {', '.join(before)} in that order."


def _figures(text: str) -> list[str]:
    """Each id, date and number, in the order of first mention."""
    tokens = (_DIGITS.get(token, token).replace(",", "") for token in _TOKEN.findall(text.lower()))
    return list(dict.fromkeys(token for token in tokens if any(map(str.isdigit, token))))
