import pytest

from clausewalk.policies.core.arithmetic import arithmetic
from clausewalk.policies.core.spelling import digits, states
from clausewalk.policies.core.tool import ToolError


@pytest.mark.parametrize(
    ("text", "value", "stated"),
    [
        ("fly on may 20.", "2024-05-20", True),
        ("fly on may 20.", "2024-05-02", False),
        ("in basic economy", "basic_economy", True),
        ("two bags", 2, True),
        ("12 bags", 2, False),
        ("under $1,250", 1250, True),
        ("flight hat1234", "HAT123", False),
        ("订单ab12已取消", "AB12", True),
    ],
)
def test_a_value_is_stated_only_as_a_whole_word(text, value, stated):
    assert states(text, value) is stated


@pytest.mark.parametrize(("amount", "text"), [(1200, "1200"), (-480, "480"), (12.5, "12.5"), (100.0, "100")])
def test_amounts_are_written_as_the_harness_seeks_them(amount, text):
    assert digits(amount) == text


def test_the_calculator_does_sums():
    assert arithmetic("(500 - 200) * 2 / 7") == "85.71"


@pytest.mark.parametrize("expression", ["1 / 0", "2 +", "abs(1)", "9 ** 9 ** 9", "", "(" * 900 + "1"])
def test_the_calculator_rejects_what_is_no_sum(expression):
    with pytest.raises(ToolError):
        arithmetic(expression)
