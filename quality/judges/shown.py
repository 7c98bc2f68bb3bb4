"""A task's description and the agent's tools, as models are shown them."""

import inspect

from clausewalk.llm.model import compact_json
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.record_tools import RECORD_TOOLS
from clausewalk.task.record import Scenario


def description_text(scenario: Scenario) -> str:
    """Each part under its name: without one, what the customer does not know would read as known."""
    parts = {
        "Persona": scenario.persona,
        "Reason for the contact": scenario.reason_for_call,
        "What the customer knows": scenario.known_info,
        "What the customer does not know": scenario.unknown_info,
        "Instructions to the customer": scenario.task_instructions,
    }
    return "\n\n".join(f"{name}:\n{text}" for name, text in parts.items() if text)


def tools_text(pack: Pack) -> str:
    """One line of JSON for each tool that the agent will have."""
    described = (
        {
            "tool": tool.name,
            "changes_the_database": tool.writes,
            "does": inspect.getdoc(tool.function),
            "arguments": tool.parameters.model_json_schema(),
        }
        for tool in pack.domain.tools or RECORD_TOOLS
    )
    return "\n".join(map(compact_json, described))
