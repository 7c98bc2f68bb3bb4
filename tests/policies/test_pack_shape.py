import ast
import sys

import pytest

from clausewalk.policies.core.pack_code import BUILT_IN, CODE

PACKS = sorted(
    path.parent.name for path in BUILT_IN.glob(f"*/{CODE}") if path.parent.name not in ("core", "data")
)
MODULES = {"pack", "records", "tools", "rules", "views", "detours", "stage", "requests"}


def test_there_are_packs_to_check():
    assert {"airline", "retail", "starter"} <= set(PACKS)


@pytest.mark.parametrize("name", PACKS)
def test_a_pack_has_the_usual_modules_and_no_others(name):
    folder = BUILT_IN / name
    modules = {path.relative_to(folder).parts[0].removesuffix(".py") for path in folder.rglob("*.py")}
    assert modules - {"__init__", "tau1_tools", "terms"} == MODULES


@pytest.mark.parametrize("name", PACKS)
def test_a_pack_imports_only_the_public_module_and_its_own_files(name):
    folder, imported = BUILT_IN / name, set()
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                imported.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level:
                assert node.level <= len(path.relative_to(folder).parts), f"{path} reaches out of its pack"
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module)
    outside = {module for module in imported if module.split(".")[0] not in sys.stdlib_module_names}
    assert outside - {"pydantic", "typing_extensions"} == {"clausewalk.pack"}
