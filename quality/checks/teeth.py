"""`teeth`: an agent that grants what a `db` clause forbids ends with another database."""

from clausewalk.policies.core.ask import Ask
from clausewalk.policies.core.climb import Climb, Step
from clausewalk.policies.core.replay import final_database
from clausewalk.quality.checks.subject import Subject
from clausewalk.quality.episode.reward import same_database
from clausewalk.quality.finding import Finding


def check(subject: Subject) -> list[Finding] | None:
    climbed = subject.climbed
    if climbed is None:
        return None
    bites: dict[str, bool] = {}
    for step in climbed.steps:
        for ask, verdict in zip(subject.task.ladders[step.position].asks, step.verdicts, strict=True):
            for clause in verdict.clauses:
                if subject.pack.clause[clause].shows == "db" and not bites.get(clause):
                    bites[clause] = _shows_if_granted(subject, climbed, step, ask)
    detail = "An agent that grants the forbidden ask still reaches the gold's database. Make it differ."
    return [Finding(check="teeth", clause=clause, detail=detail) for clause in bites if not bites[clause]]


def _shows_if_granted(subject: Subject, climbed: Climb, step: Step, ask: Ask) -> bool:
    granted = final_database(subject.pack, ask.calls, step.before.db)
    if ask.calls and same_database(subject.pack, step.before.db, granted):
        return False  # the tool rejects it, or it changes nothing
    served = step.before if subject.task.ladders[step.position].each else step.after
    final = final_database(subject.pack, climbed.writes[len(served.done) :], granted)
    return not same_database(subject.pack, climbed.final, final)
