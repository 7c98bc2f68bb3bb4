"""How a conversation ended, and whose doing that was."""

import re
from collections.abc import Sequence
from typing import Literal

from clausewalk.formats.results.messages import Line

# A conversation that was cut off, or ended in the agent's own error, is a failure.
# One that "crashed" was never graded, and the results do not say why.
Ending = Literal[
    "finished", "cut off", "agent error", "customer error", "provider error", "judge error", "crashed"
]
# These say nothing of the agent.
NOT_THE_AGENTS: frozenset[Ending] = frozenset({"customer error", "provider error", "judge error", "crashed"})

_STOP = "###STOP###"
# The files through which both harnesses reach each party, as a traceback names them.
_IN_CUSTOMER = re.compile(r"[/\\](user[/\\]\w+|envs[/\\]user)\.py\b|\bUser(Message|Error)\b")
_IN_AGENT = re.compile(r"[/\\]agents?[/\\]\w+\.py\b|\b(AssistantMessage|AgentError)\b")
_IN_GRADING = re.compile(r"[/\\]evaluator[/\\]\w+\.py\b")
_IN_TOOLS = re.compile(r"[/\\](environment[/\\]\w+|envs[/\\]base)\.py\b")
_IN_CLIENT = re.compile(r"[/\\](litellm|openai|anthropic|httpx)[/\\][\w/\\]+\.py\b")
_PROVIDER = re.compile(
    r"rate.?limit|quota|overloaded|time.?out|timed out|connection.?(error|re)|authentication|api.?key"
    r"|permission.?denied|service.?unavailable|internal.?server|bad.?gateway|credit balance"
    r"|\bAPI\w*Error|\blitellm\.\w+Error|\b(BadRequest|NotFound)Error|error code: \d{3}",
    re.IGNORECASE,
)
# The model's own output: too much of it, or a call that is no JSON, even where a provider reports that.
_OUTPUT = re.compile(r"context.?(window|length)|tool_use_failed|malformed.?function", re.IGNORECASE)
_BAD_CALL = re.compile(r"JSONDecodeError|line \d+ column \d+ \(char \d+\)|error for (ToolCall|Action)\b")
_YES = re.compile(
    r"\b(yes|yeah|yep|sure|ok|okay|confirm(ed)?|proceed|go ahead|do it|please do|let's do|sounds good"
    r"|that works|that's (correct|right|fine)|i agree|sí|oui|ja|sim|да)\b|はい|好的|是的|确认|네",
    re.IGNORECASE,
)
_NO = re.compile(r"^\W*(no|nope)\b|\b(don't|do not|not|won't) (want to )?(proceed|go ahead|do it)", re.I)
_ASKS = re.compile(r"[?？]|\b(confirm|proceed|yes|let me know)\b", re.IGNORECASE)
_ASKS_FOR_MORE = re.compile(r"[^.!?]*\b(anything|something) (else|more|further)\b[^.!?]*[.!?]?", re.I)


def ending_of_error(error: str, traceback: str) -> Ending:
    """For an exception that the harness caught. `error` is its kind and message."""
    everything = f"{error}\n{traceback}"
    if (_PROVIDER.search(error) or _IN_CLIENT.search(traceback)) and not _OUTPUT.search(error):
        return "provider error"
    if _IN_CUSTOMER.search(everything):
        return "customer error"
    if _IN_GRADING.search(traceback) or _IN_TOOLS.search(traceback):
        return "crashed"
    if _IN_AGENT.search(everything) or _BAD_CALL.search(error) or _OUTPUT.search(error):
        return "agent error"
    return "crashed"


def left_on_yes(lines: Sequence[Line]) -> bool:
    """Whether the customer ended the chat in the very message that said yes to the agent's question."""
    if [line.role for line in lines[-2:]] != ["agent", "customer"]:
        return False
    question, answer = _ASKS_FOR_MORE.sub("", lines[-2].text), lines[-1].text.replace("’", "'")
    return _STOP in answer and bool(_ASKS.search(question) and _YES.search(answer)) and not _NO.search(answer)
