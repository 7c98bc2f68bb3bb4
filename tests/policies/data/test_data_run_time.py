"""What a compiled pack's SQL means, and what its tools and rules do."""

import inspect
import json

import pytest

from clausewalk.policies.core.database import clone
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.replay import breaches, final_database
from clausewalk.policies.core.rule import Breach, Context
from clausewalk.policies.core.tool import Call, ToolError
from clausewalk.policies.data.domain import clauses_of, runtime_domain, terms_of
from clausewalk.policies.data.pack import DataPack
from tests.support.data_packs import built_in, edited, library_rows, rule_edit

RENEW = {"loan_id": "L1"}
ORDERS = """
[tables.orders]
noun = "order"
count = [0, 1]
columns.member = { ref = "members" }
columns.speed = { values = ["slow", "fast"] }

[tables.parcels]
noun = "parcel"
count = [0, 1]
columns.part_of = { ref = "orders" }
columns.book = { ref = "books" }

[actions.place-order]
doc = "Order books."
args.memberId = { ref = "members" }
args.bookIds = { list = "books" }
args.speed = { values = ["slow", "fast"], default = "slow" }
args.comment = { type = "note", default = "" }
do = [
  "insert into orders (member, speed) values (:memberId, :speed)",
  "insert into parcels (part_of, book) select :new.orders, id from :bookIds",
]

[lookups.findMember]
doc = "Find a member."
table = "members"
by = { fullName = "name" }
columns = ["tier"]
including = ["fees"]
"""


def as_pack(data):
    return Pack("mine", "", clauses_of(data), runtime_domain(data))


@pytest.fixture(scope="module")
def library():
    return as_pack(built_in("library"))


def rule(data, clause):
    return next(each for each in data.rules if each.clause == clause)


def borrow(*books, postage=4):
    return Call("borrow_books", {"member_id": "M1", "book_ids": list(books), "postage": postage})


@pytest.mark.parametrize(
    ("sql", "value"),
    [
        ("7 / 2", 3.5),
        ("floor(7 / 2) + ceil(0.1 * 30)", 6),
        ("round(2.675, 2)", 2.68),
        ("round(-2.5)", -3),
        ("(select sum(amount) from fees where member = :loan_id.member and amount > 99)", 0),
        ("(select sum(0.1) filter (where price < 19) from books)", 0.3),
        ("(select price from books where title = 'Low Tide')", 12),
        (":loan_id.due - :today", 12),
        (":loan_id.due = '2025-06-22'", 1),
        ("add_months('2024-01-31', 1) = '2024-02-29'", 1),
        ("add_months('2025-01-15', -2) = '2024-11-15'", 1),
        ("months_between('2025-03-10', '2025-05-09')", 1),
        ("months_between('2025-03-10', '2025-05-10')", 2),
        ("months_between('2025-03-10', '2025-03-09')", -1),
        (":today - month_start(:today)", 9),
        ("year(:today) * 1000 + month(:today) * 100 + day(:today) * 10 + weekday(:today)", 2025702),
        ("length('a / b -- :c') -- a comment", 11),
    ],
)
def test_sql_means_what_it_seems_to(sql, value):
    expression = rule(built_in("library"), "renew.overdue").expression.rewritten(sql)
    assert expression.value(library_rows(), RENEW) == value


def test_rows_that_are_changed_in_place_or_removed_are_seen():
    owed, db = built_in("library").actions["renew_loan"], library_rows(F2={"amount": 20})
    assert not owed.judge(db, RENEW).broken
    db["fees"]["F2"]["amount"] = 21
    assert owed.judge(db, RENEW).broken
    del db["fees"]["F1"]
    assert not owed.judge(db, RENEW).broken


def test_a_rule_tells_the_columns_and_the_cells_that_it_reads():
    data = built_in("library")
    charge = rule(data, "lost.charge").expression
    assert charge.reads == {("loans", "book"), ("books", "price"), ("loans", "member"), ("members", "joined")}
    assert ("books", "B103", "price") in charge.cells(library_rows(), RENEW)
    db = library_rows(M2={}, F2={"member": "M2"})
    lost = rule(data, "borrow.fees").expression.cells(db, {"member_id": "M1"})
    assert lost == [("fees", "F1", "member"), ("fees", "F1", "amount"), ("fees", "F1", "status")]
    assert data.actions["renew_loan"].writes == {("loans", "due"), ("loans", "renewals")}


def test_terms_reach_the_rules():
    db = library_rows(F1={"amount": 16})
    strict = DataPack(built_in("library").spec, {"max_owed": 15})
    assert [each.clause for each in strict.actions["renew_loan"].judge(db, RENEW).broken] == ["borrow.fees"]
    assert not built_in("library").actions["renew_loan"].judge(db, RENEW).broken


def test_a_term_may_have_words_for_each_value():
    data = edited(('says = "renewed at most {} times"', 'says = { 2 = "twice", 3 = "thrice" }'))
    assert next(each for each in terms_of(data) if each.name == "max_renewals").phrases(3) == ("thrice",)


def test_a_tool_lets_a_breach_through_and_leaves_its_input_alone(library):
    db = library_rows(L1={"renewals": 2})
    before = clone(db)
    after, answer = library.tools["renew_loan"].run(db, RENEW)
    assert answer == {"loans": [db["loans"]["L1"] | {"renewals": 3, "due": "2025-07-06"}]}
    assert after["loans"]["L1"] == answer["loans"][0]
    assert db == before
    assert breaches(library, Call("renew_loan", RENEW), db, Context({}, db)) == (Breach("renew.times"),)


