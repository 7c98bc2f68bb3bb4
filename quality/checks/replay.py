"""`replay`: every gold action runs. The harness would pass over a failure in silence."""

from clausewalk.policies.core.replay import replay
from clausewalk.quality.checks.subject import Subject
from clausewalk.quality.finding import Finding


def check(subject: Subject) -> list[Finding] | None:
    if not subject.replayable:
        return None
    tools, played = subject.pack.tools, subject.played
    if subject.graded.first_generation and not any(step.error for step in played):
        # Some of that harness's tools reject what the later ones allow.
        calls = [(step.call, None) for step in played]
        played = list(replay(subject.pack.in_tau1(), calls, subject.task.rows))
    return [
        Finding(
            check="replay",
            clause=step.breaches[0].clause if step.breaches else None,
            detail=f"Gold action {number}, {step.call.name}, fails: {step.error}",
            severity="warning" if step.call.name in tools and not tools[step.call.name].writes else "error",
        )
        for number, step in enumerate(played, 1)
        if step.error
    ]
