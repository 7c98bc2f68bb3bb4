"""The models of one run."""

import threading
from importlib.util import find_spec
from typing import Self

from clausewalk.llm.cache import Cache, cache_folder
from clausewalk.llm.client import Client
from clausewalk.llm.keys import load_dotenv
from clausewalk.llm.model import Model
from clausewalk.llm.options import ModelOptions, RetryOptions
from clausewalk.llm.provider import MISSING_EXTRA
from clausewalk.llm.usage import Budget, Usage
from clausewalk.plumbing.errors import InputError


class Models:
    """Hands out models that share one cache, one bound on concurrency and one cost limit.

    Making one adds `./.env` to the environment. Closing it ends waits and refuses further calls, so that
    worker threads finish soon after an interruption.
    """

    def __init__(self, options: ModelOptions | None = None, *, retries: RetryOptions | None = None) -> None:
        load_dotenv()
        self.options = options or ModelOptions()
        self._retries = retries or RetryOptions()
        self._budget = Budget(self.options)
        self._cache = Cache(cache_folder()) if self.options.cache else None
        self._closed = threading.Event()
        self._clients: dict[str, Client] = {}

    def model(self, name: str) -> Model:
        """A model by its LiteLLM name. Under a cost limit, one with no known price is refused here."""
        if name in self._clients:
            return self._clients[name]
        if not name.strip():
            raise InputError('The model has no name. Give one like "openai/gpt-4.1".')
        if find_spec("litellm") is None:
            raise InputError(MISSING_EXTRA)
        client = Client(
            name,
            api_base=self.options.api_base,
            budget=self._budget,
            cache=self._cache,
            retries=self._retries,
            closed=self._closed,
        )
        if self.options.cost_limit is not None and not client.provider.has_price():
            raise InputError(
                f"The price of {name} is unknown, so --cost-limit cannot be kept. "
                "Leave it out, or use a model whose price LiteLLM lists."
            )
        return self._clients.setdefault(name, client)

    def verify(self) -> None:
        """Fail now, without a request, if any model handed out lacks a provider or a key."""
        for client in self._clients.values():
            _ = client.provider

    def usage(self) -> dict[str, Usage]:
        """What each stage has used so far."""
        return self._budget.by_stage()

    def total(self) -> Usage:
        return self._budget.total()

    def close(self) -> None:
        self._closed.set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
