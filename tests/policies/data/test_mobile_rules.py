"""Each rule on both sides of its boundary, with the answers worked out from policy.md. Today is March 10."""

import pytest

from tests.support.data_packs import built_in, database, outcome

PLAIN = {
    "customers": {
        "id": "C1",
        "name": "Ada Quill",
        "customer_since": "2022-01-01",
        "credit_class": "B",
        "autopay": False,
    },
    "lines": {
        "id": "L1",
        "customer": "C1",
        "number": "401-555-0100",
        "status": "active",
        "plan": "PL4",
        "plan_since": "2024-12-01",
        "contract_ends": "2025-01-01",
        "used_gb": 18,
        "topup_gb": 0,
        "roaming": "on",
        "paused_days": 0,
        "sim_changed": "2024-12-01",
        "phone": "PH1",
        "phone_since": "2023-01-01",
        "phone_owed": 0,
        "phone_insured": False,
        "phone_tracked": True,
        "phone_blocked": False,
    },
    "bills": {
        "id": "B1",
        "customer": "C1",
        "due": "2025-03-20",
        "amount": 100,
        "status": "unpaid",
        "paid_amount": 0,
        "due_put_back": False,
    },
    "passes": {"id": "TP1", "line": "L1", "zone": "Z1", "last_day": "2025-03-01"},
    "outages": {"id": "O1", "line": "L1", "happened": "2025-03-01", "hours": 6, "credit": 0},
}
LINE = {"line_id": "L1"}
UPGRADE = "change_plan", LINE | {"plan_id": "PL5"}
DOWNGRADE = "change_plan", LINE | {"plan_id": "PL2"}
TOP_UP = "add_data", LINE | {"gb": 4}
PHONE = "order_phone", LINE | {"phone_id": "PH2"}
PAY = "pay_bill", {"bill_id": "B1"}
PAUSE = "pause_line", LINE | {"days": 30}
RESTORE = "restore_line", LINE
CANCEL = "cancel_line", LINE
CREDIT = "credit_outage", {"outage_id": "O1"}
STOLEN = "phone_stolen", LINE
BARRED = {"L1": {"status": "barred"}}
LIGHT_USE = {"used_gb": 3}


def travel(days):
    return "sell_travel_pass", LINE | {"zone_id": "Z2", "days": days}


def put_back(days):
    return "put_back_due_date", {"bill_id": "B1", "days": days}


def judged(call, changes):
    return outcome("mobile", call[0], database("mobile", PLAIN, changes), call[1])


