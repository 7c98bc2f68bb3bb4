import pytest

from clausewalk.generator.split import split_by_structure, split_with_model, write_pack
from clausewalk.generator.split.ratings import rate_pairs
from clausewalk.generator.split.revise import revise
from clausewalk.plumbing.errors import InputError
from clausewalk.policies.core.clause import Clause
from clausewalk.policies.core.loader import load_pack
from tests.support.scripted_model import ScriptedModel

POLICY = """\
# Lamp shop

Never give legal advice.

## Refunds

Refunds are given within **30 days**, e.g. For faults. Sale items
can’t be refunded.

These are final:
- gift cards
- bulbs

## Delivery

1. An address cannot change after dispatch.
2. Orders over $50 ship free.

| Zone | Fee |
|---|---|
| Islands | $9 |
"""


def outline(policy):
    return [(clause.flow, clause.quote) for clause in split_by_structure(policy)]


def found(*quotes, flow="Refunds", name="the rule"):
    chosen = {"flow": flow, "name": name, "challenge": 4, "kind": "prohibition"}
    return {"clauses": [{"quote": quote} | chosen for quote in quotes]}


def test_markdown_splits_into_sentences_items_and_rows():
    assert outline(POLICY) == [
        ("general", "Never give legal advice."),
        ("refunds", "Refunds are given within **30 days**, e.g. For faults."),
        ("refunds", "Sale items\ncan’t be refunded."),
        ("refunds", "These are final:\n- gift cards\n- bulbs"),
        ("delivery", "An address cannot change after dispatch."),
        ("delivery", "Orders over $50 ship free."),
        ("delivery", "| Islands | $9 |"),
    ]


@pytest.mark.parametrize(
    "layout",
    [
        "REFUNDS\n{}\nDELIVERY\n{}",
        "Shop rules\n\nRefunds\n\n    {}\n\nDelivery\n\n    {}",
        "1. Refunds\n{}\n\n2. Delivery\n{}",
        "1. Refunds\n1.1 {}\n2. Delivery\n2.1 {}",
        "**Refunds**\n\n{}\n\n**Delivery**\n\n{}",
        "Refunds\n• {}\nDelivery\n• {}",
        "---\ntitle: Shop\n---\n# Refunds\n<!-- draft -->\n{}\n# Delivery\n> {}",
    ],
)
def test_headings_are_found_without_markdown(layout):
    rules = ["No refund is given after 30 days.", "We do not ship abroad."]
    assert outline(layout.format(*rules)) == list(zip(["refunds", "delivery"], rules, strict=True))


def test_rules_one_to_a_line_are_not_headings_or_conduct():
    rules = ["No cash refunds", "Returns within 30 days", "Bags cost extra"]
    assert outline("\n".join(rules)) == [("policy", rule) for rule in rules]


@pytest.mark.parametrize(
    "rules",
    [
        ["Gold members get:\n  - 2 bags in economy\n  - 3 bags in business", "Others pay for each bag."],
        ["Cancel only if one of these holds:\n- It was booked within a day\n- The shop is out of it"],
        ["Bags:\n- Members get:\n  - 2 bags in economy\n  - 3 bags in business"],
        ["Say 'Hold on. We will call.' and hang up.", "Never argue."],
    ],
)
def test_what_cannot_be_read_alone_stays_with_its_sentence(rules):
    policy = "- " + "\n- ".join(rules) if rules[0].startswith("Gold") else " ".join(rules)
    assert [quote for _, quote in outline(policy)] == rules


def test_chinese_text_is_split():
    assert outline("一、退款\n超过三十天不予退款。特价商品不能退货。\n二、配送\n发货后不能修改地址。") == [
        ("退款", "超过三十天不予退款。"),
        ("退款", "特价商品不能退货。"),
        ("配送", "发货后不能修改地址。"),
    ]


def test_ids_survive_edits_elsewhere_and_new_wrapping():
    edited = POLICY.replace(
        "## Refunds\n", "## Hours\n\nWe close at six.\n\n## Refunds\n\nSale items vary.\n"
    )
    after = {clause.id for clause in split_by_structure(edited.replace("items\n", "items "))}
    assert {clause.id for clause in split_by_structure(POLICY)} < after


def test_headings_alone_are_an_error():
    with pytest.raises(InputError, match="No clause"):
        split_by_structure("# Shop\n## Refunds\n")


def test_a_models_quotes_become_the_policys_own_words():
    model = ScriptedModel(found("refunds are given within 30 days", "Sale items can't be refunded."))
    clauses = split_with_model(POLICY.replace("**30 days**,", "**30** days,"), model).clauses
    assert [(clause.id, clause.quote, clause.challenge) for clause in clauses] == [
        ("refunds.the-rule", "Refunds are given within **30** days", 4),
        ("refunds.the-rule-2", "Sale items\ncan’t be refunded.", 4),
    ]
    assert len(model.requests) == 1


