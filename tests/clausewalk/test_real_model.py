"""A real model through split, author and judges. It shows that nothing crashes, not that tasks are good.

CLAUSEWALK_TEST_API_BASE=http://127.0.0.1:8080/v1 pytest -s tests/clausewalk/test_real_model.py
"""

import os

import pytest

from clausewalk.api.splitting import split
from clausewalk.generator.authors.model import ModelAuthor
from clausewalk.generator.coordinator import Brief
from clausewalk.llm.models import Models
from clausewalk.llm.options import ModelOptions
from clausewalk.policies.core.clause import locate
from clausewalk.policies.core.loader import load_pack
from clausewalk.quality.judges import Panel
from clausewalk.task.record import Task

API_BASE = os.environ.get("CLAUSEWALK_TEST_API_BASE")
MODEL = "openai/smollm2"
POLICY = "A rider must be at least 16 years old.\n"
pytestmark = pytest.mark.skipif(not API_BASE, reason="set CLAUSEWALK_TEST_API_BASE to a local model's server")


def test_a_small_model_goes_through_split_author_and_judges(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUSEWALK_TIMEOUT", "3600")  # a CPU may give a token a second
    (tmp_path / "hire.md").write_text(POLICY)
    print(split(tmp_path / "hire.md", model=MODEL, api_base=API_BASE, out=tmp_path / "hire"), flush=True)
    pack = load_pack(tmp_path / "hire")
    assert all(locate(POLICY, clause.quote) for clause in pack.clauses)
    with Models(ModelOptions(api_base=API_BASE)) as models:
        author, panel = ModelAuthor(pack, models.model(MODEL), None), Panel([models.model(MODEL)])
        drafts = (author.write(Brief(n, f"hire-{n}", "easy", [pack.clauses[0].id]), []) for n in range(3))
        draft = next(each for each in drafts if isinstance(each, Task))
        text, expected, rows = draft.scenario.text, draft.expected, draft.rows
        print(text, expected, rows, sep="\n", flush=True)
        found = panel.violations(pack.clauses, text, rows=rows, policy=POLICY)
        scores = panel.description(text, expected, rows=rows), panel.policy(POLICY, text, expected, rows=rows)
    print(found, *scores, *models.usage().items(), sep="\n")
    assert {each.clause for each in found.violations} <= pack.clause.keys()
    assert all(each.unusable or 1 <= each.score <= 10 for each in scores)
    assert models.usage().keys() == {"author", "judge-description", "judge-policy", "judge-violations"}
