import os

import pytest

from clausewalk.policies.core.loader import load_pack

# Importing the harness would otherwise fetch a price list.
os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")

CATALOGUE = {
    "lamp": {
        "lamp-red": 40.10,
        "lamp-blue": 47.50,
        "lamp-green": 47.51,
        "lamp-grey": 31.0,
        "lamp-gold": 45.0,
    },
    "mug": {"mug-red": 9.90, "mug-blue": 12.35},
}
SOLD_OUT = "lamp-gold"
HOME = {
    "address1": "1 Elm Row",
    "address2": "",
    "city": "Reno",
    "country": "USA",
    "state": "NV",
    "zip": "89501",
}


@pytest.fixture(scope="session")
def retail():
    return load_pack("retail")


@pytest.fixture
def shop():
    """Each order is a red lamp and a red mug, $50.00 in all, paid by Visa unless its id says gift."""
    db = {"products": {}, "users": {}, "orders": {}}
    for product, prices in CATALOGUE.items():
        variants = {
            item: {"item_id": item, "options": {"color": item}, "available": item != SOLD_OUT, "price": price}
            for item, price in prices.items()
        }
        db["products"][product] = {"name": product.title(), "product_id": product, "variants": variants}
    for name in ("ana", "bo"):
        balances = {"gift_card_50": 50.0, "gift_card_49": 49.99, "gift_card_7": 7.40}
        methods = [
            {"source": "credit_card", "id": "visa", "brand": "visa", "last_four": "1111"},
            {"source": "paypal", "id": "paypal"},
            *({"source": "gift_card", "id": card, "balance": balance} for card, balance in balances.items()),
        ]
        db["users"][name] = {
            "user_id": name,
            "name": {"first_name": name.title(), "last_name": "Ito"},
            "address": dict(HOME),
            "email": f"{name}@example.com",
            "payment_methods": {method["id"]: method for method in methods},
            "orders": [],
        }
    for status in ("pending", "delivered", "processed", "cancelled"):
        _add_order(db, f"#{status}", "ana", status, "visa")
        _add_order(db, f"#{status}-gift", "ana", status, "gift_card_7")
    _add_order(db, "#bo", "bo", "pending", "visa")
    return db


def _add_order(db, order_id, user, status, method):
    items = [
        {
            "name": product.title(),
            "product_id": product,
            "item_id": f"{product}-red",
            "price": prices[f"{product}-red"],
            "options": {"color": f"{product}-red"},
        }
        for product, prices in CATALOGUE.items()
    ]
    db["users"][user]["orders"].append(order_id)
    db["orders"][order_id] = {
        "order_id": order_id,
        "user_id": user,
        "address": dict(HOME),
        "items": items,
        "status": status,
        "fulfillments": [],
        "payment_history": [{"transaction_type": "payment", "amount": 50.0, "payment_method_id": method}],
    }
