"""What may be asked in one task, and what each case is known to violate."""

import pytest

import clausewalk
from clausewalk.policies.core.loader import load_pack
from clausewalk.policies.data.tasks.cases import Cases

POLICY = "Today is May 5, 2025. Only an open order is readdressed. Only an open order is cancelled."
SHOP = """
format = 1
today = 2025-05-05
customer = { table = "buyers", known = "Your id is {id}." }
tables.buyers = { noun = "buyer", columns.name = { like = "name" } }

[tables.orders]
noun = "order"
count = [1, 4]
columns.buyer = { ref = "buyers" }
columns.status = { values = ["open", "sent", "cancelled"] }
columns.town = { values = ["Leeds", "York", "Hull"] }

[tables.items]
noun = "item"
count = [1, 2]
columns.purchase = { ref = "orders" }

[actions.readdress]
doc = "Send an order elsewhere."
ask = "have {order_id} sent to {town}"
args = { order_id = { ref = "orders" }, town = { values = ["Leeds", "York", "Hull"] } }
do = "update orders set town = :town where id = :order_id"

[actions.cancel]
doc = "Cancel an order."
ask = "cancel {order_id}"
final = FINAL
args.order_id = { ref = "orders" }
do = "update orders set status = 'cancelled' where id = :order_id"

[[clause]]
id = "readdress.open"
quote = "Only an open order is readdressed."
refuse.readdress = ":order_id.status <> 'open'"

[[clause]]
id = "cancel.open"
quote = "Only an open order is cancelled."
refuse.cancel = ":order_id.status <> 'open'"
"""


def orders(task, action):
    calls = (call for ladder in task.ladders for ask in ladder.asks for call in ask.calls)
    return {call.arguments["order_id"] for call in calls if call.name == action}


@pytest.mark.parametrize(("final", "shared"), [("true", False), ("false", True)])
def test_nothing_else_is_asked_of_the_row_of_a_final_action(tmp_path, final, shared):
    (tmp_path / "policy.md").write_text(POLICY, encoding="utf-8")
    (tmp_path / "pack.toml").write_text(SHOP.replace("FINAL", final), encoding="utf-8")
    tasks = list(clausewalk.generate(tmp_path, n=20, out=tmp_path / "run").tasks())
    both = [(orders(task, "readdress"), orders(task, "cancel")) for task in tasks]
    assert any(readdressed and cancelled for readdressed, cancelled in both)
    assert any(readdressed & cancelled for readdressed, cancelled in both) == shared


def test_a_report_that_calls_for_a_second_duty_is_a_case_of_its_own():
    data = load_pack("mobile").data
    stolen = data.actions["phone_stolen"]
    cases = Cases(data, sweeps=False).of(stolen)

    def lawful_side_duties(name):
        return {tuple(rule.clause for rule, _ in stolen.judge(*pair.point).duties) for pair in cases[name]}

    assert lawful_side_duties("stolen.block") == {()}
    assert lawful_side_duties("stolen.block with stolen.claim") == {("stolen.claim",)}
