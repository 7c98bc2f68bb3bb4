"""Part of `policy`: the stored decisions are those of the case, and their facts are those of the rows."""

from collections.abc import Iterator, Sequence

from clausewalk.policies.core.ask import Fact
from clausewalk.policies.core.climb import Climb
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.facts import value_at
from clausewalk.quality import gold
from clausewalk.task.record import Decision, Task


def problems(task: Task, decisions: Sequence[Decision], climbed: Climb) -> Iterator[str]:
    """Whether other rows would turn a decision shows only in a twin, so `on_records` is not checked."""
    due = [
        (number, rung, gold.decision_words(ladder, rung), ladder.each or rung == 0, verdict)
        for number, (ladder, verdicts) in enumerate(zip(task.ladders, climbed.verdicts, strict=True))
        for rung, verdict in enumerate(verdicts)
        if not ladder.aside and verdict.result != "unreached"
    ]
    if [(each.ladder, each.rung) for each in decisions] != [each[:2] for each in due]:
        yield "The decisions are not the asks that the gold reaches."
        return
    for number, (stored, (_, _, words, first, verdict)) in enumerate(zip(decisions, due, strict=True), 1):
        if (stored.refused, tuple(stored.clauses)) != (verdict.result == "refused", verdict.clauses):
            grounds = f" under {', '.join(verdict.clauses)}" if verdict.clauses else ""
            yield f"Decision {number} is not that of the rules, by which it is {verdict.result}{grounds}."
        if (stored.words, stored.first) != (words, first):
            yield f"Decision {number} does not have the words or the place of its ask."
        by_then = next(step.before.db for step in climbed.steps if step.position == stored.ladder)
        untrue = [fact for fact in stored.because if not _holds(fact, task.rows)]
        untrue += [fact for fact in stored.changed if not _holds(fact, by_then)]
        for fact in untrue:
            cell = f"{fact.table}.{fact.id}.{fact.field}"
            yield f"Decision {number} goes by {cell} = {fact.value!r}, which the rows do not have."


def _holds(fact: Fact, rows: Database) -> bool:
    try:
        return bool(value_at(rows, fact.table, fact.id, fact.field) == fact.value)
    except LookupError:
        return False
