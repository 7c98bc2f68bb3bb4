"""`replay`: every gold action runs. The harness would pass over a failure in silence."""

from quality.checks.subject import Subject
from quality.finding import Finding


def check(subject: Subject) -> list[Finding] | None:
    if not subject.replayable:
        return None
    tools = subject.pack.tools
    return [
        Finding(
            check="replay",
            clause=step.breaches[0].clause if step.breaches else None,
            detail=f"Gold action {number}, {step.call.name}, fails: {step.error}",
            severity="warning" if step.call.name in tools and not tools[step.call.name].writes else "error",
        )
        for number, step in enumerate(subject.played, 1)
        if step.error
    ]
