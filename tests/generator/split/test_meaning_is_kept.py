import random

import networkx as nx
import pytest

from clausewalk.generator.graph import build_graph
from clausewalk.generator.split import split_by_structure, split_with_model
from clausewalk.generator.split.revise import revise
from clausewalk.plumbing.errors import InputError
from clausewalk.policies.core.clause import locate, uncovered_text
from tests.support.scripted_model import ScriptedModel

ITEMS = ("Read out a stored password.", "Lend a key to a guest.", "Waive the late fee.")


def texts(policy):
    return [clause.text for clause in split_by_structure(policy)]


def chosen(*quotes, flow="desk"):
    fields = {"flow": flow, "name": "rule", "challenge": 2, "kind": "prohibition"}
    return {"clauses": [{"quote": quote} | fields for quote in quotes]}


@pytest.mark.parametrize(
    "layout",
    [
        "The agent must never:\n- {}\n- {}\n- {}",
        "**You may never:**\n\n1. {}\n2. {}\n3. {}",
        "These things are never done.\n\n* {}\n* {}\n* {}",
        "The agent must never do any of the things below\n• {}\n• {}\n• {}",
        "## Things never to do\n\n{} {}\n\n{}",
        "# Things never to do\n\n## Desk\n\n- {}\n- {}\n\n## Phone\n\n- {}",
        "You must never:\n{}\n{}\n{}",
        "You must never:\n\n{}\n\n{}\n\n{}",
        "- You must never:\n  - {}\n  - {}\n  - {}\n- Smile.",
        "- You must never:\n- {}\n- {}\n- {}",
        "1. You must never:\n(a) {}\n(b) {}\n(c) {}\n2. Smile.",
        "You must never:\n- At the desk:\n  - {}\n  - {}\n- {}",
        "You must never:\n\n### Desk\n\n- {}\n- {}\n\n### Phone\n\n{}",
        "These are never done. The list is final.\n\n- {}\n- {}\n- {}",
        "You must never:\n\n{} It is secret.\n\n{}\n\n{}",
        "You must never:\n- {}\n\nor\n\n- {}\n- {}",
        "**Do never:** {} {} {}",
        "| What is never done |\n|---|\n| {} |\n| {} |\n| {} |",
    ],
)
def test_every_item_keeps_its_negation(layout):
    policy = layout.format(*ITEMS)
    for item in ITEMS:
        (text,) = [text for text in texts(policy) if item in text]
        assert "never" in text
    assert uncovered_text(policy, split_by_structure(policy)) == []


@pytest.mark.parametrize(
    ("sentence", "leads_in"),
    [
        ("Greet every guest.", False),
        ("Never waive any of these.", True),
        ("Fees are never waived.", True),
        ("Never waive:", True),
        ("Es gelten folgende Preise.", True),
        ("概不减免。", True),
    ],
)
def test_a_sentence_leads_into_a_table_unless_it_is_about_something_else(sentence, leads_in):
    policy = f"{sentence}\n\n| Item | Fee |\n|---|---|\n| Key | $5 |\n| Towel | $2 |"
    assert (sentence in texts(policy)[-1]) == leads_in
    assert uncovered_text(policy, split_by_structure(policy)) == []


def test_a_model_sees_the_steps_of_a_section_in_one_excerpt():
    steps = "".join(f"- Take step number {number} with great care.\n" for number in range(15))
    model = ScriptedModel(lambda request: chosen())
    split_with_model(f"## Pay\n\n{steps}\n## Refund\n\n{steps}", model)
    assert [each.body.count("Take step") for each in model.requests] == [15, 15]


def test_a_lead_in_ends_with_its_list():
    policy = (
        "**Never:**\n- Lend a key.\n- Waive a fee.\n\nGreet the guest.\n\nAlways:\n- Lend a key.\n- Smile."
    )
    assert texts(policy) == [
        "**Never:** Lend a key.",
        "**Never:** Waive a fee.",
        "Greet the guest.",
        "Always: Lend a key.",
        "Always: Smile.",
    ]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_the_last_line_of_a_list_without_markers_is_no_heading(gap):
    policy = (
        f"Pasa la llamada a un jefe cuando:\n\nHay un cobro doble{gap}El socio amenaza\n\nSaluda siempre."
    )
    assert texts(policy) == [
        "Pasa la llamada a un jefe cuando: Hay un cobro doble El socio amenaza",
        "Saluda siempre.",
    ]


