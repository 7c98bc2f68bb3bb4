"""The commands in the README and the docs.

A block opened with ```sh needs nothing. One opened with ```sh install sets the project up, and one with
```sh key or ```sh files needs a provider, a harness, a person at the keyboard or a file of the reader's own.
"""

from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    return [(token.info, token.content) for token in tokens if token.type == "fence"]


def commands(page, info):
    return [content for kind, content in blocks(page) if kind == info]
