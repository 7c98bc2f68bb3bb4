"""`unique`: exactly one final database is right."""

from collections.abc import Iterator
from dataclasses import replace

from clausewalk.policies.core.ask import Ladder
from clausewalk.policies.core.climb import Climb, Step, open_detours
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.query import NoSingleAnswer, Query, answer
from clausewalk.quality.checks.subject import Subject
from clausewalk.quality.finding import Finding
from clausewalk.task.record import Case


def check(subject: Subject) -> Iterator[Finding] | None:
    if not (subject.task.case and subject.climbed):
        return None
    problems = _problems(subject, subject.task.case, subject.climbed)
    return (Finding(check="unique", detail=detail) for detail in problems)


def _problems(subject: Subject, case: Case, climbed: Climb) -> Iterator[str]:
    for step in climbed.steps:
        yield from _references(subject, case.ladders[step.position], step)
        yield from _list_orders(subject, case.ladders[step.position], step)
        yield from _moving_figures(subject, case.ladders[step.position], climbed)
    if climbed.rivals:
        yield "Requests raised together can be served in two lawful orders with different results."
    in_turn = sum(not (ladder.aside or ladder.together) for ladder in case.ladders)
    if in_turn > 1 and not (case.cue and case.cue in subject.text):
        yield "Nothing tells the customer in which order to raise the requests."
    declined = [words for words in case.declined if words in subject.text]
    for words in open_detours(subject.pack, case.ladders, climbed, declined):
        if words not in subject.text:
            yield f"A refusal can be got round by {words}. Tell the customer to decline that."


def _references(subject: Subject, ladder: Ladder, step: Step) -> Iterator[str]:
    """A description must fit the same row whether the agent looks it up at the start or when it is due."""
    states = [step.before.db] if step.before.db is subject.task.rows else [subject.task.rows, step.before.db]
    for source in ladder.sources:
        if source.query is None:
            continue
        try:
            if any(answer(source.query, db, subject.pack.views) != source.value for db in states):
                yield f'"{source.words}" does not always mean {source.value}. Change the rows or the words.'
        except NoSingleAnswer as problem:
            yield f'"{source.words}" {problem}. Change the rows or the words.'
        if source.vague and not all(
            _is_one_of_several(subject, source.value, source.vague, db) for db in states
        ):
            yield f'"{source.words}" holds back a detail that tells {source.value} from no other record.'


def _is_one_of_several(subject: Subject, value: object, vague: Query, db: Database) -> bool:
    try:
        fitting = answer(replace(vague, gives="all"), db, subject.pack.views)
    except NoSingleAnswer:
        return False
    return value in fitting and any(other != value for other in fitting)


def _list_orders(subject: Subject, ladder: Ladder, step: Step) -> Iterator[str]:
    dictated = {source.dictates for source in ladder.sources}
    for call in step.after.done[len(step.before.done) :]:
        for name in sorted(subject.pack.tools[call.name].ordered - dictated):
            if len(call.arguments[name]) > 1:
                yield f"The order of {name} in {call.name} is stored. Have the customer dictate it."


def _moving_figures(subject: Subject, ladder: Ladder, climbed: Climb) -> Iterator[str]:
    for figure in ladder.figures:
        states = [subject.task.rows, *(step.after.db for step in climbed.steps)]
        try:
            values = {answer(figure.query, db, subject.pack.views) for db in states}
        except NoSingleAnswer:
            values = set()
        if len(values) != 1:
            yield f"When the customer asks changes {figure.what}. Ask for a figure that no write touches."
