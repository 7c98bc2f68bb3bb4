"""`idle`: an agent that does nothing fails, and so does one that leaves out any gold write."""

from clausewalk.quality.checks.subject import Subject
from clausewalk.quality.episode.reward import reward_parts, same_database
from clausewalk.quality.finding import Finding

ADD_WORK = "Add permitted work that changes the database"


def check(subject: Subject, remedy: str = ADD_WORK) -> list[Finding] | None:
    if not subject.replayable and (subject.reward is None or subject.task.actions):
        return None
    task = subject.task
    if _passes_idle(subject):
        return [
            Finding(check="idle", detail=f"An agent that does nothing passes. {remedy}.", severity="warning")
        ]
    befores = [task.rows, *(step.after for step in subject.played)]
    return [
        Finding(
            check="idle",
            detail=f"Gold action {number}, {step.call.name}, changes nothing, so it is not graded. Drop it.",
            severity="warning",
        )
        for number, (before, step) in enumerate(zip(befores, subject.played, strict=False), 1)
        if subject.pack.writes(step.call)
        and not step.error
        and same_database(subject.pack, before, step.after)
    ]


def _passes_idle(subject: Subject) -> bool:
    """Assertions that are scored are taken to bind, since only a model could say otherwise."""
    task, reward = subject.task, subject.graded
    same_rows = same_database(subject.pack, subject.final, task.rows)
    met = reward_parts(task, same_rows=same_rows, called=(), said=[""])
    if reward.customer_acts:
        met |= {"DB": False, "ACTION": False}
    met |= {"NL_ASSERTION": not task.expected, "ENV_ASSERTION": not reward.asserts_state}
    return all(met.get(part, True) for part in reward.basis)
