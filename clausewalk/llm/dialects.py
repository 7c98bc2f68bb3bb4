"""What a request must say differently to some providers."""

from typing import Any

from pydantic import BaseModel

from clausewalk.llm.completion import Message
from clausewalk.llm.model import compact_json

# Ollama cuts a prompt to its context without a word, and reloads the model whenever that size changes.
OLLAMA_LEAST_CONTEXT, ROOM_FOR_REPLY = 16_384, 8_192
BYTES_A_TOKEN = 3


def request_for(provider: str, model: str, messages: list[Message], reply: type[BaseModel]) -> dict[str, Any]:
    """The arguments of LiteLLM's `completion` that carry the messages and ask for this reply."""
    first, *rest = map(dict[str, Any], messages)
    request: dict[str, Any] = {"messages": [first, *rest], "response_format": reply}
    if provider == "deepseek":
        # It takes no schema, only a demand for JSON, which the prompt must repeat.
        schema = compact_json(reply.model_json_schema())
        first["content"] += f"\n\nReply with only a JSON object of this schema: {schema}"
        request["response_format"] = {"type": "json_object"}
    elif "gemini" in model:
        # It multiplies nested bounds into states, and refuses a schema that has too many.
        unbounded = {"name": reply.__name__, "schema": _without_bounds(reply.model_json_schema())}
        request["response_format"] = {"type": "json_schema", "json_schema": unbounded}
    elif provider.startswith("ollama"):
        needed = sum(len(each["content"].encode()) for each in messages) // BYTES_A_TOKEN + ROOM_FOR_REPLY
        request["num_ctx"] = max(OLLAMA_LEAST_CONTEXT, 2 ** needed.bit_length())
    elif "claude" in model and provider != "openai":
        # It caches a prefix only when told to; other providers do so unasked.
        first["content"] = [
            {"type": "text", "text": first["content"], "cache_control": {"type": "ephemeral"}}
        ]
    return request


def _without_bounds(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_without_bounds(each) for each in schema]
    if isinstance(schema, dict):
        return {
            key: _without_bounds(each) for key, each in schema.items() if key not in ("maxItems", "maxLength")
        }
    return schema
