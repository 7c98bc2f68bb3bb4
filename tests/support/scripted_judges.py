"""Judges for the scripted server. Each maps a request's body to a reply."""

import json
import re

from clausewalk.quality.judges.shown import description_text
from tests.support.fake_openai import chat


def judge(score, violated=lambda prompt: [], failure="prohibited_action"):
    """`score(measure, prompt)` and `violated(prompt)` see all that the model is sent."""

    def reply(body):
        parts = [message["content"] for message in body["messages"]]
        prompt = "\n".join(part if isinstance(part, str) else part[0]["text"] for part in parts)
        if "List the clauses that the task violates" in prompt:
            evidence = " ".join(part_of(prompt, "description").split()[:3])
            return chat(
                json.dumps({"violations": [{"evidence": evidence, "clause": c} for c in violated(prompt)]})
            )
        measure = "policy" if "Kinds of failure" in prompt else "description"
        answer = {"reasons": ["Scripted."], "score": score(measure, prompt)}
        if measure == "policy":
            answer["failure"] = "none" if answer["score"] >= 8 else failure
        return chat(json.dumps(answer))

    return reply


def part_of(prompt, label):
    return re.findall(rf"<{label}>\n(.*?)\n</{label}>", prompt, re.DOTALL)[-1]


always_ten = judge(lambda measure, prompt: 10)


def oracle(tasks, policy):
    """It knows the sound tasks by heart, and gives 3 to anything else."""
    known = {description_text(task.scenario): task for task in tasks}

    def score(measure, prompt):
        task = known.get(part_of(prompt, "description"))
        intact = task and part_of(prompt, "expected") == "\n".join(f"- {line}" for line in task.expected)
        return 10 if intact and (measure == "description" or policy.strip() in prompt) else 3

    def violated(prompt):
        task = known.get(part_of(prompt, "description"))
        return task.violations if task and policy.strip() in prompt else []

    return judge(score, violated)
