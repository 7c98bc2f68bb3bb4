"""A pack's examples: calls on small databases, each with what the policy says of it."""

import json
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from clausewalk.plumbing.errors import PackError
from clausewalk.plumbing.files import first_problem, write_text
from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.tool import Call

EXAMPLES = "examples.json"
NOBODY, PERSON = "nobody", "person"


class Ruling(BaseModel):
    """The clauses that a call `breaks` or, if none, the `amounts` to work out and the calls that are due."""

    model_config = ConfigDict(extra="forbid")

    breaks: list[ClauseId] = []
    amounts: dict[str, Any] = {}
    duties: list[Call] = []

    def __str__(self) -> str:
        if self.breaks:
            return f"refused ({', '.join(self.breaks)})"
        amounts = (f"{name} = {json.dumps(value)}" for name, value in self.amounts.items())
        duties = (f"call {call.name} {json.dumps(call.arguments)}" for call in self.duties)
        return ", ".join(["allowed", *amounts, *duties])


class Example(BaseModel):
    """`earlier` calls were made on the rows first, and `says` is what the customer claims.

    `confirmed_by` is "nobody", "person", or "model" and its name. `disputed` is a person's objection.
    """

    model_config = ConfigDict(extra="forbid")

    about: ClauseId | None = None
    words: str
    action: str
    arguments: dict[str, Any]
    says: dict[str, Any] = {}
    ruling: Ruling
    confirmed_by: str = NOBODY
    disputed: str | None = None
    earlier: list[Call] = []
    rows: dict[str, dict[str, Any]]

    @property
    def question(self) -> str:
        """Equal for examples that ask the same."""
        return self.model_dump_json(include={"action", "arguments", "says", "earlier", "rows"})


class Examples(BaseModel):
    """`policy_numbers` are those of the policy for which they were recorded.

    Examples that are not `binding` stop no run when they fail: their pack was copied to be rewritten.
    """

    model_config = ConfigDict(extra="forbid")

    format: Literal[1] = 1
    binding: bool = True
    policy_numbers: list[str] = []
    examples: list[Example] = []

    @property
    def confirmed_by_a_person(self) -> bool:
        return bool(self.examples) and all(each.confirmed_by == PERSON for each in self.examples)


def read_examples(folder: Path | None, *, encoding: str | None = None) -> Examples | None:
    if folder is None or not (folder / EXAMPLES).is_file():
        return None
    from clausewalk.plumbing.json_files import read_json

    try:
        return Examples.model_validate(read_json(folder / EXAMPLES, encoding=encoding))
    except ValidationError as error:
        raise PackError(f"{folder / EXAMPLES}: {first_problem(error)}. Fix it, or delete the file.") from None


def write_examples(folder: Path, examples: Examples) -> None:
    """One example a line, so that a change to the pack shows in a diff."""
    head = examples.model_dump_json(exclude={"examples"}).removesuffix("}")
    lines = ",\n".join(each.model_dump_json(exclude_defaults=True) for each in examples.examples)
    write_text(folder / EXAMPLES, f'{head},"examples":[\n{lines}\n]}}\n')
