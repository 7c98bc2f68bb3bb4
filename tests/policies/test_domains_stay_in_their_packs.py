import re
from pathlib import Path

from clausewalk.policies.core.loader import built_in_names
from clausewalk.policies.core.pack_code import BUILT_IN

ROOT = Path(__file__).parents[2]
ORDINARY_WORDS = {"bank", "library", "mobile"}


def mention(name):
    """An ordinary word names a domain only in quotes, in a path, after an option, or before "pack"."""
    if name not in ORDINARY_WORDS:
        return name
    return rf"""(?-i:["'`/]{name}["'`/]|(policies[./]|--domain |--from ){name}\b|\b{name} (pack|domain))"""


def test_an_ordinary_word_is_told_from_the_name_of_a_domain():
    for text in ('if name == "library":', "policies.library", "--from library", "the library pack"):
        assert re.search(mention("library"), text)
    assert not re.search(mention("library"), "Only the standard library is imported.")


def test_no_shipped_file_outside_a_pack_names_its_domain():
    assert {"airline", "library", "retail"} <= set(built_in_names())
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
        and re.search(mention(name), path.read_text("utf-8", errors="replace"), re.IGNORECASE)
    ]
    assert naming == []
