"""The model that writes a data pack, and revises it."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from pydantic import BaseModel

from clausewalk.formats.tool_definitions import ToolDefinition
from clausewalk.llm.model import Model, compact_json, prompt, sections
from clausewalk.plumbing.files import UTF8, read_text
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.loader import POLICY
from clausewalk.policies.core.pack_code import BUILT_IN
from clausewalk.policies.data.reading import SPEC
from clausewalk.policies.data.spec import Spec
from clausewalk.policies.data.tasks.wording import FRAMES

# The pack for a part of this size fits in one reply of any current model.
PART_CHARACTERS = 9_000


class Edit(BaseModel):
    old: str
    new: str


class LeftOut(BaseModel):
    sentence: str
    why: str


class Unmodelled(BaseModel):
    name: str
    why: str


class PackReply(BaseModel):
    pack_toml: str
    edits: list[Edit]
    append: str
    left_out: list[LeftOut]
    unmodelled_tools: list[Unmodelled]


@dataclass(frozen=True)
class Draft:
    """`left_out` has the author's reason by sentence, and `unmodelled_tools` by name."""

    toml: str = ""
    left_out: dict[str, str] = field(default_factory=dict)
    unmodelled_tools: dict[str, str] = field(default_factory=dict)

    def reason_for(self, sentence: str) -> str:
        """Why it was left out, or "". The author may quote more or less than one sentence."""
        for quoted, why in self.left_out.items():
            if quoted.strip() and (quoted in sentence or sentence in quoted):
                return why
        return ""


class PackAuthor:
    def __init__(
        self, model: Model, policy: str, tools: Sequence[ToolDefinition], sample: Database | None
    ) -> None:
        self._model, self._policy = model, policy
        example = min(sorted(BUILT_IN.glob(f"*/{SPEC}")), key=lambda path: path.stat().st_size)
        self._prefix = prompt(
            Path(__file__).with_name("author.md"),
            policy=policy,
            schema=compact_json(Spec.model_json_schema()),
            example_policy=read_text(example.with_name(POLICY), encoding=UTF8),
            example_pack=read_text(example, encoding=UTF8),
            wording=compact_json({name: sentences[0] for name, sentences in FRAMES.items()}),
            tools="\n".join(compact_json(asdict(each)) for each in tools),
            sample=sample and compact_json(sample),
        )

    def write(self) -> Draft:
        """A long policy is written flow by flow, each part added to the draft of those before."""
        draft, parts = Draft(), list(_parts(self._policy))
        if len(parts) == 1:
            return self._ask(draft, work="Write the pack.")
        for number, part in enumerate(parts, 1):
            draft = self._ask(draft, work=f"Write the pack for part {number} of {len(parts)}.", part=part)
        return draft

    def revise(self, draft: Draft, findings: Sequence[str]) -> Draft:
        return self._ask(draft, work="Mend the draft.", findings="\n".join(f"- {each}" for each in findings))

    def _ask(self, draft: Draft, *, work: str, **given: str | None) -> Draft:
        def complaint(reply: PackReply) -> str | None:
            try:
                return None if _edited(draft.toml, reply).strip() else "The pack is empty. Give pack_toml."
            except ValueError as error:
                return str(error)

        body = f"{sections(draft=draft.toml or None, **given)}\n\n{work}".lstrip()
        reply = self._model.ask("compile", self._prefix, body, PackReply, check=complaint)
        return Draft(
            _edited(draft.toml, reply),
            draft.left_out | {each.sentence: each.why for each in reply.left_out},
            draft.unmodelled_tools | {each.name: each.why for each in reply.unmodelled_tools},
        )


def _edited(toml: str, reply: PackReply) -> str:
    toml = reply.pack_toml or toml
    for edit in reply.edits:
        if not edit.old or toml.count(edit.old) != 1:
            raise ValueError(
                f"The old text {compact_json(edit.old)} occurs {toml.count(edit.old)} times, not once."
            )
        toml = toml.replace(edit.old, edit.new)
    return f"{toml.rstrip()}\n\n{reply.append.strip()}".rstrip() + "\n"


def _parts(policy: str) -> Iterator[str]:
    """Cut before a heading once a part is half full, and between any lines once it is full."""
    if len(policy) <= PART_CHARACTERS:
        yield policy
        return
    part = ""
    for line in policy.splitlines(keepends=True):
        room = PART_CHARACTERS // 2 if line.startswith("#") else PART_CHARACTERS
        if len(part) > room:
            yield part
            part = ""
        part += line
    yield part
