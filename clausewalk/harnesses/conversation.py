"""What every harness does alike: the agent's prompt, and how a chat opens and ends."""

from pathlib import Path

from clausewalk.formats.results.endings import left_on_yes
from clausewalk.formats.results.messages import Line

# Only the customer sees it, and answers with the first request.
GREETING = "Hello. How can I help you?"
STOP_MARKERS = ("###STOP###", "###TRANSFER###", "###OUT-OF-SCOPE###")
# Messages in a conversation, tools' answers included: the limit that the τ² launcher has.
MAX_STEPS = 200
_INSTRUCTIONS = (Path(__file__).parent / "agent.md").read_text("utf-8")


def agent_prompt(policy: str) -> str:
    return _INSTRUCTIONS + policy


def ends_chat(question: str, answer: str) -> bool:
    """Whether the customer's answer ends the chat. One that also says yes leaves the agent its turn."""
    if left_on_yes([Line("agent", question), Line("customer", answer)]):
        return False
    return any(marker in answer for marker in STOP_MARKERS)


def without_markers(text: str) -> str:
    for marker in STOP_MARKERS:
        text = text.replace(marker, "")
    return text.strip()
