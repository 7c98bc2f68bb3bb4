"""The policy's demands that no rule stands for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from clausewalk.llm.model import Model, as_data, compact_json, prompt
from clausewalk.policies.core.clause import Clause, uncovered_text
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.data.spec import Spec

SENTENCES_A_CALL = 300


class Picked(BaseModel):
    numbers: list[int]


@dataclass(frozen=True)
class Demands:
    """The sentences that a reader takes to forbid, require or price something, and those with no rule."""

    every: list[str]
    without_rule: list[str]

    @property
    def share_with_rule(self) -> float | None:
        return round(1 - len(self.without_rule) / len(self.every), 4) if self.every else None


def sentences_without_rule(pack: Pack) -> list[str]:
    """Those that neither a clause's quote nor, in a data pack, its other passages touch."""
    passages = [passage for each in pack.data.spec.clauses for passage in each.also] if pack.data else []
    return uncovered_text(pack.policy, [*pack.clauses, *_as_clauses(passages)])


def _as_clauses(passages: Sequence[str]) -> list[Clause]:
    return [Clause(id="passage", flow="passage", quote=passage) for passage in passages]


def read_demands(model: Model, pack: Pack) -> Demands:
    """The reader is shown every sentence, so that it cannot tell which have rules. Raises `UnusableReply`."""
    sentences = list(dict.fromkeys(uncovered_text(pack.policy, ())))
    every = _picked(model, "sentences", pack.policy, {sentence: sentence for sentence in sentences})
    left = set(sentences_without_rule(pack))
    if pack.data:
        left.update(_picked(model, "citations", pack.policy, _citations(pack.policy, pack.data.spec, every)))
    return Demands(every, [sentence for sentence in every if sentence in left])


def _citations(policy: str, spec: Spec, sentences: Sequence[str]) -> dict[str, str]:
    """Each sentence with the rules that cite it. Without this, citing a sentence would pass for a rule."""
    rules: dict[str, list[str]] = {}
    for clause in spec.clauses:
        untouched = set(uncovered_text(policy, _as_clauses([clause.quote, *clause.also])))
        rule = clause.model_dump(exclude={"quote", "also", "flow", "challenge"}, exclude_defaults=True)
        for sentence in sentences:
            if sentence not in untouched:
                rules.setdefault(sentence, []).append(compact_json(rule))
    return {each: "\n   ".join([each, *rules[each]]) for each in sentences if each in rules}


def _picked(model: Model, name: str, policy: str, texts: Mapping[str, str]) -> list[str]:
    """The keys of the texts that the model picks, when asked as the prompt of this name says."""
    prefix = prompt(Path(__file__).with_name(f"{name}.md"), policy=policy)
    keys, picked = list(texts), []
    for start in range(0, len(keys), SENTENCES_A_CALL):
        batch = dict(enumerate(keys[start : start + SENTENCES_A_CALL], 1))
        body = as_data(name, "\n".join(f"{number}. {texts[key]}" for number, key in batch.items()))
        numbers = model.ask("demands", prefix, body, Picked).numbers
        picked += [key for number, key in batch.items() if number in numbers]
    return picked
