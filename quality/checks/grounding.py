"""`grounding`: the gold and the expected behaviour use only what the description or a look-up supplies."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from clausewalk.policies.core.ask import Ladder
from clausewalk.policies.core.climb import Climb, Step
from clausewalk.policies.core.database import Database, leaves
from clausewalk.policies.core.spelling import states
from clausewalk.quality import gold
from clausewalk.quality.checks import supplied
from clausewalk.quality.checks.subject import Subject
from clausewalk.quality.finding import Finding

# The harness looks for a bare substring, so a shorter figure would be found in any date or id.
MIN_STATEMENT_LENGTH = 3


def check(subject: Subject) -> Iterator[Finding] | None:
    details: Iterator[str]
    if subject.task.case is None:
        details = chain(supplied.unsupplied_values(subject), supplied.unknown_ids(subject))
    elif subject.climbed:
        details = _with_case(subject, subject.climbed)
    else:
        return None
    return (Finding(check="grounding", detail=detail) for detail in details)


def is_guessable(statement: str, description: str) -> bool:
    return len(statement) < MIN_STATEMENT_LENGTH or statement in description.replace(",", "")


def _with_case(subject: Subject, climbed: Climb) -> Iterator[str]:
    task = subject.task
    for ladder in subject.task.ladders:
        for words in (*(ask.words for ask in ladder.asks), *(source.words for source in ladder.sources)):
            if words not in subject.text:
                yield f'The instructions lack the words "{words}", on which the answer rests.'
    for step in climbed.steps:
        yield from _unstated(subject, step)
    # The first τ-bench has no place for an expected behaviour.
    if not subject.graded.first_generation and task.expected != gold.assertions(task.ladders, climbed):
        yield "The expected behaviour is not that which follows from the case."
    if task.statements != gold.statements(climbed):
        yield f"The agent must state {task.statements}, but the figures are {gold.statements(climbed)}."
    for statement in task.statements:
        if is_guessable(statement, subject.text):
            yield f"An agent could say {statement} without working it out. Use other amounts."


def _unstated(subject: Subject, step: Step) -> Iterator[str]:
    """Values in the step's gold that this request's own words do not supply."""
    ladder = subject.task.ladders[step.position]
    calls = [call for ask in gold.granted(subject.task.ladders, step) for call in ask.calls]
    if not calls:
        return
    related: list[Ladder] = [each for each in subject.task.ladders if each.draw == ladder.draw]
    known = (subject.task.original or subject.task.scenario).known_info or _outside_requests(subject)
    text = " ".join([known, *(each.words for each in related)]).lower()
    referred = {value for each in related for source in each.sources for _, value in leaves(source.value)}
    for call in calls:
        tool = subject.pack.tools[call.name]
        values = [leaf for leaf in leaves(call.arguments) if leaf[0] not in tool.computed]
        missing = [(key, value) for key, value in values if not (value in referred or states(text, value))]
        if not missing:
            continue
        given = referred | ({value for _, value in values} - {value for _, value in missing})
        on_record = _on_record(step.before.db, given)
        for key, value in missing:
            if key not in tool.copied or value not in on_record:
                yield f"The gold's {call.name} has {key} = {value!r}, which the customer never supplies."


def _outside_requests(subject: Subject) -> str:
    """What the customer knows throughout, where a format has joined the parts of the description."""
    text = subject.text
    for ladder in subject.task.ladders:
        text = text.replace(ladder.words, "")
    return text


def _on_record(db: Database, ids: set[Any]) -> set[Any]:
    rows = [table[key] for table in db.values() for key in ids.intersection(table)]
    return {value for _, value in leaves(rows)}