@pytest.mark.parametrize("misquote", ["Orders over $60 ship free.", "Orders over $5", "-"])
def test_a_misquote_is_asked_again_and_then_dropped_alone(misquote):
    model = ScriptedModel(found("Never give legal advice.", misquote, flow="General"))
    split = split_with_model(POLICY, model)
    assert [clause.id for clause in split.clauses] == ["general.the-rule"]
    assert split.dropped == (misquote,)
    assert misquote in model.requests[1].complaint


@pytest.mark.parametrize("reply", ["nonsense", found(), found("Invented words.")])
def test_a_policy_that_defeats_the_model_is_split_by_structure_and_says_so(reply):
    split = split_with_model(POLICY, ScriptedModel(reply))
    assert split.clauses == split_by_structure(POLICY)
    assert split.by_structure == tuple(clause.id for clause in split.clauses)


def test_split_and_ratings_take_fewer_calls_than_clauses():
    def answer(request):
        lines = [line for line in request.body.splitlines() if line.startswith("Rule")]
        return found(*lines) if request.stage == "split" else {"pairs": []}

    model = ScriptedModel(answer)
    clauses = split_with_model("\n".join(f"Rule {n} must be kept." for n in range(60)), model).clauses
    rate_pairs(clauses, model)
    assert (len(clauses), len(model.requests)) == (60, 3 + 10)
    assert "<flows_in_use>\nrefunds" in model.requests[1].body


def test_ratings_are_symmetric_means_of_known_clauses():
    def pairs(*rated):
        return {"pairs": [{"clause": one, "other": other, "rating": n} for one, other, n in rated]}

    clauses = [Clause(id=name, flow="f", quote=name) for name in "abc"]
    model = ScriptedModel(pairs(("a", "z", 5)), pairs(("a", "b", 5), ("b", "a", 3), ("c", "c", 5)))
    assert rate_pairs(clauses, model) == {("a", "b"): 0.8, ("b", "a"): 0.8}
    assert rate_pairs(clauses, ScriptedModel("nonsense")) == {}


MINE = [
    Clause(id="window", flow="money", quote="Refunds are given within **30 days**", challenge=5),
    Clause(id="address", flow="post", quote="An address cannot change after dispatch."),
    Clause(id="free", flow="post", quote="Orders over $50 ship free.", challenge=1),
]


def test_an_edit_reports_changed_removed_and_new_clauses():
    edited = POLICY.replace("$50", "$80").replace(MINE[1].quote, "Couriers never phone ahead.")
    revision = revise(POLICY, MINE, edited)
    window, free, new = revision.clauses
    assert (revision.changed, revision.removed, revision.new) == (("free",), ("address",), (new.id,))
    assert window == MINE[0]
    assert (free.id, free.quote, free.challenge) == ("free", "Orders over $80 ship free.", 1)
    assert new.quote == "Couriers never phone ahead."


def test_an_exception_added_outside_the_quote_changes_the_clause():
    revision = revise(POLICY, MINE, POLICY.replace("e.g. For faults", "unless the box was opened"))
    assert (revision.changed, revision.removed, revision.new) == (("window",), (), ())


def test_the_model_sees_only_new_text_and_is_not_asked_when_there_is_none():
    model = ScriptedModel(found("Pets are not sold."))
    assert revise(POLICY, MINE, POLICY.replace("## Delivery", "## Post"), model).clauses == tuple(MINE)
    assert not model.requests
    assert revise(POLICY, MINE, POLICY + "\nPets are not sold.\n", model).new == ("refunds.the-rule",)
    assert model.requests[0].body.endswith("<excerpt>\nPets are not sold.\n</excerpt>")


def test_editing_one_copy_of_a_repeated_sentence_changes_that_clause_only():
    policy = "## Book\nAsk for the user id.\n## Cancel\nAsk for the {} id.\n"
    clauses = split_by_structure(policy.format("user"))
    revision = revise(policy.format("user"), clauses, policy.format("trip"))
    assert (revision.changed, revision.removed, revision.new) == ((clauses[1].id,), (), ())


def test_a_written_pack_loads_and_edits_are_not_overwritten_unasked(tmp_path):
    policy = POLICY + '\nSay "no" to C:\\temp and """this""".\n\n超过三十天不予退款。\n'
    clauses = split_by_structure(policy)
    write_pack(tmp_path / "shop", policy, clauses)
    pack = load_pack(tmp_path / "shop")
    assert (pack.policy, pack.clauses) == (policy, clauses)
    with pytest.raises(InputError, match="may hold edits"):
        write_pack(tmp_path / "shop", policy, MINE)
    write_pack(tmp_path / "shop", policy, MINE, overwrite=True)
    assert load_pack(tmp_path / "shop").clauses == tuple(MINE)


def test_a_no_break_space_after_the_hashes_still_makes_a_heading():
    policy = "# Hire\n\n## Damage\n\nDamage must be reported on the day.\n"
    assert split_by_structure(policy.replace("# ", "#\xa0")) == split_by_structure(policy)
