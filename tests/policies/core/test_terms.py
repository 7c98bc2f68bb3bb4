import pytest

from clausewalk.plumbing.errors import InputError, PackError
from clausewalk.policies.core.clause import locate
from clausewalk.policies.core.loader import built_in_names, load_pack, under_policy

POLICY = """# Fees

A bag costs $50 and a
pet costs $500. Members may cancel. Again: a bag costs $50 each way.
"""
CLAUSES = """
[[clause]]
id = "bag"
flow = "fees"
quote = "A bag costs $50 and a pet"
[[clause]]
id = "pet"
flow = "fees"
quote = "a pet costs $500."
[[clause]]
id = "cancel"
flow = "fees"
quote = "may cancel"
"""
TERMS = """
from clausewalk.pack import term

FEE = term("fee", (50, 35), says="costs ${}", in_tools=True)
GUESTS = term("guests", (False, True), says={False: "Members may", True: "Members may, and guests may,"})
"""
CODE = """
from clausewalk.pack import Domain, tool

from .terms import FEE, GUESTS

@tool()
def quote(db):
    return [FEE, GUESTS]

domain = Domain(tools=[quote], stock=True)
"""


@pytest.fixture
def folder(tmp_path):
    for name, text in {
        "policy.md": POLICY,
        "clauses.toml": CLAUSES,
        "terms.py": TERMS,
        "pack.py": CODE,
    }.items():
        (tmp_path / name).write_text(text, "utf-8")
    return tmp_path


def quoted(pack):
    return pack.tools["quote"].run({}, {})[1]


def test_the_default_terms_give_the_policy_byte_for_byte(folder):
    for pack in (load_pack(folder), load_pack(folder, {"fee": "50"})):
        assert (pack.policy, pack.terms, pack.changed_terms) == (POLICY, {"fee": 50, "guests": False}, {})


def test_a_term_reaches_the_text_the_quotes_and_the_code_of_that_load_alone(folder):
    default, other = load_pack(folder), load_pack(folder, {"fee": "35", "guests": "Yes"})
    assert other.policy == POLICY.replace("$50 ", "$35 ").replace("may", "may, and guests may,")
    assert [clause.quote for clause in other.clauses] == [
        "A bag costs $35 and a\npet",
        "a pet costs $500.",
        "Members may, and guests may, cancel",
    ]
    assert (quoted(other), quoted(default), quoted(load_pack(folder))) == (
        [35, True],
        [50, False],
        [50, False],
    )


def test_only_a_term_in_the_tools_rules_out_the_harnesss_own(folder):
    assert load_pack(folder, {"guests": True}).stock
    assert not load_pack(folder, {"fee": 35}).stock


@pytest.mark.parametrize(
    ("terms", "said"),
    [
        ({"fee": 36}, 'fee cannot be "36". Give one of 50, 35.'),
        ({"guests": 1}, "Give one of false, true."),
        ({"fees": 35}, 'Did you mean "fee"? It has fee=50|35; guests=false|true.'),
    ],
)
def test_a_wrong_choice_is_told_the_allowed_ones(folder, terms, said):
    with pytest.raises(InputError) as error:
        load_pack(folder, terms)
    assert said in str(error.value)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("(50, 35)", "(60, 35)", r'policy.md: it does not say "costs \$60"'),
        ("costs ${}", "costs $50", "terms.py:4: the term fee has the same words for two values"),
        ("False: ", "None: ", "no words for the value false"),
        ('"Members may"', '"$50 and a pet"', "fee and guests overlap"),
        ('"guests"', '"fee"', "two terms are named fee"),
    ],
)
def test_a_term_that_does_not_fit_its_policy_is_refused(folder, old, new, said):
    (folder / "terms.py").write_text(TERMS.replace(old, new), "utf-8")
    with pytest.raises(PackError, match=said):
        load_pack(folder)


def test_a_policys_text_tells_its_terms(folder):
    default, other = load_pack(folder), load_pack(folder, {"guests": True})
    assert under_policy(default, other.policy + "More.").terms == other.terms
    assert under_policy(other, default.policy).terms == default.terms
    assert under_policy(default, "Someone else's words.") is default


@pytest.mark.parametrize("name", built_in_names())
def test_a_built_in_policy_states_each_value_of_each_term(name):
    default = load_pack(name)
    for place in range(1, max((len(term.values) for term in default.domain.terms), default=0)):
        terms = {term.name: term.values[place % len(term.values)] for term in default.domain.terms}
        other = load_pack(name, terms)
        assert all(locate(other.policy, clause.quote) for clause in other.clauses)
        assert under_policy(default, other.policy).terms == terms
