"""A `Model`: re-asks around the cache, around retries, around one request."""

import os
import random
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache, cached_property
from typing import Any

from pydantic import BaseModel

from clausewalk.llm.cache import Cache, request_key
from clausewalk.llm.completion import Completion, FailedCheck, Malformed, Message, parse, re_ask
from clausewalk.llm.keys import Secrets
from clausewalk.llm.model import R, UnusableReply
from clausewalk.llm.options import RetryOptions
from clausewalk.llm.provider import Failure, Provider
from clausewalk.llm.usage import Budget, Usage
from clausewalk.plumbing.errors import ProviderError

# A model that has been told twice what is wrong seldom gets it right the next time.
RE_ASKS = 2


def server_of(name: str, api_base: str | None) -> str | None:
    """The address at which the model is reached, unless that is its provider's own."""
    prefix = name.partition("/")[0].upper() if "/" in name else "OPENAI"
    return api_base or os.getenv(f"{prefix}_BASE_URL") or os.getenv(f"{prefix}_API_BASE")


class Client:
    """One model of a run. `Models` makes them, and gives them all the same budget."""

    def __init__(
        self,
        name: str,
        *,
        api_base: str | None,
        budget: Budget,
        cache: Cache | None,
        retries: RetryOptions,
        closed: threading.Event,
    ) -> None:
        self.name = name
        self._api_base, self._budget, self._cache = api_base, budget, cache
        self._retries, self._closed = retries, closed
        # The same name on another server is another model.
        self._server = server_of(name, api_base)
        self._lock = threading.Lock()
        self._under_way: dict[str, Future[Completion]] = {}

    @cached_property
    def provider(self) -> Provider:
        return Provider(self.name, self._api_base, Secrets(self._server))

    def ask(
        self,
        stage: str,
        prefix: str,
        body: str,
        reply: type[R],
        *,
        check: Callable[[R], str | None] | None = None,
        salt: str = "",
    ) -> R:
        messages = [{"role": "system", "content": prefix}, {"role": "user", "content": body}]
        keys, answered = [], False
        for _ in range(1 + RE_ASKS):
            keys.append(request_key(self.name, self._server, messages, _schema(reply), salt))
            # Malformed completions are cached too, so that a repeated run retraces the chain for free.
            completion = self._complete_once(keys[-1], stage, messages, reply)
            try:
                return parse(completion, reply, check)
            except Malformed as malformed:
                complaint = str(malformed)
                answered |= isinstance(malformed, FailedCheck)
            messages = [*messages, *re_ask(completion, complaint, reply)]
        # Nothing but noise is more likely the server's state than the model's answer, and may pass.
        if self._cache and not answered:
            for key in keys:
                self._cache.forget(key)
        raise UnusableReply(
            f"{self.name} gave no usable reply to {stage} in {1 + RE_ASKS} tries. {complaint}"
        )

    def _complete_once(
        self, key: str, stage: str, messages: list[Message], reply: type[BaseModel]
    ) -> Completion:
        """From an equal request under way, or the cache, or else the provider."""
        mine: Future[Completion] = Future()
        with self._lock:
            first = self._under_way.setdefault(key, mine)
        if first is not mine:
            shared = first.result()
            self._budget.record(stage, Usage(cached=1))
            return shared
        try:
            if completion := self._cache.get(key) if self._cache else None:
                self._budget.record(stage, Usage(cached=1))
            else:
                completion = self._call(stage, messages, reply)
                if self._cache:
                    self._cache.put(key, completion)
            mine.set_result(completion)
            return completion
        except BaseException as error:
            mine.set_exception(error)
            raise
        finally:
            with self._lock:
                del self._under_way[key]

    def _call(self, stage: str, messages: list[Message], reply: type[BaseModel]) -> Completion:
        provider, attempt = self.provider, 1
        # The slot is kept while waiting, so that a provider that asks for a pause gets one.
        with self._budget.slot(self.name, stage):
            while not self._closed.is_set():
                outcome = provider.send(messages, reply, self._retries.timeout)
                if not isinstance(outcome, Failure):
                    completion, usage = outcome
                    self._budget.record(stage, usage, self.name)
                    return completion
                if outcome.too_long:
                    # One long task should not end the run. If all are too long, the loop stops and says so.
                    raise UnusableReply(
                        f"The request for {stage} is too long for {self.name}. {outcome.advice}."
                    )
                (self._retries.sleep or self._closed.wait)(self._wait_after(outcome, attempt))
                self._budget.record(stage, Usage(retries=1))
                attempt += 1
        raise ProviderError("The run was stopped. Run the same command again to resume.")

    def _wait_after(self, failure: Failure, attempt: int) -> float:
        """Seconds until the next attempt. Raises when there should be none."""
        if not failure.transient:
            how = "failed"
        elif attempt >= self._retries.attempts:
            how = f"failed {attempt} times"
        elif failure.wait and failure.wait > self._retries.longest_wait:
            how = f"asks for a wait of {failure.wait:.0f} seconds"
        else:
            # Jitter keeps the threads that failed together from returning together.
            jitter = random.SystemRandom().uniform(1, 1.25)
            return failure.wait or self._retries.first_wait * 2.0 ** (attempt - 1) * jitter
        raise ProviderError(
            f"{self.name} {how} ({failure.detail}). {failure.advice}, then run the command again to resume."
        )


@cache
def _schema(reply: type[BaseModel]) -> dict[str, Any]:
    return reply.model_json_schema()
