"""One request through LiteLLM. No other file touches it, and none of its exceptions leaves this one."""

import logging
import os
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any

from pydantic import BaseModel

from clausewalk.llm.completion import Completion, Message
from clausewalk.llm.dialects import request_for
from clausewalk.llm.keys import SECRET_NAME, Secrets
from clausewalk.llm.usage import Usage
from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.extras import install_advice

MISSING_EXTRA = f"Models need LiteLLM, which is not installed. {install_advice('llm')}"
# A gateway's error can be a whole web page.
MAX_DETAIL = 300
_FAULTS = {
    "length": "The reply was cut off before its end. Be briefer.",
    "content_filter": "The provider's content filter stopped the reply.",
}
_OTHER_PREFIXES = {"huggingface": ("HF_TOKEN",), "gemini": ("GOOGLE_API_KEY",)}
_AZURE_ADDRESSES = "AZURE_API_BASE", "AZURE_OPENAI_ENDPOINT"
_TOO_LONG = re.compile(
    r"exceeds? the (\w+ )?context|context.length.exceeded|prompt is too long", re.IGNORECASE
)
_NO_CREDIT = re.compile(
    r"insufficient.(quota|balance|credit)|exceeded your current quota|balance is too low", re.IGNORECASE
)
_RETRY_DELAY = re.compile(r"retryDelay\W+(\d+(\.\d+)?)s")
_IMPORTING = threading.Lock()


@dataclass(frozen=True, kw_only=True)
class Failure:
    """A request that got no completion. `wait` is the provider's Retry-After, in seconds."""

    detail: str
    advice: str
    transient: bool = False
    too_long: bool = False
    wait: float | None = None


@cache
def _litellm() -> Any:
    # Otherwise it downloads tables and tokenizers, and reads a `.env` from above its own installation.
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    os.environ.setdefault("LITELLM_OFFLINE_MODE", "true")
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
    try:
        import litellm
    except ImportError:
        raise InputError(MISSING_EXTRA) from None
    litellm.suppress_debug_info = True
    # These log raw replies and errors, in which a provider may have echoed the key.
    for name in ("LiteLLM", "openai._base_client"):
        logging.getLogger(name).disabled = True
    return litellm


class Provider:
    """The way to one model. Making one sends nothing, and fails if the name or the key is missing."""

    def __init__(self, name: str, api_base: str | None, secrets: Secrets) -> None:
        with _IMPORTING:
            self._litellm = _litellm()
        self._name, self._api_base, self._secrets = name, api_base, secrets
        try:
            self._provider: str = self._litellm.get_llm_provider(name)[1]
        except self._litellm.BadRequestError:
            raise InputError(
                f'The model "{name}" names no known provider. Write it as provider/model; for any '
                f'OpenAI-compatible server that is "openai/{name}", with --api-base.'
            ) from None
        missing = self._litellm.validate_environment(name)["missing_keys"]
        keys = [key for key in missing if key.endswith("_API_KEY")]
        # LiteLLM lists one name of several, and lists it for Azure even when it is set.
        prefixes = (*(key.removesuffix("API_KEY") for key in keys), *_OTHER_PREFIXES.get(self._provider, ()))
        given = [each for each, value in os.environ.items() if value and each.startswith(prefixes)]
        if keys and not api_base and not given:
            raise InputError(f"{name} needs a key. Set {keys[0]} in the environment or in ./.env.")
        if self._provider == "azure" and not api_base and not any(map(os.getenv, _AZURE_ADDRESSES)):
            raise InputError(f"{name} needs its endpoint. Set {_AZURE_ADDRESSES[0]}, or give --api-base.")
        # Clients refuse to start without a key, even for a server that wants none.
        self._api_key = "none" if keys and not any(map(SECRET_NAME.search, given)) else None

    def has_price(self) -> bool:
        with suppress(Exception):  # what it raises for an unlisted model differs by provider
            return sum(self._litellm.cost_per_token(self._name, prompt_tokens=1, completion_tokens=1)) > 0
        return False

    def send(
        self, messages: list[Message], reply: type[BaseModel], timeout: float
    ) -> tuple[Completion, Usage] | Failure:
        try:
            response = self._litellm.completion(
                model=self._name,
                **request_for(self._provider, self._name, messages, reply),
                api_base=self._api_base,
                api_key=self._api_key,
                timeout=timeout,
                # Its own retries differ by provider and ignore Retry-After.
                max_retries=0,
                num_retries=0,
                drop_params=True,
            )
        except self._litellm.ContentPolicyViolationError:
            return Completion(text="", fault=_FAULTS["content_filter"]), Usage(calls=1)
        except Exception as error:  # its errors have no common base, and any of them may quote the key
            return self._failure(error)
        completion = self._completion(response)
        return completion, self._usage(response, completion)

    def _completion(self, response: Any) -> Completion:
        if not response.choices:
            return Completion(text="")
        choice = response.choices[0]
        # Half of a surrogate pair cannot be written as UTF-8.
        text = (choice.message.content or "").encode(errors="replace").decode()
        fields = getattr(choice.message, "provider_specific_fields", None) or {}
        refused = getattr(choice.message, "refusal", None) or fields.get("refusal")
        fault = "The model declined to answer." if refused else _FAULTS.get(choice.finish_reason)
        return Completion(text=self._secrets.hide(text), fault=fault)

    def _usage(self, response: Any, completion: Completion) -> Usage:
        used = getattr(response, "usage", None)
        read, written = getattr(used, "prompt_tokens", 0) or 0, getattr(used, "completion_tokens", 0) or 0
        cost = response._hidden_params.get("response_cost")
        if not cost:
            # An empty refusal is free, but unreported usage and unlisted prices come back as zero too.
            cost = 0.0 if not completion.text and self.has_price() else None
        return Usage(calls=1, input_tokens=read, output_tokens=written, cost=cost)

    def _failure(self, error: Exception) -> Failure:
        status = getattr(error, "status_code", None)
        text = " ".join(self._secrets.hide_in_error(str(error)).split()).removeprefix("litellm.")
        detail = text[:MAX_DETAIL].rstrip(".")
        if isinstance(error, self._litellm.ContextWindowExceededError) or _TOO_LONG.search(text):
            return Failure(detail=detail, advice="Use a model with a longer context", too_long=True)
        if status in (401, 403):
            return Failure(detail=detail, advice="Check the key in the environment or in ./.env")
        # Google words its limits by the minute like an empty account, but marks them.
        if status == 402 or (_NO_CREDIT.search(text) and "RESOURCE_EXHAUSTED" not in str(error)):
            return Failure(detail=detail, advice="Add credit to the account")
        if status == 429:
            advice = "Wait, or lower --max-concurrency"
        elif status == 408:
            advice = "Check that the server is up, or give it more seconds in CLAUSEWALK_TIMEOUT"
        elif isinstance(status, int) and (status == 409 or status >= 500):
            advice = "Check that the server is up and can be reached"
        else:
            return Failure(detail=detail, advice="Check the model's name and --api-base")
        return Failure(detail=detail, advice=advice, transient=True, wait=_retry_after(error))


def _retry_after(error: Exception) -> float | None:
    """The seconds that the provider asks for: in a header or, as Google does, in the error's body."""
    headers = getattr(error, "litellm_response_headers", None) or {}
    headers = {name.lower(): value for name, value in headers.items()}
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    delay = _RETRY_DELAY.search(str(error))
    return float(delay[1]) if delay else None