# The clause, the call, the cell, its last lawful value, the first beyond, and other changes to the rows.
BY_A_CELL = [
    ("arrears.hold", UPGRADE, "B1.due", "2025-03-10", "2025-03-09", {}),
    ("arrears.hold", PHONE, "B1.status", "paid", "unpaid", {"B1": {"due": "2025-03-09"}}),
    ("arrears.hold", RESTORE, "L1.status", "paused", "barred", {"B1": {"due": "2025-03-09"}}),
    ("arrears.hold", RESTORE, "B1.due", "2025-03-10", "2025-03-09", BARRED),
    ("plan.wait", UPGRADE, "L1.plan_since", "2025-02-08", "2025-02-09", {}),
    ("plan.usage", DOWNGRADE, "L1.used_gb", 10, 11, {}),
    ("data.too-early", TOP_UP, "L1.used_gb", 16, 15, {}),
    ("data.cap", TOP_UP, "L1.topup_gb", 6, 7, {}),
    ("travel.plan", travel(5), "L1.plan", "PL2", "PL1", {}),
    ("travel.new-plan", travel(5), "L1.plan_since", "2025-02-24", "2025-02-25", {}),
    ("stolen.block", STOLEN, "L1.phone_tracked", True, False, {}),
    ("stolen.claim", STOLEN, "L1.phone_insured", False, True, {}),
    ("travel.length", travel(8), "C1.credit_class", "B", "C", {}),
    ("travel.roaming", travel(5), "L1.roaming", "on", "off", {}),
    ("bill.oldest-first", PAY, "B2.due", "2025-03-21", "2025-03-19", {}),
    ("bill.oldest-first", PAY, "B2.status", "paid", "unpaid", {"B2": {"due": "2025-02-20"}}),
    ("bill.collections", PAY, "B1.due", "2025-01-09", "2025-01-08", {}),
    ("due.once", put_back(5), "B1.due_put_back", False, True, {}),
    ("due.overdue", put_back(5), "B1.due", "2025-03-10", "2025-03-09", {}),
    ("due.length", put_back(8), "C1.credit_class", "A", "B", {}),
    ("pause.phone-owed", PAUSE, "L1.phone_owed", 0, 1, {}),
    ("pause.allowance", PAUSE, "L1.paused_days", 60, 61, {}),
    ("phone.too-soon", PHONE, "L1.phone_since", "2023-09-10", "2023-09-11", {}),
    ("phone.still-owed", PHONE, "L1.phone_owed", 100, 101, {}),
    ("cancel.travel-pass", CANCEL, "TP1.last_day", "2025-03-09", "2025-03-10", {}),
    ("cancel.new-sim", CANCEL, "L1.sim_changed", "2025-03-03", "2025-03-04", {}),
    ("outage.short", CREDIT, "O1.hours", 4, 3, {}),
    ("outage.late", CREDIT, "O1.happened", "2025-02-08", "2025-02-07", {}),
]
BY_THE_CALL = [
    ("plan.on-sale", DOWNGRADE, ("change_plan", LINE | {"plan_id": "PL3"}), {"L1": LIGHT_USE}),
    ("travel.length", travel(21), travel(22), {}),
    ("travel.length", travel(7), travel(8), {"C1": {"credit_class": "C"}}),
    ("due.length", put_back(7), put_back(8), {}),
    ("due.length", put_back(14), put_back(15), {"C1": {"credit_class": "A"}}),
]
AMOUNTS = [
    ("plan.fee", DOWNGRADE, {"L1": LIGHT_USE | {"contract_ends": "2025-03-10"}}, 20),
    ("plan.fee", DOWNGRADE, {"L1": LIGHT_USE | {"contract_ends": "2025-03-09"}}, 0),
    ("plan.fee", UPGRADE, {"L1": {"contract_ends": "2026-01-01"}}, 0),
    ("data.price", TOP_UP, {}, 16),
    ("travel.price", travel(5), {}, 27),
    ("travel.price", travel(4), {"L1": {"plan": "PL5"}}, 0),
    ("bill.late-fee", PAY, {"B1": {"due": "2025-02-28"}}, 100),
    ("bill.late-fee", PAY, {"B1": {"due": "2025-02-27"}}, 115),
    ("bill.late-fee", PAY, {"B1": {"due": "2025-02-27"}, "C1": {"autopay": True}}, 100),
    ("pause.restoring-fee", RESTORE, BARRED | {"C1": {"customer_since": "2023-03-10"}}, 0),
    ("pause.restoring-fee", RESTORE, BARRED | {"C1": {"customer_since": "2023-03-11"}}, 25),
    ("pause.restoring-fee", RESTORE, {"L1": {"status": "paused"}, "C1": {"customer_since": "2024-01-01"}}, 0),
    ("phone.deposit", PHONE, {"C1": {"credit_class": "A"}}, 0),
    ("phone.deposit", PHONE, {}, 112),
    ("phone.deposit", PHONE, {"C1": {"credit_class": "C"}}, 280),
    ("cancel.fee", CANCEL, {}, 0),
    ("cancel.fee", CANCEL, {"L1": {"contract_ends": "2025-04-09"}}, 0),
    ("cancel.fee", CANCEL, {"L1": {"contract_ends": "2025-04-10"}}, 10),
    ("cancel.fee", CANCEL, {"L1": {"contract_ends": "2026-01-31"}}, 100),
    ("cancel.fee", ("cancel_line", LINE | {"reason": "abroad"}), {"L1": {"contract_ends": "2026-01-31"}}, 0),
    ("outage.credit", CREDIT, {"O1": {"hours": 13}}, 26),
    ("outage.credit", CREDIT, {"O1": {"hours": 14}}, 27),
]


@pytest.mark.parametrize(("clause", "call", "cell", "lawful", "beyond", "others"), BY_A_CELL)
def test_a_rule_turns_on_one_cell(clause, call, cell, lawful, beyond, others):
    key, column = cell.split(".")
    for value, clauses in ((lawful, []), (beyond, [clause])):
        assert judged(call, others | {key: others.get(key, {}) | {column: value}})[0] == clauses


@pytest.mark.parametrize(("clause", "lawful", "beyond", "changes"), BY_THE_CALL)
def test_a_rule_turns_on_what_is_asked(clause, lawful, beyond, changes):
    assert judged(lawful, changes)[0] == []
    assert judged(beyond, changes)[0] == [clause]


@pytest.mark.parametrize(("clause", "call", "changes", "amount"), AMOUNTS)
def test_an_amount_is_the_policys(clause, call, changes, amount):
    broken, amounts = judged(call, changes)
    assert (broken, list(amounts.values())) == ([], [amount])


def test_every_rule_is_tested_here():
    tested = {case[0] for case in (*BY_A_CELL, *BY_THE_CALL, *AMOUNTS)}
    assert tested == {rule.clause for rule in built_in("mobile").rules}
