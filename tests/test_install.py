"""The package as users install it. Set CLAUSEWALK_TEST_PYTHON to try another interpreter."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.support.manual import ROOT, commands

pytestmark = pytest.mark.install
PYTHON = os.environ.get("CLAUSEWALK_TEST_PYTHON", sys.executable)
BESIDE_NAMESAKES = """
import generator, policies
import clausewalk
assert clausewalk.generate("retail", n=3).summary.tasks == 3
import quality
assert policies.MINE and generator.MINE and quality.MINE
"""


def run(*command, cwd=None):
    done = subprocess.run([str(part) for part in command], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def clone(tmp_path):
    """The tracked files as they are now, in a repository of their own. Links are left out, as on Windows."""
    folder = tmp_path / "clone"
    for name in run("git", "ls-files", "-z", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    run("git", "init", "-q", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run(
        "git",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.com",
        "commit",
        "-qm",
        "Test",
        cwd=folder,
    )
    return folder


@pytest.mark.parametrize("source", ["wheel", "git", "editable"])
def test_the_installed_package_works_in_any_folder(source, clone, tmp_path, airline_run):
    programs = tmp_path / "environment" / "bin"
    run(PYTHON, "-m", "venv", programs.parent)
    if source == "wheel":
        run(programs / "pip", "wheel", "-q", "--no-deps", "-w", tmp_path / "dist", clone)
        (wheel,) = (tmp_path / "dist").iterdir()
        tops = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
        assert {name for name in tops if not name.endswith(".dist-info")} == {"clausewalk"}
        run(programs / "pip", "install", "-q", wheel)
    elif source == "git":
        run(programs / "pip", "install", "-q", f"git+{clone.as_uri()}")
    else:
        run(programs / "pip", "install", "-q", "-e", clone)
    if source != "editable":
        shutil.rmtree(clone)
    folder = tmp_path / "mes données d'été"
    (folder / "policies").mkdir(parents=True)
    for name in ("policies/__init__.py", "generator.py", "quality.py"):
        (folder / name).write_text("MINE = True\n")
    run(programs / "python", "-c", BESIDE_NAMESAKES, cwd=folder)

    def gen(*arguments):
        return run(programs / "gen", *arguments, cwd=folder)

    report = json.loads(gen("--domain", "airline", "--n", 100, "--json"))
    assert (report["tasks"], report["coverage"]) == (100, 1.0)
    made = folder / "outputs" / "airline" / "tasks.jsonl"
    assert made.read_bytes() == (airline_run.path / "tasks.jsonl").read_bytes()
    assert json.loads(gen("audit", "outputs/airline", "--json"))["findings"] == []
    gen("export", "outputs/airline", "--format", "tau1", "--out", "first")
    gen("init", "shop")
    assert json.loads(gen("--domain", "./shop", "--n", 20, "--json"))["coverage"] == 1.0
    gen("init", "mine", "--from", "airline")
    assert json.loads(gen("--domain", "./mine", "--n", 5, "--json"))["tasks"] == 5
    assert gen("--version").startswith("clausewalk ")


def test_the_readmes_first_command_runs_the_main_job(clone):
    assert "100 tasks in outputs/airline" in run(
        "bash", "-ec", commands(ROOT / "README.md", "sh install")[0], cwd=clone
    )
    assert run("git", "status", "--porcelain", cwd=clone) == ""
