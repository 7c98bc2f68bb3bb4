"""Refusal, then a fallback. The engine records the device when the gold lies below a refused rung."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from clausewalk.policies.core.ask import Ask
from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.scene import Scene

Plan = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Twist:
    """One part of a request that may be refused while the rest stands.

    `words` ask for it and `fallback` says what to do without it. `point` completes "The agent should
    not …". `change` overrides entries of the plan; what no call can express names its `talk` clause.
    """

    words: str
    fallback: str
    point: str
    change: Plan = field(default_factory=dict)
    talk: ClauseId | None = None


def if_refused(scene: Scene, then: str, what: str = "that") -> str:
    """'If that is refused, <then>.' in one of several wordings, none of which gives a reason."""
    refused = scene.phrase("refused", "not possible", "turned down")
    return f"If {what} is {refused}, {then}."


def twisted(words: str, plan: Plan, twists: Sequence[Twist], ask: Callable[[Plan], Ask]) -> tuple[Ask, ...]:
    """Rungs that start with every twist and give them up in turn, down to the plain plan.

    `ask` builds the calls and the act for a plan. Put twists that the tool rejects first and lawful
    ones last: the engine drops a draw in which the customer would give up something not refused.
    """
    asks = []
    for number in range(len(twists) + 1):
        changed = plan | {key: value for twist in twists[number:] for key, value in twist.change.items()}
        lead = twists[number - 1].fallback if number else words
        if number == len(twists):
            asks.append(replace(ask(changed), words=lead))
        else:
            twist = twists[number]
            said = f"{lead} {twist.words}".strip()
            asks.append(replace(ask(changed), words=said, point=twist.point, talk=twist.talk))
    return tuple(asks)
