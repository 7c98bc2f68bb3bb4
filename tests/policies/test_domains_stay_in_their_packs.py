import re
from pathlib import Path

from clausewalk.policies.core.loader import built_in_names
from clausewalk.policies.core.pack_code import BUILT_IN

ROOT = Path(__file__).parents[2]


def test_no_shipped_file_outside_a_pack_names_its_domain():
    assert built_in_names() == ["airline", "retail"]
    files = [
        path
        for package in ("clausewalk", "generator", "policies", "quality")
        for path in (ROOT / package).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    ]
    assert len(files) > 100
    naming = [
        f"{path.relative_to(ROOT)} names {name}"
        for name in built_in_names()
        for path in files
        if not path.resolve().is_relative_to((BUILT_IN / name).resolve())
        and re.search(name, path.read_text("utf-8", errors="replace"), re.IGNORECASE)
    ]
    assert naming == []
