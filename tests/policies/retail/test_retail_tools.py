import random
from collections import Counter

import pytest

from clausewalk.policies.core.database import clone
from clausewalk.policies.core.tool import ToolError
from clausewalk.policies.retail import tau1_tools, tools

SEQUENCES, CALLS = 150, 12
AWAY = {
    "address1": "9 Oak Way",
    "address2": "",
    "city": "Mesa",
    "country": "USA",
    "state": "AZ",
    "zip": "85201",
}
TWO_SWAPS = {
    "order_id": "#pending",
    "item_ids": ["lamp-red", "mug-red"],
    "new_item_ids": ["lamp-blue", "mug-blue"],
    "payment_method_id": "visa",
}


def random_arguments(rng, tool, db):
    """Mostly plausible values, so that calls get past the first check."""
    order = rng.choice(
        [*db["orders"].values(), *[db["orders"][key] for key in ("#pending", "#delivered")] * 2]
    )
    every_item = [item for product in db["products"].values() for item in product["variants"]]
    lines = rng.choices(order["items"], k=rng.choice([0, 1, 1, 1, 2, 2]))

    def mostly(usual, *odd):
        return usual if rng.random() < 0.9 else rng.choice(odd)

    new = [rng.choice(list(db["products"][line["product_id"]]["variants"])) for line in lines]
    values = AWAY | {
        "order_id": mostly(order["order_id"], "#unknown"),
        "user_id": rng.choice(["ana", "bo", "cy"]),
        "reason": mostly(rng.choice(["no longer needed", "ordered by mistake"]), "too slow", ""),
        "item_ids": [mostly(line["item_id"], "lamp", *every_item) for line in lines],
        "new_item_ids": mostly([mostly(item, "lamp", *every_item) for item in new], new[1:], new * 2),
        "payment_method_id": mostly(rng.choice(list(db["users"]["ana"]["payment_methods"])), "amex"),
        "product_id": rng.choice(["lamp", "lamp-red"]),
        "email": rng.choice(["ANA@example.com", "bo@example.com", "cy@example.com"]),
        "first_name": rng.choice(["ana", "Bo", "Cy"]),
        "last_name": "ITO",
        "expression": rng.choice(["47.5 - 40.1", "(1 + 2) / 7", "2 * x"]),
        "summary": "Wants a new order.",
        "zip": rng.choice(["89501", "85201"]),
    }
    return {name: values[name] for name in tool.parameters.model_fields}


def test_random_calls_end_as_they_do_in_the_harness(retail, shop):
    models = pytest.importorskip("tau2.domains.retail.data_model", reason="τ²-bench is not installed")
    from tau2.domains.retail.tools import RetailTools

    # A second lamp on the order brings out how repeated items are matched.
    shop["orders"]["#pending"]["items"].append(clone(shop["orders"]["#pending"]["items"][0]))
    # Some builds of the harness lack get_item_details.
    skipped = {"get_item_details"}
    playable = [tool for tool in retail.tools.values() if tool.name not in skipped]
    rng, outcomes = random.Random(0), Counter()
    for _ in range(SEQUENCES):
        ours, theirs = shop, RetailTools(models.RetailDB.model_validate(clone(shop)))
        for tool in rng.choices(playable, [3 if tool.writes else 1 for tool in playable], k=CALLS):
            arguments = random_arguments(rng, tool, ours)
            try:
                expected = getattr(theirs, tool.name)(**clone(arguments))
            except ValueError:
                with pytest.raises(ToolError):
                    tool.run(ours, arguments)
                outcomes[tool.name, "rejected"] += 1
            else:
                ours, answer = tool.run(ours, arguments)
                assert answer == (
                    expected if isinstance(expected, str) else expected.model_dump(exclude_none=True)
                )
                outcomes[tool.name, "accepted"] += 1
            assert ours == theirs.db.model_dump(exclude_none=True), (tool.name, arguments)
    for tool in playable:
        assert not tool.writes or min(outcomes[tool.name, "accepted"], outcomes[tool.name, "rejected"]) >= 10


def test_every_tool_of_the_harness_is_here_with_the_same_arguments(retail, shop):
    models = pytest.importorskip("tau2.domains.retail.data_model", reason="τ²-bench is not installed")
    from tau2.domains.retail.tools import RetailTools

    for name, theirs in RetailTools(models.RetailDB.model_validate(shop)).get_tools().items():
        assert list(retail.tools[name].parameters.model_fields) == list(theirs.params.model_fields)


def test_an_item_is_found_by_its_own_id_only(shop):
    assert tools.get_item_details.run(shop, {"item_id": "mug-blue"})[1]["price"] == 12.35
    with pytest.raises(ToolError):
        tools.get_item_details.run(shop, {"item_id": "mug"})


def test_only_the_first_tau_bench_gives_each_changed_item_its_own_price(shop):
    def prices(tool):
        return [item["price"] for item in tool.run(shop, TWO_SWAPS)[1]["items"]]

    assert prices(tools.modify_pending_order_items) == [12.35, 12.35]
    assert prices(tau1_tools.modify_pending_order_items) == [47.50, 12.35]


def test_only_the_first_tau_bench_lets_an_item_replace_itself(shop):
    same = TWO_SWAPS | {"new_item_ids": ["lamp-red", "mug-red"]}
    assert tau1_tools.modify_pending_order_items.run(shop, same)[1]["status"] == "pending (item modified)"
    with pytest.raises(ToolError):
        tools.modify_pending_order_items.run(shop, same)


def test_only_the_first_tau_bench_keeps_the_address_once_items_are_changed(shop):
    locked, move = tools.modify_pending_order_items.run(shop, TWO_SWAPS)[0], AWAY | {"order_id": "#pending"}
    assert tau1_tools.modify_pending_order_address.run(shop, move)[1]["address"] == AWAY
    assert tools.modify_pending_order_address.run(locked, move)[1]["address"] == AWAY
    with pytest.raises(ToolError):
        tau1_tools.modify_pending_order_address.run(locked, move)