def test_the_order_of_independent_calls_and_of_lists_does_not_show(library):
    one = final_database(library, [borrow("B101", "B102", postage=8), borrow("B104")], library_rows())
    other = final_database(library, [borrow("B104"), borrow("B102", "B101", postage=8.0)], library_rows())
    assert len(one["loans"]) == 4
    assert json.dumps(one, sort_keys=True) == json.dumps(other, sort_keys=True)


def test_two_equal_new_rows_get_different_ids(library):
    assert len(final_database(library, [borrow("B101"), borrow("B102")], library_rows())["fees"]) == 3


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (borrow("B999"), "B999 is not among the books"),
        (borrow(), "one or more different ids"),
        (borrow("B101", "B101"), "one or more different ids"),
        (borrow("B103"), "must not have one of the books out"),
        (borrow("B101", postage=float("nan")), "postage must be a number"),
        (borrow("B101", postage=1e300), "postage must be a number"),
        (Call("renew_loan", {"loan_id": "x\ud800' or 1 --"}), "loan_id"),
        (Call("list_loans", {"member_id": "M9"}), "M9 is not among the members"),
    ],
)
def test_a_bad_call_is_rejected_and_crashes_no_rule(library, call, error):
    db = library_rows()
    with pytest.raises(ToolError, match=error):
        library.tools[call.name].run(db, call.arguments)
    assert {each.clause for each in breaches(library, call, db, Context({}, db))} <= {"borrow.postage"}


def test_a_wrong_amount_is_a_breach_and_a_hand_over_is_marked(library):
    db = library_rows(L2={"status": "lost"}, L3={"status": "lost"})
    call = Call("write_off_book", RENEW | {"charge": 14})
    assert breaches(library, call, db, Context({}, db)) == (
        Breach("lost.charge"),
        Breach("lost.repeated", True),
    )


def test_what_the_customer_says_reaches_the_rules_and_is_listed_for_grading():
    says = 'says.why = { slow = "you read slowly", ill = "you are ill" }\nneeds."the book must be out"'
    pack = as_pack(edited(('needs."the book must be out"', says), rule_edit(":why <> 'ill'")))
    db, call = library_rows(), Call("renew_loan", RENEW)
    assert pack.domain.claims == {"renew_loan": [{"why": "slow"}, {"why": "ill"}]}
    assert breaches(pack, call, db, Context({}, db)) == (Breach("renew.overdue"),)
    assert breaches(pack, call, db, Context({"why": "ill"}, db)) == ()


def test_an_unclear_zone_is_marked_and_forbids_nothing():
    zone = '[[unclear]]\nquestion = "Do traced loans count?"\navoid.renew_loan = ":loan_id.traced"'
    action = edited(more=zone).actions["renew_loan"]
    judged = action.judge(library_rows(L1={"traced": True}), RENEW)
    assert (judged.unclear, judged.broken) == (True, ())
    assert not action.judge(library_rows(), RENEW).unclear


def test_derived_look_ups_show_every_column_and_only_the_customers_rows(library):
    data, db = built_in("library"), library_rows(M2={}, L2={"member": "M2"})
    assert data.visible == {
        (name, each) for name, table in data.tables.items() for each in ("id", *table.columns)
    }
    assert library.tools["get_member"].run(db, {"member_id": "M2"})[1] == db["members"]["M2"]
    assert library.tools["list_loans"].run(db, {"member_id": "M2"})[1] == [db["loans"]["L2"]]


def test_tools_can_have_the_names_and_arguments_that_an_agent_already_knows():
    data = edited(more=ORDERS)
    pack, db = as_pack(data), library_rows()
    assert [name for name, tool in pack.tools.items() if not tool.writes] == [
        "findMember",
        "transfer_to_human_agents",
    ]
    found = pack.tools["findMember"].run(db, {"fullName": "ada quill "})[1]
    assert found == [{"id": "M1", "tier": "T1", "fees": [db["fees"]["F1"]]}]
    assert ("members", "joined") not in data.visible
    order = pack.tools["place-order"]
    schema = order.parameters.model_json_schema()
    assert schema["required"] == ["memberId", "bookIds"]
    assert schema["properties"]["speed"]["enum"] == ["slow", "fast"]
    assert "bookIds: The id of each book" in inspect.getdoc(order.function)
    assert order.computed == {"comment"}


def test_new_rows_can_point_to_a_new_row_whatever_the_order_of_the_calls():
    pack = as_pack(edited(more=ORDERS))
    calls = [Call("place-order", {"memberId": "M1", "bookIds": [book]}) for book in ("B101", "B102")]
    after = final_database(pack, calls, library_rows())
    assert {row["part_of"] for row in after["parcels"].values()} == after["orders"].keys()
    assert len(after["orders"]) == 2
    assert final_database(pack, calls[::-1], library_rows()) == after


def test_a_row_can_be_deleted():
    data = edited(("update fees set status = 'paid' where", "delete from fees where"))
    assert list(data.actions["pay_fee"].apply(library_rows(F2={}), {"fee_id": "F1"})["fees"]) == ["F2"]


def test_a_row_that_others_refer_to_cannot_be_deleted():
    data = edited(("update members set tier = :tier_id where", "delete from members where"))
    with pytest.raises(ToolError, match="M1 cannot be deleted while loans refer to it"):
        data.actions["change_tier"].apply(library_rows(), {"member_id": "M1", "tier_id": "T2"})


def test_what_is_only_plausible_is_no_invariant():
    data = built_in("library")
    early = library_rows(L1={"posted": "2024-12-31"})
    assert not data.tables["loans"].believable(early, early["loans"]["L1"])
    assert list(data.problems(early)) == []
    [problem] = data.problems(library_rows(L2={}, L3={}, L4={}, L5={}))
    assert problem.startswith("members M1 breaks the invariant (select count(*)")
