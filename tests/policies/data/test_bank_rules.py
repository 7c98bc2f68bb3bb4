"""Each rule on both sides of its boundary, with answers worked out from policy.md. Today is September 17."""

import pytest

from tests.support.data_packs import built_in, database, outcome

PLAIN = {
    "customers": {"id": "C1", "name": "Ada Quill", "monthly_income": 2000, "phone_changed": "2025-01-01"},
    "accounts": {
        "id": "A1",
        "customer": "C1",
        "last_four": "1111",
        "product": "PR2",
        "opened": "2022-01-01",
        "restricted": False,
        "balance": 900,
        "overdraft_limit": 200,
        "closed": False,
    },
    "cards": {
        "id": "K1",
        "account": "A1",
        "last_four": "2222",
        "status": "active",
        "issued": "2025-01-01",
        "cash_limit": 200,
    },
    "purchases": {
        "id": "PU1",
        "card": "K1",
        "merchant": "Fable Books",
        "made": "2025-09-10",
        "amount": 150,
        "status": "posted",
        "pin_used": False,
        "dispute": "none",
        "dispute_reason": "none",
        "credit": 0,
    },
    "payees": {
        "id": "PY1",
        "customer": "C1",
        "name": "Bo Reed",
        "location": "home",
        "added": "2025-01-01",
        "removed": False,
    },
    "transfers": {
        "id": "T1",
        "account": "A1",
        "payee": "PY1",
        "on_date": "2025-09-16",
        "amount": 400,
        "fee": 0,
        "status": "sent",
    },
    "fees": {
        "id": "F1",
        "account": "A1",
        "kind": "statement",
        "charged": "2025-09-01",
        "amount": 5,
        "refunded": False,
    },
}
CARD = {"card_id": "K1"}
MOVE = "move_money", {"from_account_id": "A1", "to_account_id": "A2", "amount": 1000}
CLOSE = "close_account", {"account_id": "A1", "to_account_id": "A2"}
REFUND = "refund_fee", {"fee_id": "F1"}
REISSUE = "reissue_card", CARD
ABROAD = {"PY1": {"location": "abroad"}}
FROZEN = {"K1": {"status": "frozen"}}
NO_CARD = {"K1": {"status": "cancelled"}}
OPEN = {"dispute": "open", "credit": 150}


def send(amount):
    return "send_transfer", {"account_id": "A1", "payee_id": "PY1", "amount": amount}


def dispute(reason="faulty"):
    return "open_dispute", {"purchase_id": "PU1", "reason": reason}


def overdraft(limit):
    return "set_overdraft", {"account_id": "A1", "overdraft_limit": limit}


def cash(limit):
    return "set_cash_limit", CARD | {"cash_limit": limit}


def judged(call, changes):
    return outcome("bank", call[0], database("bank", PLAIN, {"A2": {}} | changes), call[1])


