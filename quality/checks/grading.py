"""`grading`: the harness scores what the task lists, and each statement can be matched."""

from collections.abc import Iterator

from clausewalk.quality.checks.grounding import is_guessable
from clausewalk.quality.checks.subject import Subject
from clausewalk.quality.finding import Finding


def check(subject: Subject) -> Iterator[Finding] | None:
    """Only a task from a file has a reward of its own: an export always scores every part."""
    return None if subject.reward is None else _findings(subject)


def _findings(subject: Subject) -> Iterator[Finding]:
    for detail in _switched_off(subject):
        # A proved task was exported with every part on, so its file has been damaged since.
        yield Finding(check="grading", detail=detail, severity="error" if subject.task.case else "warning")
    scored = "COMMUNICATE" in subject.graded.basis
    for statement in subject.task.statements:
        if "," in statement:
            yield Finding(
                check="grading",
                detail=f'"{statement}" can never match, since the harness takes the commas out of what the '
                f'agent says. Write "{statement.replace(",", "")}".',
                severity="error" if scored else "warning",
            )
        elif scored and not subject.task.case and is_guessable(statement, subject.text):
            yield Finding(
                check="grading",
                detail=f'An agent could say "{statement}" without working it out: it is very short, or '
                "stands in the description. Ask for something else.",
                severity="warning",
            )


def _switched_off(subject: Subject) -> Iterator[str]:
    task, basis = subject.task, subject.graded.basis
    if task.actions is None and "DB" in basis:
        yield "Its actions are null, which switches the database check off. Write [] for no change."
    if task.actions is not None and not basis & {"DB", "ENV_ASSERTION"}:
        yield "The database is not compared, so a forbidden write costs nothing. Add DB to reward_basis."
    if task.statements and "COMMUNICATE" not in basis and not ("NL_ASSERTION" in basis and task.expected):
        yield "Its communicate_info is not scored. Add COMMUNICATE to reward_basis."
    if task.hands_over and "ACTION" not in basis and not subject.graded.first_generation:
        yield "Its hand-over is listed but not scored. Add ACTION to reward_basis, with compare_args []."
