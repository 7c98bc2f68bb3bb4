"""The page that every report shares: its frame, styles and script."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from pydantic_core import to_json

from clausewalk.plumbing.files import replacing

TEMPLATES = Path(__file__).parent / "templates"
SCRIPTS = "page.js", "list.js", "records.js", "tasks.js", "conversations.js"
NOT_MEASURED = "not measured"


@dataclass(frozen=True, slots=True)
class Section:
    """A part of a page. `title` is its heading and its entry in the menu, which links to `anchor`."""

    anchor: str
    title: str
    template: str
    values: dict[str, Any]


def section(anchor: str, title: str, template: str, /, **values: Any) -> Section:
    """`template` is the name of a file in `templates/`, and `values` are what it sees."""
    return Section(anchor, title, template, values)


def write_page(path: Path, sections: Sequence[Section], *, title: str, kind: str, about: str = "") -> None:
    """`kind` stands above the title, and `about` below it."""
    script = "\n".join((TEMPLATES / name).read_text("utf-8") for name in SCRIPTS)
    page = _environment().get_template("page.html")
    pieces = page.generate(
        sections=sections,
        title=title,
        kind=kind,
        about=about,
        body=_body,
        style=Markup((TEMPLATES / "report.css").read_text("utf-8")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    with replacing(path) as file:
        file.writelines(pieces)


def embedded(value: Any) -> Markup:
    """JSON for a script element, which only a `<` could end."""
    return Markup(to_json(value, inf_nan_mode="strings").decode().replace("<", "\\u003c"))


def _body(part: Section) -> Any:
    """In pieces, so that the task list is never held as one string."""
    return map(Markup, _environment().get_template(part.template).generate(part.values))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # each template is rendered once, so compiling it is most of its cost
    )
    environment.filters |= {"number": _number, "percent": _percent}
    return environment


def _number(value: float | None, digits: int = 0) -> str:
    return NOT_MEASURED if value is None else f"{value:,.{digits}f}"


def _percent(share: float | None) -> str:
    """Only all is 100%, and only none 0%."""
    if share is None:
        return NOT_MEASURED
    if 0 < share < 1:
        share = min(max(share, 0.01), 0.99)
    return f"{share:.0%}"
