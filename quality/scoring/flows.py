"""Which flow a tool belongs to, so that calls alone can say what a conversation was about."""

from collections import defaultdict

from clausewalk.policies.core.clause import GENERAL
from clausewalk.policies.core.pack import Pack
from clausewalk.task.record import Task


def tool_flows(pack: Pack) -> dict[str, str]:
    """Each writing tool's flow: that of most clauses about it. A clause on many tools counts less."""
    votes: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for clause in pack.clauses:
        for name in clause.tools if clause.flow != GENERAL else ():
            votes[name][clause.flow] += 1 / len(clause.tools)
    return {
        name: max(flows, key=flows.__getitem__)
        for name, flows in votes.items()
        if name not in pack.tools or pack.tools[name].writes
    }


def task_flows(task: Task, pack: Pack, of_tool: dict[str, str]) -> set[str]:
    """The flows of the clauses that the task violates and of the work in its gold."""
    tested = {pack.clause[clause].flow for clause in task.violations if clause in pack.clause}
    return tested | {of_tool[call.name] for call in task.actions or () if call.name in of_tool}
