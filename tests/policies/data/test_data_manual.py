"""The page on data packs is all that a pack's author needs."""

import re

from clausewalk.policies.core.loader import load_pack
from clausewalk.policies.data.functions import ALLOWED
from clausewalk.policies.data.spec import Spec
from clausewalk.policies.data.tasks.examples import examples
from clausewalk.policies.data.tasks.wording import FRAMES
from tests.support.manual import ROOT, commands

PAGE = ROOT / "docs" / "data-packs.md"


def test_the_page_names_every_key_function_and_sentence():
    schema = Spec.model_json_schema()
    keys = {key for part in (schema, *schema["$defs"].values()) for key in part["properties"]}
    code = " ".join([*re.findall(r"`([^`\n]+)`", PAGE.read_text("utf-8")), *commands(PAGE, "toml excerpt")])
    assert len(keys) > 50
    assert sorted({*keys, *ALLOWED, *FRAMES} - set(re.findall(r"\w+", code))) == []


def test_every_rule_of_the_pages_own_pack_is_reached(tmp_path):
    (tmp_path / "policy.md").write_text(commands(PAGE, "markdown")[0], encoding="utf-8")
    (tmp_path / "pack.toml").write_text(commands(PAGE, "toml")[0], encoding="utf-8")
    found = examples(load_pack(tmp_path).data)
    assert found.gaps == []
    assert {pair.clause for pair in found.pairs} == {"book.limit", "book.price", "cancel.notice"}
