"""The search finds each rule's edge by itself, and says why where it cannot."""

from datetime import date
from functools import cache

import pytest

from clausewalk.policies.data.tasks.examples import examples
from tests.support.data_packs import built_in, edited, rule_edit


@cache
def library():
    return examples(built_in("library"))


def pairs_of(clause, turned, found=None):
    pairs = [pair for pair in (found or library()).pairs if (pair.clause, pair.turned) == (clause, turned)]
    assert pairs
    return pairs


def broken(data, example):
    return [rule.clause for rule in data.actions[example.action].judge(example.rows, example.values).broken]


def days_since_posted(example):
    loan = example.rows["loans"][example.arguments["loan_id"]]
    return (date.fromisoformat(built_in("library").today) - date.fromisoformat(loan["posted"])).days


def gaps(*replacements):
    return {(gap.clause or gap.key): gap for gap in examples(edited(*replacements)).gaps}


def test_every_prohibition_is_broken_alone_beside_a_lawful_neighbour():
    data = built_in("library")
    prohibitions = [rule for rule in data.rules if rule.kind in ("refuse", "hand_over")]
    pairs = [pair for pair in library().pairs if pair.kind in ("refuse", "hand_over")]
    assert {(pair.action, pair.clause) for pair in pairs} == {
        (rule.action, rule.clause) for rule in prohibitions
    }
    for pair in pairs:
        assert broken(data, pair.refused) == [pair.clause]
        assert broken(data, pair.lawful) == []
    assert library().gaps == []


def test_the_edge_is_that_of_the_policy():
    for pair in pairs_of("parcel.trace", "loans.posted"):
        assert (days_since_posted(pair.refused), days_since_posted(pair.lawful)) == (7, 6)


def test_a_limit_over_rows_is_turned_by_one_row():
    for pair in pairs_of("lost.repeated", "loans"):
        assert len(pair.refused.rows["loans"]) == len(pair.lawful.rows["loans"]) + 1


def test_sides_that_the_rows_tell_apart_have_the_same_words():
    on_records = [pair for pair in library().pairs if not pair.turned.startswith(":")]
    assert all(pair.refused.words == pair.lawful.words for pair in on_records)


def test_the_rows_of_both_sides_are_believable():
    data = built_in("library")
    for rows in (side.rows for pair in library().pairs for side in (pair.refused, pair.lawful)):
        assert list(data.problems(rows)) == []
        assert all(data.tables[name].believable(rows, row) for name in rows for row in rows[name].values())


def test_both_ends_of_a_window_are_found():
    data = edited(rule_edit(":today - :loan_id.posted not between 10 and 40"))
    pairs = pairs_of("renew.overdue", "loans.posted", examples(data))
    assert {9, 41} <= {days_since_posted(pair.refused) for pair in pairs}


def test_a_rule_beyond_the_ranges_is_reported_with_the_column_to_widen():
    gap = gaps(rule_edit(":today - :loan_id.posted > 900"))["renew.overdue"]
    assert (gap.severity, gap.key) == ("error", 'clause."renew.overdue".refuse.renew_loan')
    assert "loans.posted" in gap.fix


@pytest.mark.parametrize("need", [":fee_id.amount > 9000", "false"])
def test_an_action_with_no_lawful_call_is_reported_with_what_stands_in_its_way(need):
    gap = gaps(("\":fee_id.status = 'unpaid'\"", f'"{need}"'))["actions.pay_fee"]
    assert gap.severity == "error"
    assert "the fee must be unpaid" in gap.problem


def test_a_table_that_can_have_no_row_is_reported_by_its_condition():
    found = gaps(('":posted >= :member.joined and', '":posted > :today and'))
    assert "tables.loans.plausible" in found["actions.renew_loan"].problem


def test_a_duty_whose_call_can_never_be_made_is_reported_as_such():
    update = 'do = "update loans set traced = true'
    gap = gaps((update, f'needs.old = ":loan_id.renewals > 0"\n{update}'))["parcel.trace"]
    assert gap.severity == "error" and "each call of trace_parcel" in gap.problem
