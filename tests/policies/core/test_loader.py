import sys
from types import ModuleType

import pytest

from clausewalk.api.init import init
from clausewalk.policies.core import loader
from clausewalk.policies.core.loader import load_pack, load_recorded_pack
from clausewalk.policies.core.pack_code import load_domain

# A copy of the airline pack as the first release had it, cut down to one tool.
OLD_COPY = {
    "records.py": "FEE = 50\n",
    "tools.py": """
from policies.airline.records import FEE
from policies.core.tool import tool

@tool()
def fee(db):
    import policies.core.spelling
    return policies.core.spelling.money(FEE)
""",
    "pack.py": """
import policies.devices.conduct as conduct
from policies import devices
from policies.airline import tools
from policies.core.pack import Domain, declared
from policies.core.scene import Customer
from policies.core.tool import Tool

assert devices.Twist and conduct.aside
domain = Domain(tools=declared(Tool, tools))
""",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")


def fee(folder):
    (tool,) = load_domain(folder).tools
    return tool.run({}, {})[1]


def test_a_first_release_copy_runs_its_own_files_and_sees_an_edit(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    write(tmp_path, OLD_COPY)
    assert fee(tmp_path) == "$50"
    write(tmp_path, {"records.py": "FEE = 60\n"})
    assert fee(tmp_path) == "$60"
    assert {path.name for path in tmp_path.iterdir()} == set(OLD_COPY)


def test_a_users_own_policies_package_is_left_alone(tmp_path, monkeypatch):
    theirs = ModuleType("policies")
    theirs.LIMIT = 3
    monkeypatch.setitem(sys.modules, "policies", theirs)
    write(tmp_path, OLD_COPY | {"records.py": "from policies import LIMIT as FEE\n"})
    assert fee(tmp_path) == "$3"
    assert sys.modules["policies"] is theirs
    assert "policies.core" not in sys.modules


def test_a_first_release_pack_that_builds_on_a_built_in_still_reaches_it(tmp_path):
    write(tmp_path, {"pack.py": "from policies.retail.pack import domain\n"})
    assert [tool.name for tool in load_domain(tmp_path).tools] == list(load_pack("retail").tools)


def test_a_folder_goes_before_a_built_in_pack_unless_a_run_names_it(tmp_path, monkeypatch):
    built_in = init(tmp_path / "installed" / "hire")
    monkeypatch.setattr(loader, "BUILT_IN", built_in.parent)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hire").mkdir()
    assert load_pack("hire").folder == built_in, "a folder that is no pack does not count"
    own = init(tmp_path / "hire")
    assert (load_pack("hire").folder, load_pack("hire").reference) == (own, str(own))
    assert load_recorded_pack("hire").folder == built_in


@pytest.mark.parametrize("name", ["airline", "retail"])
def test_a_stock_pack_goes_before_a_folder(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    own = init(tmp_path / name)
    assert load_pack(name).reference == name
    assert load_pack(f"./{name}").folder == own
