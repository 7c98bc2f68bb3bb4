import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import clausewalk
from tests.support.manual import ROOT, blocks


@pytest.fixture(scope="package")
def run(tmp_path_factory):
    """Sixteen tasks. Logs go elsewhere, so that it stays as it is."""
    return clausewalk.generate("airline", n=16, out=tmp_path_factory.mktemp("harness") / "run")


@pytest.fixture(scope="package")
def tasks(run):
    return list(run.tasks())


@pytest.fixture
def follow(tmp_path):
    """Does what a page of the docs says, with the model `gold` and the customer on the given server."""

    def follow(page, url, **variables):
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        local = {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": "scripted", "NO_PROXY": "127.0.0.1", "PATH": path}
        for kind, code in blocks(ROOT / "docs" / page):
            code = re.sub(r"(--user-llm openai/|user=openai/)MODEL", r"\1customer", code)
            code = code.replace("MODEL", "gold").replace("CUSTOMER", "customer")
            if code.startswith("inspect "):
                # Inspect's own "openai" speaks the Responses API, which the server lacks.
                code = code.replace("openai/", "openai-api/openai/")
            if kind.endswith(".py"):
                (tmp_path / kind.split()[1]).write_text(code, "utf-8")
            elif kind == "sh key":
                done = subprocess.run(
                    ["bash", "-ec", code],
                    cwd=tmp_path,
                    env=os.environ | local | variables,
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    text=True,
                )
                assert done.returncode == 0, f"{code}\n{done.stdout[-2000:]}\n{done.stderr[-2000:]}"
                yield done

    return follow
