"""A reader of a pack's cases that answers as a pack known to be right does."""

import json
import re

from clausewalk.quality.pack_check import reader
from clausewalk.quality.pack_check.rulings import ruling_of


class ScriptedReader:
    """Call it with a request's text. It finds each case by the text that the check made of it."""

    def __init__(self, monkeypatch, right_pack, verdict=None):
        self.pack, self.verdict, self.cases = right_pack, verdict, {}
        case_text = reader.case_text

        def remembered(example):
            self.cases[case_text(example)] = example
            return case_text(example)

        monkeypatch.setattr(reader, "case_text", remembered)

    def __call__(self, text):
        if "<sentences>" in text:
            listed = re.findall(r"^(\d+)\. (.*)", text.rpartition("<sentences>")[2], re.MULTILINE)
            demands = [int(n) for n, words in listed if re.search(r"\b(may|can|cannot|costs)\b", words)]
            return {"numbers": demands}
        if "<citations>" in text:
            cited = re.findall(r'^(\d+)\. (.*)\n +{"id":"(.*?)"', text, re.MULTILINE)
            return {"numbers": [int(n) for n, words, clause in cited if self.is_unrelated(words, clause)]}
        cases = re.findall(r"^(\d+)\. (Customer: .*\nRecords: .*)", text, re.MULTILINE)
        return {"cases": [self.answer(int(number), self.cases[case]) for number, case in cases]}

    def is_unrelated(self, sentence, clause):
        return clause in self.pack.clause and self.pack.clause[clause].quote.rstrip(".") not in sentence

    def answer(self, number, example):
        right = example.model_copy(update={"ruling": ruling_of(self.pack, example)})
        return {
            "case": number,
            "reason": "The policy says so.",
            "tool": example.action if example.action in self.pack.tools else "",
            "json_arguments": json.dumps(example.arguments | right.ruling.amounts),
            "verdict": self.verdict or reader.verdict_of(self.pack, right),
            "json_duties": json.dumps(right.ruling.model_dump()["duties"]),
        }
