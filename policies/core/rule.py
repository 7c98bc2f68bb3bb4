"""Rules: the executable side of clauses."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.immutable import immutable
from clausewalk.policies.core.tool import Arguments, Call, Tool

Claims = dict[str, Any]


@immutable
class Context:
    """What a rule knows of the conversation.

    `claims` is what the customer said in support of this call, `opening` the database when the
    conversation began, and `done` the writes made since.
    """

    claims: Claims
    opening: Database
    done: tuple[Call, ...] = ()


RuleFunction = Callable[[Arguments, Database, Context], ClauseId | None]
# The cells that decide a call, each as table, id and dotted field.
FactsFunction = Callable[[Arguments, Database, Context], Iterable[tuple[str, str, str]]]


@dataclass(frozen=True, slots=True)
class Rule:
    function: RuleFunction
    tools: tuple[str, ...]
    hand_over: bool
    facts: FactsFunction | None = None


@immutable
class Breach:
    clause: ClauseId
    hand_over: bool = False
    rule: Rule | None = field(default=None, compare=False, repr=False)


def rule(
    *, on: Tool | tuple[Tool, ...], hand_over: bool = False, facts: FactsFunction | None = None
) -> Callable[[RuleFunction], Rule]:
    """Declare a pure function `(call, db, context)` that returns the clause a call breaks, or None.

    `call` holds the arguments and `db` is the state before it. With `hand_over`, the policy's remedy
    for a breach is a transfer to a human, which ends the conversation. A task's decisions quote the cells
    that the function reads, or those that `facts` names.
    """
    tools = (on,) if isinstance(on, Tool) else on
    return lambda function: Rule(function, tuple(each.name for each in tools), hand_over, facts)
