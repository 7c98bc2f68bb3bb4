"""The scripted parties of a conversation that τ-bench itself runs."""

import ast
import json
from collections import Counter

from tests.support.fake_openai import chat
from tests.support.scripted_chat import tool_calls


class Cast:
    """The customer, the agent and the judge behind one server, told apart by model name.

    `marks` has, for each task, texts that the customer's prompt holds for that task alone.
    """

    def __init__(self, scripts, marks, judge=None, judge_reply=None):
        self.scripts = {id_: each if isinstance(each, list) else [each] for id_, each in scripts.items()}
        self.marks, self.judge, self.begun = marks, judge, Counter()
        self.judge_reply = judge_reply or (lambda results: json.dumps({"results": results}))

    def __call__(self, body):
        return {"customer": self._customer, "agent": self._agent, "judge": self._judge}[body["model"]](
            body["messages"]
        )

    def _customer(self, messages):
        if any(message["role"] == "assistant" for message in messages):
            return chat("###STOP###")
        prompt = " ".join(messages[0]["content"].split())
        for id_, texts in self.marks.items():
            if all(" ".join(text.split()) in prompt for text in texts):
                self.begun[id_] += 1
                return chat(f"{self.begun[id_] - 1} {id_}")
        return chat("Hello.")

    def _agent(self, messages):
        trial, id_ = next(m["content"] for m in messages if m["role"] == "user").split(" ", 1)
        script = self.scripts[id_][int(trial) % len(self.scripts[id_])]
        done = sum(message["role"] == "tool" for message in messages)
        if done == len(script.calls):
            return chat(script.last_words)
        return tool_calls((script.calls[done].name, json.dumps(script.calls[done].arguments)))

    def _judge(self, messages):
        conversation, assertions = messages[-1]["content"].rsplit("expectedOutcomes:", 1)
        results = [
            {
                "expectedOutcome": each,
                "reasoning": "scripted",
                "metExpectation": self.judge(each, conversation),
            }
            for each in ast.literal_eval(assertions.strip())
        ]
        return chat(self.judge_reply(results))
