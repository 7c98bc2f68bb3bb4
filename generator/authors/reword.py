"""A model as the voice of the rules author: it rewords a proved task and touches nothing else."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel

from clausewalk.generator.authors.model import findings_text
from clausewalk.generator.authors.rules import RulesAuthor
from clausewalk.generator.candidate import MAX_REPAIRS, FailedAttempt, gate
from clausewalk.generator.coordinator import Brief
from clausewalk.generator.split.names import squeezed
from clausewalk.llm.model import Model, UnusableReply, at_most, prompt, sections
from clausewalk.policies.core.pack import Pack
from clausewalk.quality.finding import Finding
from clausewalk.quality.judges.review import REWORDING
from clausewalk.quality.judges.rewording import paragraphs
from clausewalk.task.record import Scenario, Task

DRAWS = MAX_REPAIRS + 1


class Reworded(BaseModel):
    paragraphs: list[Annotated[str, at_most(characters=1900)]] = at_most(items=12)


class RewordingAuthor:
    """A faulty rewording is mended. After any other failure the rules draw again."""

    def __init__(self, pack: Pack, rules: RulesAuthor, model: Model) -> None:
        self._pack, self._rules, self._model = pack, rules, model
        self._prefix = prompt(Path(__file__).with_name("reword.md"))
        self.unreachable = rules.unreachable

    def write(self, brief: Brief, failures: Sequence[FailedAttempt]) -> Task | Finding:
        last = failures[-1] if failures else None
        if last and last.draft and last.draft.original and last.findings[0].check == REWORDING:
            earlier = {"attempt": _listing(last.draft.scenario), "findings": findings_text(last.findings)}
            return self._reword(last.draft, last.draft.original, earlier, len(failures))
        # What the offline checks reject is worth neither a call nor one of the model's repairs.
        for attempt in range(len(failures) * DRAWS, (len(failures) + 1) * DRAWS):
            draft = self._rules.draw(brief, attempt)
            findings = [draft] if isinstance(draft, Finding) else gate(self._pack, draft)
            if isinstance(draft, Task) and not findings:
                return self._reword(draft, draft.scenario, {}, len(failures))
        return findings[0]

    def _reword(
        self, task: Task, original: Scenario, earlier: dict[str, str], attempt: int
    ) -> Task | Finding:
        count = len(paragraphs(original))

        def check(reply: Reworded) -> str | None:
            fits = len(reply.paragraphs) == count and all(map(str.strip, reply.paragraphs))
            return None if fits else f"Give exactly {count} paragraphs, none of them empty."

        body = sections(persona=original.persona, paragraphs=_listing(original), **earlier)
        try:
            reply = self._model.ask("reword", self._prefix, body, Reworded, check=check, salt=str(attempt))
        except UnusableReply as error:
            return Finding(check="author", detail=str(error))
        reason, *rest = map(squeezed, reply.paragraphs)
        words = {"reason_for_call": reason, "task_instructions": "\n\n".join(rest)}
        return task.model_copy(update={"scenario": original.model_copy(update=words), "original": original})


def _listing(scenario: Scenario) -> str:
    return json.dumps(paragraphs(scenario), ensure_ascii=False, indent=0)
