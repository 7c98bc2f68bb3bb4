"""What judges, the splitter and the model author know of a language model, and how they prompt it."""

import hashlib
import json
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from pydantic import BaseModel, Field

from clausewalk.plumbing.errors import ClausewalkError

if TYPE_CHECKING:
    from jinja2 import Template

R = TypeVar("R", bound=BaseModel)


class UnusableReply(ClausewalkError):
    """The reply was still malformed after the re-asks. Reject what it was for; the run goes on."""

    status = 3


class Model(Protocol):
    """A language model that gives typed replies. Any number of threads may ask at once."""

    @property
    def name(self) -> str: ...

    def ask(
        self,
        stage: str,
        prefix: str,
        body: str,
        reply: type[R],
        *,
        check: Callable[[R], str | None] | None = None,
        salt: str = "",
    ) -> R:
        """One reply, counted under `stage`.

        `prefix` is what many calls share (the policy and instructions), so that providers can cache it,
        and `body` is what varies. `check` returns a complaint or nothing; a complaint goes back to the
        model, so it must depend on the reply alone. Equal requests share a reply unless their `salt`
        differs. Raises `UnusableReply`, or `ProviderError` when the run has to stop.
        """
        ...


def at_most(*, characters: int | None = None, items: int | None = None) -> Any:
    """A required reply field whose bound is in the schema only.

    Local servers enforce the bound, which makes a small model finish. Some hosted providers take it as a
    hint, and a reply that runs a little over is not worth paying for twice.
    Keep a bound below 2,000, or llama.cpp drops the whole schema.
    """
    bounds = {"maxLength": characters, "maxItems": items}
    return Field(json_schema_extra={name: bound for name, bound in bounds.items() if bound is not None})


def as_data(label: str, text: str) -> str:
    """The text between tags that it cannot close. It is not escaped, so that a model can quote it."""
    if re.search(rf"<\s*/\s*{re.escape(label)}", text, re.IGNORECASE):
        label += "-" + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
    return f"<{label}>\n{text.strip()}\n</{label}>"


def sections(**texts: str | None) -> str:
    """Each text as data under its keyword, in order. `None` is left out."""
    return "\n\n".join(as_data(label, text) for label, text in texts.items() if text is not None)


def prompt(file: Path, *, policy: str | None = None, **values: object) -> str:
    """A prefix: the policy if any, then a Jinja file, where `{{ text | data("label") }}` sets text apart."""
    parts = [
        sections(policy=policy),
        template(Path(__file__).with_name("data_notice.md")).render(),
        template(file).render(values),
    ]
    return "\n\n".join(part.strip() for part in parts if part)


@cache
def template(file: Path) -> "Template":
    from jinja2 import Environment, StrictUndefined  # offline runs load no prompt

    environment = Environment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters["data"] = lambda text, label: as_data(label, text)
    return environment.from_string(file.read_text(encoding="utf-8"))


def compact_json(value: object) -> str:
    """JSON for a prompt: no space and no escape that would cost tokens."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)
