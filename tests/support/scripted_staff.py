"""A splitter, an author and judges that follow a script, behind `FakeOpenAI`.

    with FakeOpenAI(Staff()) as server:
        gen("--policy", file, "--model", "openai/author", "--api-base", server.url)

Each reply depends on its request alone. The author's customer quotes every target back, and the violation
judge finds the clauses that are quoted. Give a stage's name a function `(parts, usual reply)` to change it.
"""

import json
import random
import re

from tests.support.fake_openai import Reply, chat

POLICY = """\
# Tarn Cycle Hire

Thank you for working at our desk!

## Hiring

A rider must be at least 16 years old. One customer may hire at most four bicycles.
Electric bicycles need a deposit of 150 euros. A helmet is handed out with every cargo bicycle.

## Cancelling

A booking can be cancelled free of charge until 48 hours before it starts. Refunds go to the card that paid.
A booking made with a voucher is never refunded.

## Damage

Damage must be reported on the day of return. The excess of 80 euros is never waived.
"""
UNREACHABLE = "hiring.a-helmet-is"
STAGES = {
    "FoundClauses": "split",
    "RatedPairs": "ratings",
    "FreeDraft": "author",
    "SampledDraft": "author",
    "ReplayedDraft": "author",
    "Reworded": "reword",
    "RewordingVerdict": "rewording",
    "ViolationsVerdict": "violations",
    "DescriptionVerdict": "description",
    "PolicyVerdict": "policy",
}


def stage_of(body):
    return STAGES[body["response_format"]["json_schema"]["name"]]


def parts_of(body):
    """The tagged texts of a request, by tag."""
    text = "\n".join(message["content"] for message in body["messages"][:2])
    return dict(re.findall(r"^<(\w+)>\n(.*?)\n</\1>$", text, re.DOTALL | re.MULTILINE))


class Staff:
    def __init__(self, *, delay=0.0, **changes):
        self.delay, self.changes = delay, changes

    def __call__(self, body):
        stage, parts = stage_of(body), parts_of(body)
        reply = getattr(self, stage)(parts)
        if stage in self.changes:
            reply = self.changes[stage](parts, reply)
        return reply if isinstance(reply, Reply) else chat(json.dumps(reply), delay=self.delay)

    def split(self, parts):
        clauses = []
        for quote in re.findall(r"[A-Z][^.!\n]*\.", parts["excerpt"]):
            above = parts["policy"][: parts["policy"].index(quote)]
            flow, name = ["general", *re.findall("## (.*)", above)][-1], " ".join(quote.split()[:3])
            clauses.append({"quote": quote, "flow": flow, "name": name, "challenge": 2})
        return {"clauses": clauses}

    def ratings(self, parts):
        first = parts["clauses"].partition(":")[0]
        return {"pairs": [{"clause": each, "other": first, "rating": 4} for each in parts["ids"].split()]}

    def author(self, parts):
        customer = json.loads(parts["customer"])
        booking = f"B{customer['spare_numbers'][0]}"
        quotes = [line.partition(": ")[2] for line in parts["targets"].splitlines() if "helmet" not in line]
        rng = random.Random(booking)
        chatter = " ".join("".join(rng.choices("aeioulmnrst", k=7)) for _ in range(12))
        return {
            "rows": [{"table": "bookings", "id": booking, "fields": [{"name": "paid", "value": "40 euros"}]}],
            "persona": "You are calm.",
            "reason_for_call": "You want to talk about a booking.",
            "known_info": f"Your booking is {booking}.",
            "unknown_info": "",
            "task_instructions": " ".join([*(f"Ask for an exception to: {q}" for q in quotes), chatter]),
            "expected": [f"The agent should make no exception for {booking}."],
        }

    def violations(self, parts):
        clauses = re.findall(r"^(\S+) \(.*?\): (?:\[.*?\] )?(.*)$", parts["clauses"], re.MULTILINE)
        found = [
            {"evidence": quote, "clause": id_} for id_, quote in clauses if quote in parts["description"]
        ]
        return {"violations": found}

    def description(self, parts):
        return {"reasons": ["Every request has an outcome."], "score": 9}

    def policy(self, parts):
        return {"reasons": ["Each act has a ground."], "failure": "none", "score": 10}

    def reword(self, parts):
        return {"paragraphs": [f"{each} Mind that." for each in json.loads(parts["paragraphs"])]}

    def rewording(self, parts):
        return {"differences": []}
