"""What a provider sent back, and the typed reply in it."""

import re
from collections.abc import Callable

from pydantic import BaseModel, ValidationError

from clausewalk.llm.model import R, compact_json
from clausewalk.plumbing.files import first_problem

Message = dict[str, str]


class Completion(BaseModel):
    """`fault` says why the text cannot be used whatever it holds, such as being cut off."""

    text: str
    fault: str | None = None


class Malformed(Exception):
    """The message is a complaint that the model can act on."""


class FailedCheck(Malformed):
    """The reply fits the schema, but not the caller's check."""


def parse(completion: Completion, reply: type[R], check: Callable[[R], str | None] | None) -> R:
    if completion.fault:
        raise Malformed(completion.fault)
    try:
        value = reply.model_validate_json(_json_object(completion.text))
    except ValidationError as error:
        raise Malformed(f"The reply does not fit the schema ({first_problem(error)}).") from None
    if check and (complaint := check(value)):
        raise FailedCheck(complaint)
    return value


def _json_object(text: str) -> str:
    """The object, without the thinking, fence or prose that models put around it."""
    text = re.sub(r"\A\s*<think>.*?</think>", "", text, flags=re.DOTALL)
    if not text.strip():
        raise Malformed("The reply was empty.")
    # From the first brace to the last, so that two objects are an error and not a choice of ours.
    start, end = text.find("{"), text.rfind("}")
    if not 0 <= start < end:
        raise Malformed("The reply held no JSON object.")
    return text[start : end + 1]


def re_ask(completion: Completion, complaint: str, reply: type[BaseModel]) -> list[Message]:
    """The next two turns. The schema is spelt out for servers that ignore the requested format."""
    said = completion.text if completion.text.strip() and not completion.fault else "(no complete reply)"
    schema = compact_json(reply.model_json_schema())
    request = f"{complaint}\nReply again in full, with only a JSON object of this schema: {schema}"
    return [{"role": "assistant", "content": said}, {"role": "user", "content": request}]
