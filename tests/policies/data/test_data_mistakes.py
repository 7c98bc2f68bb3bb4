"""A mistake in pack.toml is named with its file, its key and its fix, and none passes in silence."""

import re

import pytest

from clausewalk.plumbing.errors import PackError
from clausewalk.policies.data.domain import check_quotes, terms_of
from tests.support.data_packs import OVERDUE, built_in, edited, library_rows, rule_edit

PAYMENT = "update fees set status = 'paid' where id = :fee_id"
MINE = "member = :loan_id.member"


def refusal(key, cause):
    return pytest.raises(PackError, match=f"^mine/pack.toml: {re.escape(key)}.*{re.escape(cause)}.*[.?]$")


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        (":loan_id.renewals < '2'", "put no number in quotes"),
        (":loan_id.renewals + 1 < '2'", "has no order"),
        (":loan_id.renewals + 1 = '2'", "Remove the quotes"),
        (':loan_id.status = "out"', "single quotes"),
        (":loan_id.status = 'otu'", 'no value "otu". Did you mean "out'),
        (":loan_id.status not in ('out', 'lots')", 'no value "lots"'),
        (":loan_id.status >= 'lost'", "has no order"),
        ("case :loan_id.status when 'gone' then 1 else 0 end", 'no value "gone"'),
        (":loan_id.member.tier = 'Patron'", 'no value "Patron"'),
        (":loan_id.traced = 'true'", "compares"),
        (":loan_id.due > 30", "(a date) with 30 (a number)"),
        (":loan_id.due > '2025-02-30'", "is not a date"),
        (f"exists (select 1 from fees f where f.{MINE} and f.status = 'out')", 'no value "out"'),
        ("exists (select 1 from fees where member = :loan_id)", "an id of members"),
        ("exists (select 1 from fees where member = member)", "compared with itself"),
        ("exists (select 1 from fees where status = 'unpaid')", "fees of every customer. Add `where member"),
        (":loan_id.due = null", "no value is ever null"),
        (":today > :loan.due", 'Did you mean ":loan_id'),
        (":today > :loan_id.dew", 'column of loans named "dew"'),
        (":loan_id.status.name = 'x'", "status is no `ref`"),
        (":loan_id.renewals > max_renewals", "write :max_renewals"),
        ("select :today > :loan_id.due", "select in brackets"),
        (":today > > 1", "syntax error"),
        (":today > ?", "cannot stand here"),
    ],
)
def test_a_slip_in_a_rule_is_refused_on_loading(sql, cause):
    with refusal('clause."renew.overdue".refuse.renew_loan', cause):
        edited(rule_edit(sql))


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        (f"(select max(amount) from fees where {MINE} and amount > 99) > 3", "gives NULL"),
        ("1 / :loan_id.renewals > 3", "gives NULL"),
        (":today - :loan_id.due", "not true or false"),
        ("(select price from books where rare) > 3", "several values"),
        (":today > add_months(3, :loan_id.due)", "wrong kind of value"),
    ],
)
def test_a_verdict_that_is_not_plainly_true_or_false_is_an_error(sql, cause):
    action = edited(rule_edit(sql)).actions["renew_loan"]
    with refusal('clause."renew.overdue".refuse.renew_loan', cause):
        action.judge(library_rows(), {"loan_id": "L1"})


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("update fees set status = 'paid'", "fees of every customer"),
        ("update fees set status = 'paid' where status = 'unpaid'", "fees of every customer"),
        ("update fees set status = 'paid' where :fee_id.amount > 0", "fees of every customer"),
        ("delete from fees", "fees of every customer"),
        ("update books set price = 0 where id = :fee_id", "books is a catalogue"),
        ("update fees set status = 'payed' where id = :fee_id", 'no value "payed"'),
        ("update fees set charged = 3 where id = :fee_id", "charged is a date"),
        ("update fees set id = 'F9' where id = :fee_id", "never change"),
        ("update fees set paid = 1 where id = :fee_id", 'column of fees named "paid"'),
        ("insert into fees (member, amount) values (:fee_id.member, 1)", "has no charged, status"),
        ("insert into fees (member, charged, amount, status) values (:fee_id.member, 1)", "but 2 values"),
        ("insert into fees values (1, 2)", "insert into TABLE (COLUMNS)"),
    ],
)
def test_a_slip_in_an_effect_is_refused_on_loading(statement, cause):
    with refusal("actions.pay_fee.do[1]", cause):
        edited((PAYMENT, statement))


