"""The policy's demands that no rule stands for."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from clausewalk.llm.model import Model, prompt, sections
from clausewalk.policies.core.clause import Clause, uncovered_text
from clausewalk.policies.core.pack import Pack

SENTENCES_A_CALL = 300


class Demanding(BaseModel):
    demanding: list[int]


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
    others = [Clause(id="also", flow="also", quote=passage) for passage in passages]
    return uncovered_text(pack.policy, [*pack.clauses, *others])


def read_demands(model: Model, pack: Pack) -> Demands:
    """The reader is shown every sentence, so that it cannot tell which have rules. Raises `UnusableReply`."""
    sentences = list(dict.fromkeys(uncovered_text(pack.policy, ())))
    every = [
        sentence
        for start in range(0, len(sentences), SENTENCES_A_CALL)
        for sentence in _demanding(model, pack.policy, sentences[start : start + SENTENCES_A_CALL])
    ]
    left = set(sentences_without_rule(pack))
    return Demands(every, [sentence for sentence in every if sentence in left])


def _demanding(model: Model, policy: str, sentences: Sequence[str]) -> list[str]:
    prefix = prompt(Path(__file__).with_name("sentences.md"), policy=policy)
    body = sections(sentences="\n".join(f"{number}. {text}" for number, text in enumerate(sentences, 1)))
    numbers = model.ask("demands", prefix, body, Demanding).demanding
    return [text for number, text in enumerate(sentences, 1) if number in numbers]