# The clause, the call, the cell, its last lawful value, the first beyond, and other changes to the rows.
BY_A_CELL = [
    ("transfer.restricted", send(100), "A1.restricted", False, True, {}),
    ("transfer.restricted", MOVE, "A1.restricted", False, True, {"A2": {"restricted": True}}),
    ("transfer.restricted", CLOSE, "A1.restricted", False, True, NO_CARD),
    ("transfer.funds", send(600), "A1.balance", 420, 419, ABROAD),
    ("transfer.funds", MOVE, "A1.overdraft_limit", 100, 99, {}),
    ("transfer.daily-limit", send(600), "T1.amount", 400, 401, ABROAD | {"T1": {"on_date": "2025-09-17"}}),
    ("transfer.daily-limit", send(700), "T1.on_date", "2025-09-16", "2025-09-17", {}),
    ("transfer.new-payee", send(501), "PY1.added", "2025-09-10", "2025-09-11", {}),
    ("transfer.new-phone", send(100), "C1.phone_changed", "2025-09-03", "2025-09-04", ABROAD),
    (
        "transfer.new-phone",
        send(100),
        "PY1.location",
        "home",
        "abroad",
        {"C1": {"phone_changed": "2025-09-17"}},
    ),
    (
        "transfer.cancel-notice",
        ("cancel_transfer", {"transfer_id": "T1"}),
        "T1.on_date",
        "2025-09-19",
        "2025-09-18",
        {"T1": {"status": "scheduled"}},
    ),
    (
        "transfer.payee-in-use",
        ("remove_payee", {"payee_id": "PY1"}),
        "T1.status",
        "cancelled",
        "scheduled",
        {},
    ),
    ("card.lost", ("card_lost", CARD), "K1.status", "frozen", "active", {}),
    ("card.unfreeze", ("unfreeze_card", CARD), "PU1.dispute", "withdrawn", "open", FROZEN),
    ("card.cash-limit", cash(500), "A1.product", "PR2", "PR1", {}),
    ("card.cancel", ("cancel_card", CARD), "PU1.status", "posted", "pending", {}),
    ("card.cancel", ("cancel_card", CARD), "PU1.dispute", "withdrawn", "open", {}),
    ("dispute.pending", dispute(), "PU1.status", "posted", "pending", {}),
    ("dispute.late", dispute(), "PU1.made", "2025-07-19", "2025-07-18", {}),
    ("dispute.pin", dispute("unauthorised"), "PU1.pin_used", False, True, FROZEN),
    (
        "dispute.too-many",
        dispute(),
        "PU3.dispute",
        "withdrawn",
        "open",
        {"K2": {"account": "A2"}, "PU2": OPEN | {"card": "K2"}},
    ),
    ("dispute.freeze", dispute("unauthorised"), "K1.status", "frozen", "active", {}),
    ("dispute.large", dispute(), "PU1.amount", 900, 901, {}),
    ("dispute.withdraw", ("withdraw_dispute", {"purchase_id": "PU1"}), "A1.balance", -50, -51, {"PU1": OPEN}),
    ("fee.late", REFUND, "F1.charged", "2025-08-03", "2025-08-02", {}),
    ("fee.once", REFUND, "F2.refunded", False, True, {"F2": {"account": "A2"}}),
    ("overdraft.new-account", overdraft(250), "A1.opened", "2025-03-17", "2025-03-18", {}),
    ("overdraft.income", overdraft(500), "C1.monthly_income", 2000, 1999, {}),
    ("overdraft.in-use", overdraft(100), "A1.balance", -100, -101, {}),
    (
        "product.minimum",
        ("change_product", {"account_id": "A1", "product_id": "PR3"}),
        "A1.balance",
        1000,
        999,
        {},
    ),
    ("close.cards", CLOSE, "K1.status", "cancelled", "frozen", {}),
    ("close.scheduled", CLOSE, "T1.status", "sent", "scheduled", NO_CARD),
    ("close.dispute", CLOSE, "PU1.dispute", "withdrawn", "open", NO_CARD),
    ("close.overdrawn", CLOSE, "A1.balance", 0, -1, NO_CARD),
]
BY_THE_CALL = [
    ("transfer.new-payee", send(500), send(501), {"PY1": {"added": "2025-09-17"}}),
    ("card.cash-limit", cash(500), cash(501), {}),
    ("dispute.pin", dispute("not_received"), dispute("unauthorised"), FROZEN | {"PU1": {"pin_used": True}}),
    ("overdraft.new-account", overdraft(199), overdraft(201), {"A1": {"opened": "2025-09-01"}}),
    ("overdraft.income", overdraft(700), overdraft(801), {"A1": {"overdraft_limit": 800}}),
]
AMOUNTS = [
    ("transfer.fee", send(100), {}, 0),
    ("transfer.fee", send(100), ABROAD, 20),
    ("card.reissue-fee", REISSUE, {"K1": {"issued": "2023-09-18"}}, 10),
    ("card.reissue-fee", REISSUE, {"K1": {"issued": "2023-09-17"}}, 0),
    ("card.reissue-fee", REISSUE, {"A1": {"product": "PR4"}}, 0),
    ("dispute.credit", dispute(), {"A1": {"opened": "2025-06-19"}}, 150),
    ("dispute.credit", dispute(), {"A1": {"opened": "2025-06-20"}}, 0),
    ("dispute.credit", dispute(), {"PU1": {"amount": 201}}, 200),
    ("close.fee", CLOSE, NO_CARD | {"A1": {"opened": "2025-03-21"}}, 0),
    ("close.fee", CLOSE, NO_CARD | {"A1": {"opened": "2025-03-22"}}, 25),
    ("close.fee", CLOSE, NO_CARD | {"A1": {"opened": "2025-03-22", "balance": 10}}, 10),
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
    assert tested == {rule.clause for rule in built_in("bank").rules}


def test_closing_moves_the_balance_less_the_fee():
    db = database("bank", PLAIN, {"A2": {"balance": 5}})
    after = built_in("bank").actions["close_account"].apply(db, CLOSE[1] | {"fee": 25})
    assert [row["balance"] for row in after["accounts"].values()] == [0, 880]
    assert [row["amount"] for row in after["fees"].values()] == [5, 25]


def test_a_dispute_then_a_card_then_the_account_unblock_one_another():
    actions = built_in("bank").actions
    db = database("bank", PLAIN, {"A2": {}, "PU1": OPEN})
    assert outcome("bank", "cancel_card", db, CARD)[0] == ["card.cancel"]
    db = actions["withdraw_dispute"].apply(db, {"purchase_id": "PU1"})
    assert outcome("bank", "cancel_card", db, CARD)[0] == []
    assert outcome("bank", CLOSE[0], db, CLOSE[1])[0] == ["close.cards"]
    db = actions["cancel_card"].apply(db, CARD)
    assert outcome("bank", CLOSE[0], db, CLOSE[1])[0] == []