@pytest.mark.parametrize(
    ("old", "new", "key", "cause"),
    [
        ("format = 1", "format = 2", "format", "Upgrade"),
        ("format = 1", "", "format", "missing"),
        ("format = 1", "format = ", "not valid TOML", "line 3"),
        ("today = 2025-06-10", 'today = "June"', "today", "valid date"),
        ('noun = "fee"', 'nuon = "fee"', "tables.fees.nuon", 'Did you mean "noun'),
        (OVERDUE, 'refuses.renew_loan = "1"', 'clause."renew.overdue".refuses', 'Did you mean "refuse'),
        (OVERDUE, "", 'clause."renew.overdue"', "exactly one of"),
        (OVERDUE, 'refuse.renew = "1"', 'clause."renew.overdue".refuse', 'no action "renew"'),
        (OVERDUE, 'hand_over.not_there = "1"', 'clause."renew.overdue".hand_over', "no action"),
        ('id = "renew.times"', 'id = "renew.overdue"', 'clause."renew.overdue"', "two clauses"),
        ('table = "members"', 'table = "member"', "customer.table", 'Did you mean "members'),
        ("id is {id}", "id is {number}", "customer.known", '"number"'),
        ("count = [0, 5]", "", "tables.fees", "how many rows"),
        (", range = [2, 30]", "", "tables.fees.columns.amount", "Add `range`"),
        ("range = [2, 30]", "range = [40, 2]", "tables.fees.columns.amount.range", "lowest value first"),
        ("range = [0, 4]", "range = [0, 4], step = 0.5", "tables.loans.columns.renewals", "whole number"),
        ("range = [-90, -1]", "range = [9e9, 9e9]", "tables.fees.columns.charged", "a date from"),
        ('{ like = "name" }', '{ like = "colour" }', "tables.members.columns.name.like", "pattern"),
        ('{ like = "name" }', '{ ref = "loans" }', "tables.loans.columns.member", "ring"),
        ("columns.traced", "columns.order", "tables.loans.columns.order", "word of SQL"),
        ("columns.traced", "columns.ID", "tables.loans.columns.ID", "is taken"),
        ("columns.traced", "columns.max_owed", "tables.loans.columns", "already has a meaning"),
        (":posted + 21 +", ":due +", "tables.loans.columns.due.initial", "no value yet"),
        ("max_books = 6, ", "", "tables.tiers.rows.T2", "max_books"),
        ("max_books = 6", 'max_books = "6"', "tables.tiers.rows.T2.max_books", "a number"),
        ('id = "T2"', 'id = "T1"', "tables.tiers.rows[2]", "id of its own"),
        ("renew {loan_id}", "renew it", "actions.renew_loan.ask", "Put {loan_id} in it"),
        ("borrow {book_ids}", "borrow {book_ids} for {postage}", "actions.borrow_books.ask", '"postage"'),
        ("args.fee_id", "args.from", "actions.pay_fee.args.from", "harness"),
        (":today, :charge,", ":today, 5,", 'clause."lost.charge".amount', "would not show"),
        ("select :loan_id as loan_id", "select :loan_id as loan", 'clause."parcel.trace"', "as loan_id"),
        ("(select count(*) from :book_ids) >", "count(:book_ids) >", 'clause."borrow.limit"', "is a list"),
        ("[actions.pay_fee]", "[actions.get_member]", "actions.get_member", "has this name"),
    ],
)
def test_a_mistake_in_the_keys_names_its_place_and_its_fix(old, new, key, cause):
    with refusal(key, cause):
        edited((old, new))


def test_an_amount_that_is_not_of_its_type_is_an_error():
    data = edited(('args.charge = { type = "money"', 'args.charge = { type = "int"'))
    with refusal(
        'clause."lost.charge".amount.write_off_book.charge', "gives 7.5, but charge is a whole number"
    ):
        data.actions["write_off_book"].judge(library_rows(M1={"joined": "2020-01-01"}), {"loan_id": "L1"})


def test_a_quote_must_be_in_the_policy():
    with refusal('clause."general.confirm".quote', "Copy it again"):
        check_quotes(edited(), "Another policy.")


def test_a_term_needs_a_place_for_its_value():
    with refusal("terms.max_owed", "needs {}"):
        terms_of(edited(("more than ${}", "more than $25")))


def test_ids_that_lead_nowhere_are_found_though_no_invariant_says_so():
    db = library_rows(L1={"book": "B999"})
    assert list(built_in("library").problems(db)) == ["loans L1 refers to B999, which books lacks"]


def test_what_a_customer_says_is_no_whole_sentence():
    said = 'args.fee_id = { ref = "fees" }\nsays.why = { late = "Say that you were away." }'
    with pytest.raises(PackError, match=r'says.why.late.*completes "Say that'):
        edited(('args.fee_id = { ref = "fees" }', said))
