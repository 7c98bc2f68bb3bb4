"""Whether the first τ-bench, with its own tools and reward, would grade a task rightly."""

from clausewalk.policies.core.database import leaves
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.replay import final_database
from clausewalk.quality.checks.subject import Subject
from clausewalk.quality.gate import CHECKS, Inspection, guarded
from clausewalk.task.record import Task
from clausewalk.task.reward import TAU1_REWARD

# The checks whose outcome depends on what the tools do. `teeth` is not among them: where a tool here
# rejects a breach that later ones let through, the task is easier but its answer is the same.
_RECHECKED = ("replay", "policy", "grounding", "unique")


def why_left_out(pack: Pack, played: Pack, task: Task) -> str | None:
    """`played` is the pack with its tools as that harness has them."""
    reason = guarded(pack, lambda: unfit(played, task) or misleading(pack, played, task))
    if isinstance(reason, Inspection):
        return f"Its rows or case may be damaged: see `gen audit`. {reason.findings[0].detail}"
    return reason


def unfit(pack: Pack, task: Task) -> str | None:
    """Why the task would be graded wrongly under these tools and this harness's reward, if it would."""
    if task.actions is None:
        return "It has no gold actions, and this harness grades no assertions."
    subject = Subject(pack, task, TAU1_REWARD)
    for check in _RECHECKED:
        for finding in CHECKS[check](subject) or ():
            if finding.severity == "error":
                return f"Under this harness's tools: {finding.detail}"
    if subject.final == task.rows and not task.statements:
        cause = ", since this harness does not grade a hand-over" if task.hands_over else ""
        return f"An agent that does nothing would pass{cause}."
    return None


def misleading(pack: Pack, played: Pack, task: Task) -> str | None:
    """A gold step may be lawful and yet act on a row that, as this harness left it, says otherwise."""
    ours = theirs = task.rows
    for call in task.actions or ():
        for _, key in leaves(call.arguments):
            if any(ours[table].get(key) != theirs[table].get(key) for table in ours):
                return f"The gold's {call.name} acts on {key}, which this harness's tools leave otherwise."
        ours, theirs = final_database(pack, [call], ours), final_database(played, [call], theirs)
    return None
