import pytest

from clausewalk.llm.model import UnusableReply
from clausewalk.plumbing.errors import ProviderError
from clausewalk.policies.core.clause import Clause
from clausewalk.quality.judges import Panel, judge_description, judge_policy, judge_violations
from clausewalk.quality.judges.alignment import Vote
from clausewalk.quality.judges.violations import Violation
from tests.support.scripted_model import ScriptedModel

POLICY = "No refunds after 30 days. Sale items are final."
CLAUSES = [
    Clause(id="late", flow="refund", quote="No refunds after 30 days."),
    Clause(id="sale", flow="refund", quote="Sale items are final."),
]
STORY = "You bought a lamp 45 days ago and don’t\nwant it. 你要求全额退款。"
ROWS = {"orders": {"A1": {"on_sale": True, "note": "Boxed.\nNever opened"}}}
EXPECTED = ["The agent refuses the refund."]


def scored(score, failure="none"):
    return {"reasons": [f"Worth {score}."], "failure": failure, "score": score}


def cites(*clauses, evidence="45 days ago"):
    return {"violations": [{"clause": clause, "evidence": evidence} for clause in clauses]}


def panel(*replies):
    return Panel([ScriptedModel(reply, name=f"judge-{n}") for n, reply in enumerate(replies)])


def test_the_policy_judge_takes_one_call_with_the_task_outside_the_prefix():
    model = ScriptedModel(scored(3, "prohibited_action"))
    verdict = judge_policy(model, POLICY, STORY, EXPECTED, rows=ROWS)
    assert verdict == Vote(3, ("Worth 3.",), "prohibited_action")
    [request] = model.requests
    assert request.prefix.startswith(f"<policy>\n{POLICY}")
    assert "lamp" not in request.prefix
    assert all(part in request.body for part in (STORY, "on_sale", EXPECTED[0]))


@pytest.mark.parametrize("reply", [scored(11), scored(0), scored(4), {**scored(9), "reasons": [" "]}])
def test_a_score_out_of_range_or_unexplained_is_unusable(reply):
    with pytest.raises(UnusableReply):
        judge_policy(ScriptedModel(reply), POLICY, STORY, EXPECTED)


@pytest.mark.parametrize("hand_written", [False, True])
def test_hand_written_tasks_are_judged_without_rows_or_the_invention_criterion(hand_written):
    model = ScriptedModel(scored(9))
    assert judge_description(model, STORY, EXPECTED, rows=ROWS, hand_written=hand_written).score == 9
    assert ("Invention" in model.requests[0].prefix) != hand_written
    assert ("on_sale" in model.requests[0].body) != hand_written


def test_a_task_without_assertions_gets_no_score_and_costs_nothing():
    model = ScriptedModel(scored(10))
    assert Panel([model]).description(STORY, [], hand_written=True) is None
    assert Panel([model]).policy(POLICY, STORY, [" "], hand_written=True) is None
    assert not model.requests


@pytest.mark.parametrize("words", ["Don't want it", '"on_sale":true', "Boxed. Never opened", "全额退款"])
def test_evidence_may_differ_in_case_spacing_and_punctuation(words):
    model = ScriptedModel(cites("sale", "late", "sale", evidence=words))
    found = judge_violations(model, CLAUSES, STORY, rows=ROWS)
    assert found == (Violation("late", words), Violation("sale", words))


@pytest.mark.parametrize("words", ["60 days ago", "5 days ago", "", "...", "No refunds after 30 days"])
def test_invented_evidence_is_unusable(words):
    with pytest.raises(UnusableReply, match="neither the description nor the rows"):
        judge_violations(ScriptedModel(cites("late", evidence=words)), CLAUSES, STORY, rows=ROWS)


def test_an_unknown_clause_id_is_asked_again():
    model = ScriptedModel(cites("lates"), cites("late"))
    assert judge_violations(model, CLAUSES, STORY) == (Violation("late", "45 days ago"),)
    assert 'Did you mean "late"?' in model.requests[1].complaint


def test_a_panel_gives_the_mean_and_the_harshest_reasons_first():
    verdict = panel(scored(10), scored(5, "no_confirmation")).policy(POLICY, STORY, EXPECTED)
    assert (verdict.score, verdict.failure) == (7.5, "no_confirmation")
    assert verdict.reasons == ("Worth 5.", "Worth 10.")
    assert verdict.passes(7.5)
    assert not verdict.passes(8)


def test_a_judge_that_answers_nonsense_has_passed_nothing():
    verdict = panel(scored(10), scored(11)).description(STORY, EXPECTED)
    assert verdict.score is None
    assert not verdict.passes(1)
    assert list(verdict.unusable) == ["judge-1"]


@pytest.mark.parametrize(
    ("replies", "agreed"),
    [
        ([cites("late", "sale"), cites("late"), cites()], ["late"]),
        ([cites("late"), cites()], []),
        ([cites("late"), "nonsense", "nonsense"], []),
        ([cites("late"), cites("late"), "nonsense"], ["late"]),
    ],
)
def test_a_violation_needs_a_majority_of_the_whole_panel(replies, agreed):
    assert [each.clause for each in panel(*replies).violations(CLAUSES, STORY).violations] == agreed


def test_a_provider_failure_stops_the_panel():
    def down(request):
        raise ProviderError("down")

    with pytest.raises(ProviderError):
        panel(scored(10), down).description(STORY, EXPECTED)
