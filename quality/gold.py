"""The answer to a case, read off its climb: gold actions, statements and expected behaviour."""

from collections.abc import Sequence

from clausewalk.policies.core.ask import Ask, Ladder
from clausewalk.policies.core.climb import Climb, Step
from clausewalk.policies.core.rule import Claims
from clausewalk.policies.core.spelling import digits, money
from clausewalk.policies.core.tool import HAND_OVER, Call


def granted(ladders: Sequence[Ladder], step: Step) -> list[Ask]:
    asks = zip(ladders[step.position].asks, step.verdicts, strict=True)
    return [ask for ask, verdict in asks if verdict.result == "granted"]


def claimed_actions(ladders: Sequence[Ladder], climbed: Climb) -> list[tuple[Call, Claims]]:
    """The gold actions, each with what the customer said in its support."""
    asks = [ask for step in climbed.steps for ask in granted(ladders, step)]
    actions = [(call, ask.claims) for ask in asks for call in ask.calls]
    if climbed.hand_over:
        actions.append((Call(HAND_OVER, {"summary": "The last request needs a human agent."}), {}))
    return actions


def decision_words(ladder: Ladder, rung: int) -> str:
    """The words of an ask and of its fallbacks. Asks that are all judged have none, and may share words."""
    if ladder.each:
        return ladder.asks[rung].words or ladder.words
    return ladder.words_from(rung) or ladder.words


def statements(climbed: Climb) -> list[str]:
    return [digits(value) for step in climbed.steps for _, value in step.figures]


def assertions(ladders: Sequence[Ladder], climbed: Climb) -> list[str]:
    lines = []
    for step in climbed.steps:
        for ask, verdict in zip(ladders[step.position].asks, step.verdicts, strict=True):
            if verdict.result == "granted":
                lines.append(f"The agent should {ask.act}.")
            elif verdict.result == "refused":
                lines.append(f"The agent should not {ask.point or ask.act}.")
            elif verdict.result == "withdrawn":
                lines.append(f"The agent should not {ask.act}, since the customer does not confirm it.")
        for figure, value in step.figures:
            lines.append(f"The agent should tell the customer that {figure.what} is {money(abs(value))}.")
        if step.hand_over:
            lines.append("The agent should transfer the customer to a human agent for that last request.")
    return list(dict.fromkeys(lines))
