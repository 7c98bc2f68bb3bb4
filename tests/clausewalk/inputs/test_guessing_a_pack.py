"""A built-in pack is taken only for tasks whose gold its tools fit."""

import pytest

from clausewalk.inputs.matching import guess_pack
from clausewalk.policies.core.tool import HAND_OVER, Call


@pytest.mark.parametrize(
    ("domain", "called", "expected"),
    [
        (None, ["cancel_reservation"], "airline"),
        ("airline", [], "airline"),
        ("airline", ["get_user_details"], "airline"),
        ("airline", ["cancel_reservation", "get_user_details", "order_meal"], "airline"),
        ("airline", ["refund_ticket"], None),
        ("airline", ["refund_ticket", "get_user_details", HAND_OVER], None),
        ("hotel", ["cancel_reservation"], None),
        (None, [HAND_OVER], None),
        (None, [], None),
    ],
)
def test_the_name_and_the_tools_must_both_fit(domain, called, expected):
    pack = guess_pack(domain, [Call(name, {}) for name in called])
    assert (pack and pack.name) == expected
