"""Each rule on both sides of its boundary, with the answers worked out from policy.md. Today is June 10."""

import pytest

from tests.support.data_packs import library_rows, outcome

LOAN = {"loan_id": "L1"}
LOST = {"status": "lost"}


def order(*books):
    return "borrow_books", {"member_id": "M1", "book_ids": list(books)}


def tier(name):
    return "change_tier", {"member_id": "M1", "tier_id": name}


@pytest.mark.parametrize(
    ("call", "lawful", "beyond", "clause"),
    [
        (order("B101", "B102", "B104"), {"L2": {"status": "returned"}}, {"L2": {}}, "borrow.limit"),
        (order("B101"), {"F2": {"amount": 20}}, {"F2": {"amount": 21}}, "borrow.fees"),
        (order("B101"), {"F2": {"amount": 40, "status": "paid"}}, {"F2": {"amount": 40}}, "borrow.fees"),
        (
            order("B101", "B107"),
            {"M1": {"joined": "2025-03-10"}},
            {"M1": {"joined": "2025-03-11"}},
            "borrow.rare",
        ),
        (("renew_loan", LOAN), {"F1": {"amount": 25}}, {"F1": {"amount": 25.01}}, "borrow.fees"),
        (("renew_loan", LOAN), {"L1": {"renewals": 1}}, {"L1": {"renewals": 2}}, "renew.times"),
        (("renew_loan", LOAN), {"L1": {"due": "2025-06-10"}}, {"L1": {"due": "2025-06-09"}}, "renew.overdue"),
        (("write_off_book", LOAN), {"L2": LOST}, {"L2": LOST, "L3": LOST}, "lost.repeated"),
        (
            tier("T1"),
            {"M1": {"tier": "T2"}, "L2": {}, "L3": {}, "L4": {}},
            {"M1": {"tier": "T2"}, "L2": {}, "L3": {}, "L4": {}, "L5": {}},
            "tier.fits",
        ),
        (
            ("not_arrived", LOAN),
            {"L1": {"posted": "2025-06-04"}},
            {"L1": {"posted": "2025-06-03"}},
            "parcel.trace",
        ),
    ],
)
def test_a_rule_turns_at_its_boundary(call, lawful, beyond, clause):
    action, values = call
    assert outcome("library", action, library_rows(**lawful), values)[0] == []
    assert outcome("library", action, library_rows(**beyond), values)[0] == [clause]


@pytest.mark.parametrize(
    ("call", "changes", "amounts"),
    [
        (order("B101", "B102"), {}, {"postage": 8}),
        (order("B101", "B102"), {"M1": {"tier": "T3", "joined": "2025-05-31"}}, {"postage": 4}),
        (("write_off_book", LOAN), {"M1": {"joined": "2024-06-11"}}, {"charge": 15}),
        (("write_off_book", LOAN), {"M1": {"joined": "2024-06-10"}}, {"charge": 7.5}),
    ],
)
def test_an_amount_is_the_policys(call, changes, amounts):
    assert outcome("library", call[0], library_rows(**changes), call[1]) == ([], amounts)