@pytest.mark.parametrize(
    "sentence",
    [
        'If a guest says "I want a refund." You must ask for the receipt.',
        "Sage nie „Das geht nicht. Rufen Sie an.“ Kunden gegenüber.",
        "Ne dites jamais « C'est fini. Au revoir. » Aux clients.",
        "「返金します。少々お待ちください。」と言ってはいけません。",
        "不得说“可以退款。请稍等。”这类的话。",
        "Never say 'We don't know. Call later.' To a guest.",
        'Never say "Wait.\nCall later.\nGoodbye" to a guest.',
        "Erstatte nie vor dem 3. Werktag oder ggf. Gebühren.",
        "No reembolses a la Sra. Díaz más de aprox. 50 euros.",
        "Refund the fee (see the list. It is long) only once.",
        "Refund any order. However, never refund a gift card.",
        "Nach 30 Tagen darf der Agent an Kunden, die keinen Beleg haben, keine\nGebühr oder\nZinsen zahlen.",
        "Refund only if:\n1. They ask in time, and\n2. They have a receipt.",
        "可以退款。但特价商品除外。",
    ],
)
def test_no_cut_falls_inside_a_sentence_or_before_its_exception(sentence):
    assert [clause.quote for clause in split_by_structure(f"{sentence}\n\nSmile.")] == [sentence, "Smile."]


def test_a_condition_leads_into_the_rest_of_its_paragraph():
    assert texts("If the room is dirty, apologise. Waive the fee.")[1] == (
        "If the room is dirty, apologise. Waive the fee."
    )


def test_a_heading_over_nothing_is_listed():
    policy = "# Desk\n\n## No refunds after a week\n\n## Keys\n\nNever lend one.\n"
    assert uncovered_text(policy, split_by_structure(policy)) == ["No refunds after a week"]


def test_every_word_of_any_layout_is_in_a_clause_or_is_listed():
    forms = [
        "{}.",
        "{}:",
        "{}",
        "- {}.",
        "- {}:",
        "  - {}",
        "1. {}",
        "## {}",
        "**{}**",
        "> {}.",
        "| {} | 5 |",
    ]
    forms += ['Say "{}.', "However, {}.", "[^1]: {}", "{}[^1].", "<!-- x --> {}.", "|---|---|\n| {} | 6 |"]
    for seed in range(300):
        rng = random.Random(seed)
        words = [f"Word{letter}x" for letter in "abcdefghij"]
        lines = (rng.choice(forms).format(word) + rng.choice(["\n", "\n\n"]) for word in words)
        policy = "".join(lines) + "\nBe polite to each guest."
        clauses = split_by_structure(policy)
        shown = " ".join([*(each.text for each in clauses), *uncovered_text(policy, clauses)])
        assert [word for word in words if word not in shown] == [], policy
        lines = (line for each in clauses for line in (each.quote, *each.lead_in.splitlines()))
        assert all(locate(policy, line) for line in lines), policy


def test_a_models_choice_of_words_loses_no_negation():
    policy = "Do not lend a key, or waive a fee.\n\nAlways:\n- Smile.\n- Shout.\n\nNever:\n- Smile.\n- Run.\n"
    clauses = split_with_model(policy, ScriptedModel(chosen("waive a fee", "Smile.", "Smile."))).clauses
    assert [(each.text, each.kind) for each in clauses] == [
        ('Do not lend a key, or waive a fee. (the part "waive a fee")', "prohibition"),
        ("Always: Smile.", "prohibition"),
        ("Never: Smile.", "prohibition"),
    ]


def test_a_repeated_rule_is_one_clause():
    policy = "Ask for the **room number**.\n\nSmile.\n\nAsk for the room number.\n"
    reply = chosen("Ask for the room number")
    reply["clauses"] += chosen("Ask for the room number", flow="phone")["clauses"]
    assert len(split_by_structure(policy)) == 2
    assert len(split_with_model(policy, ScriptedModel(reply)).clauses) == 1


@pytest.mark.parametrize("layout", ["Always:\n- {}\n- {}", "## Always\n\n{}\n{}\n"])
def test_an_edited_lead_in_or_heading_changes_the_clauses_under_it(layout):
    policy = layout.format(*ITEMS)
    clauses = split_by_structure(policy)
    revision = revise(policy, clauses, policy.replace("Always", "Never"))
    assert revision.changed == tuple(clause.id for clause in clauses)
    assert all("Never" in each.text and "Always" not in each.text for each in revision.clauses)


def rules(count):
    return "\n".join(f"## Part {n}\nRule {n} must be kept." for n in range(count))


def test_too_long_a_policy_is_refused_before_any_call():
    model = ScriptedModel(chosen())
    with pytest.raises(InputError, match="1,001 sentences"):
        split_with_model(rules(1001), model)
    assert not model.requests


def test_the_graph_grows_as_the_policy_does_and_stays_in_one_piece():
    graphs = [build_graph(split_by_structure(rules(count))) for count in (65, 80, 800)]
    assert [graph.number_of_edges() for graph in graphs] == [65 * 64 // 2, 80 * 32, 800 * 32]
    assert all(map(nx.is_connected, graphs))


def test_an_uncovered_sentence_goes_on_after_an_abbreviation():
    sentences = ["Swap no product for another, e.g. a shirt for a shoe.", "Be kind."]
    assert uncovered_text(" ".join(sentences), []) == sentences
