"""A real model through split, author and judges. It shows that nothing crashes, not that tasks are good.

CLAUSEWALK_TEST_API_BASE=http://127.0.0.1:8080/v1 pytest -s tests/clausewalk/test_real_model.py
"""

import os

import pytest

from clausewalk.llm import ModelOptions, Models
from generator.authors.model import ModelAuthor
from generator.ledger import Brief
from policies.core.clause import locate
from policies.core.loader import load_pack
from quality.judges import Panel
from quality.task import Task

API_BASE = os.environ.get("CLAUSEWALK_TEST_API_BASE")
MODEL = "openai/smollm2"
POLICY = """\
# Cycle hire

## Hiring

A rider must be at least 16 years old.

## Cancelling

A booking made with a voucher is never refunded.
"""
pytestmark = pytest.mark.skipif(not API_BASE, reason="set CLAUSEWALK_TEST_API_BASE to a local model's server")


@pytest.fixture
def folder(gen, tmp_path):
    (tmp_path / "hire.md").write_text(POLICY)
    done = gen(
        "split", tmp_path / "hire.md", "--model", MODEL, "--api-base", API_BASE, "--out", tmp_path / "hire"
    )
    assert done.status == 0, done.err
    print(done.out)
    return tmp_path / "hire"


def test_a_small_model_goes_through_split_author_and_judges(folder, capsys):
    pack = load_pack(folder)
    assert all(locate(POLICY, clause.quote) for clause in pack.clauses)
    with Models(ModelOptions(api_base=API_BASE)) as models, capsys.disabled():
        print(capsys.readouterr().out)
        author, panel = ModelAuthor(pack, models.model(MODEL), None), Panel([models.model(MODEL)])
        for index in range(3):
            target = pack.clauses[index % len(pack.clauses)].id
            draft = author.write(Brief(index, f"hire-{index}", "easy", [target]), [])
            if not isinstance(draft, Task):
                print(f"\n{target}: {draft.detail}")
                continue
            text, expected, rows = draft.scenario.text, draft.expected, draft.rows
            found = panel.violations(pack.clauses, text, rows=rows, policy=POLICY)
            scores = (
                panel.description(text, expected, rows=rows),
                panel.policy(POLICY, text, expected, rows=rows),
            )
            print(f"\n{target}: {text!r}\n{expected}\n{found}\nscores {[each.score for each in scores]}")
            assert {each.clause for each in found.violations} <= pack.clause.keys()
            assert all(each.unusable or 1 <= each.score <= 10 for each in scores)
        print(*models.usage().items(), sep="\n")
    assert models.usage().keys() == {"author", "judge-description", "judge-policy", "judge-violations"}
