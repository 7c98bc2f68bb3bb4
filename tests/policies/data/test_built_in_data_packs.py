import pytest

from clausewalk.policies.core.loader import load_pack
from tests.support.data_packs import DATA_PACKS, pack_text

# The most lines, and the fewest clauses and writing tools.
SIZES = {"bank": (500, 25, 8), "library": (200, 10, 5), "mobile": (500, 25, 8)}


@pytest.mark.parametrize("name", DATA_PACKS)
def test_a_pack_is_short_and_deep(name):
    lines, clauses, tools = SIZES[name]
    pack = load_pack(name)
    assert len(pack_text(name).splitlines()) <= lines
    assert len(pack.clauses) >= clauses
    assert sum(tool.writes for tool in pack.tools.values()) >= tools
    assert sum(clause.shows == "db" for clause in pack.clauses) >= 0.7 * len(pack.clauses)


@pytest.mark.parametrize("name", DATA_PACKS)
def test_each_term_is_stated_once_and_read_by_a_rule(name):
    pack = load_pack(name)
    assert {term for rule in pack.data.rules for term in rule.expression.terms} == pack.terms.keys()
    for term in pack.domain.terms:
        assert [pack.policy.count(phrase) for phrase in term.phrases(term.default)] == [1]
