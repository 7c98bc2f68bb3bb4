"""A `Model` that answers from a script, for tests that need no HTTP."""

import json
from types import SimpleNamespace

from pydantic import ValidationError

from clausewalk.llm.model import UnusableReply


class ScriptedModel:
    """Each reply is a JSON value or a function of the request. The last one repeats."""

    def __init__(self, *replies, name="scripted"):
        self.name = name
        self.replies = replies
        self.requests = []

    def ask(self, stage, prefix, body, reply, *, check=None, salt=""):
        complaint = None
        for _ in range(3):
            request = SimpleNamespace(
                stage=stage, prefix=prefix, body=body, reply=reply, salt=salt, complaint=complaint
            )
            self.requests.append(request)
            answer = self.replies[min(len(self.requests), len(self.replies)) - 1]
            try:
                value = reply.model_validate_json(json.dumps(answer(request) if callable(answer) else answer))
            except ValidationError as error:
                complaint = str(error)
                continue
            if not (complaint := check and check(value)):
                return value
        raise UnusableReply(complaint)
