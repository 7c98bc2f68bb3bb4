"""The README and the docs say what the product does."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from clausewalk.cli import build_app
from tests.support.manual import PAGES, ROOT, blocks, commands

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
RUNNABLE = [page for page in PAGES if commands(page, "sh") or commands(page, "python")]


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_every_command_that_needs_no_key_runs(page, tmp_path):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    runners = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}
    for kind, code in blocks(page):
        if kind in runners:
            done = subprocess.run(
                [*runners[kind], code], cwd=tmp_path, env=environment, capture_output=True, text=True
            )
            assert done.returncode == 0, f"{code}\n{done.stderr}"


@each_page
def test_every_command_is_in_a_block_that_says_what_it_needs(page):
    for kind, code in blocks(page):
        if re.search(r"^(gen|python3?|pip|pytest) ", code, re.MULTILINE):
            assert kind in ("sh", "sh install", "sh key", "sh files"), code


def command_tree():
    root = typer.main.get_command(build_app())
    return {"": root, **root.commands}


def flags(command):
    return {name for option in command.params for name in option.opts if name.startswith("--")}


@each_page
def test_commands_that_cannot_be_run_here_use_real_flags(page):
    tree = command_tree()
    for code in (*commands(page, "sh key"), *commands(page, "sh files")):
        for line in code.replace("\\\n", " ").splitlines():
            if line.startswith("gen "):
                words = shlex.split(line, comments=True)[1:]
                command = tree[""] if words[0].startswith("-") else tree[words[0]]
                assert {word for word in words if word.startswith("--")} <= flags(command), line


def test_the_commands_page_has_every_command_and_flag():
    text = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    for name, command in command_tree().items():
        assert f"gen {name}" in text
        assert [flag for flag in flags(command) if not re.search(rf"{flag}\b(?!-)", text)] == []


def test_the_task_that_opens_concepts_is_a_real_one(airline_run):
    page = ROOT / "docs" / "concepts.md"
    text = page.read_text(encoding="utf-8")
    task = airline_run.task(re.search(r"gen show \S+ (\d+)", text)[1])
    rows, gold = commands(page, "text")

    quotes = re.findall(r"^> (.+)", text, re.MULTILINE)
    assert quotes and all(quote in task.scenario.task_instructions for quote in quotes)
    for line in rows.splitlines():
        row_id, *fields = line.split()
        row = task.rows["reservations"][row_id]
        assert set(fields) <= {f"{name}={value}" for name, value in row.items()}
    assert gold.splitlines() == [f"{call.name} {json.dumps(call.arguments)}" for call in task.actions]
    assert all(f"`{clause}`" in text for clause in task.violations)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)", page.read_text(encoding="utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            assert anchor in anchors(target), link


def test_every_help_text_has_an_example(gen):
    for name in command_tree():
        result = gen(*filter(None, [name]), "--help")
        assert result.status == 0 and "Examples:" in result.out, name
