import pytest
from pydantic import ValidationError

from clausewalk.policies.retail.records import invariants


def test_a_sound_shop_has_no_problem(retail, shop):
    assert list(invariants(shop)) == []
    for table, rows in shop.items():
        for row in rows.values():
            retail.row_types[table].validate_python(row)


def test_a_key_that_the_harness_would_drop_is_refused(retail, shop):
    shop["orders"]["#pending"]["items"][0]["quantity"] = 2
    with pytest.raises(ValidationError):
        retail.row_types["orders"].validate_python(shop["orders"]["#pending"])


@pytest.mark.parametrize(
    ("path", "value", "said"),
    [
        (("products", "mug", "name"), "Lamp", "shows only one"),
        (("products", "mug", "product_id"), "cup", "has the product_id cup"),
        (("products", "mug", "variants", "mug-blue", "item_id"), "cup", "has the item_id cup"),
        (("products", "mug", "variants", "mug-blue", "price"), 0, "costs 0"),
        (("users", "ana", "payment_methods", "visa", "id"), "amex", "has the id amex"),
        (("users", "ana", "payment_methods", "gift_card_7", "balance"), -0.01, "overdrawn"),
        (("users", "bo", "orders"), ["#bo", "#pending"], "missing or another's"),
        (("users", "bo", "orders"), [], "not listed by its user"),
        (("orders", "#bo", "payment_history"), [], "does not start with a payment"),
        (("orders", "#bo", "payment_history", 0, "amount"), 50.01, "not the sum"),
        (("orders", "#bo", "payment_history", 0, "payment_method_id"), "amex", "does not have"),
        (("orders", "#bo", "items", 0, "item_id"), "mug-red", "lacks"),
        (("orders", "#bo", "items", 0, "options"), {}, "other options"),
        (("orders", "#bo", "fulfillments"), [{"tracking_id": ["1"], "item_ids": []}], "has been shipped"),
    ],
)
def test_damage_across_rows_is_named(shop, path, value, said):
    place = shop
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = value
    (problem,) = invariants(shop)
    assert said in problem
