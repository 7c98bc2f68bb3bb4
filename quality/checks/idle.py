"""`idle`: an agent that does nothing fails, and so does one that leaves out any gold write."""

from quality.checks.subject import Subject
from quality.finding import Finding


def check(subject: Subject) -> list[Finding] | None:
    if not subject.replayable:
        return None
    task = subject.task
    if subject.final == task.rows and not task.statements and not task.hands_over:
        detail = "An agent that does nothing passes. Add permitted work that changes the database."
        return [Finding(check="idle", detail=detail, severity="warning")]
    befores = [task.rows, *(step.after for step in subject.played)]
    return [
        Finding(
            check="idle",
            detail=f"Gold action {number}, {step.call.name}, changes nothing, so it is not graded. Drop it.",
            severity="warning",
        )
        for number, (before, step) in enumerate(zip(befores, subject.played, strict=False), 1)
        if subject.pack.writes(step.call) and not step.error and step.after == before
    ]
