"""A customer and an agent behind one loopback server, for `gen eval` and verifiers.

The customer opens with its task's id, so that the agent knows which script to follow, and leaves when it
has had an answer. `overlap` makes the first conversations wait until that many are under way at once.
"""

import json
import threading

from tests.support.fake_openai import chat, completion

WAIT_SECONDS = 120  # only so that conversations that do not overlap end


def tool_calls(*calls):
    """A reply that makes these calls, each a name and the text of its arguments."""
    made = [
        {"id": f"call_{number}", "type": "function", "function": {"name": name, "arguments": arguments}}
        for number, (name, arguments) in enumerate(calls)
    ]
    message = {"role": "assistant", "content": None, "tool_calls": made}
    return completion([{"index": 0, "message": message, "finish_reason": "tool_calls"}])


def text_of(message):
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


class Players:
    """`agents` maps each model name but "customer" to a function from a task to its `Script`."""

    def __init__(self, tasks, overlap=1, **agents):
        self.tasks, self.agents = {task.id: task for task in tasks}, agents
        self._overlap, self._opened = overlap, 0
        self._all_open = threading.Event()
        self._lock = threading.Lock()

    def __call__(self, body):
        messages = body["messages"]
        return self.customer(messages) if body["model"] == "customer" else self.agent(body["model"], messages)

    def task_of(self, messages):
        """The task of the customer that is sent these messages."""
        prompt = text_of(messages[0])
        return next(task for task in self.tasks.values() if task.scenario.text in prompt)

    def customer(self, messages):
        if any(message["role"] == "assistant" for message in messages):
            return chat("###STOP###")
        with self._lock:
            self._opened += 1
            if self._opened >= self._overlap:
                self._all_open.set()
        return chat(self.task_of(messages).id if self._all_open.wait(WAIT_SECONDS) else "")

    def agent(self, name, messages):
        task = self.tasks[text_of(next(message for message in messages if message["role"] == "user"))]
        script = self.agents[name](task)
        done = sum(message["role"] == "tool" for message in messages)
        if done >= len(script.calls):
            return chat(script.last_words)
        return tool_calls((script.calls[done].name, json.dumps(script.calls[done].arguments)))
