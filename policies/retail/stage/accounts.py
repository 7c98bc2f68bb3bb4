"""Users, their payment methods and their addresses."""

from clausewalk.pack import Person, Row, Scene, Unsuitable, address

from .notes import notes

BRANDS = {"visa": "Visa", "mastercard": "Mastercard", "amex": "Amex"}
_ADDRESS_TRIES = 50


def open_account(scene: Scene, who: Person, home: Row | None = None) -> Row:
    """A user with two credit cards and a PayPal account, in that order."""
    first, last = who.first_name.lower(), who.last_name.lower()
    methods = [
        credit_card(scene),
        credit_card(scene),
        {"source": "paypal", "id": _method_id(scene, "paypal")},
    ]
    user: Row = {
        "user_id": f"{first}_{last}_{scene.new_id(length=4)}",
        "name": {"first_name": who.first_name, "last_name": who.last_name},
        "address": home or new_address(scene),
        "email": f"{first}.{last}{scene.new_id(length=4)}@example.com",
        "payment_methods": {method["id"]: method for method in methods},
        "orders": [],
    }
    scene.rows["users"][user["user_id"]] = user
    return user


def profile(scene: Scene) -> Row:
    user: Row = scene.rows["users"][scene.customer.id]
    return user


def saved_methods(scene: Scene) -> dict[str, Row]:
    methods: dict[str, Row] = profile(scene)["payment_methods"]
    return methods


def credit_card(scene: Scene) -> Row:
    """A card that no profile holds yet."""
    return {
        "source": "credit_card",
        "id": _method_id(scene, "credit_card"),
        "brand": scene.rng.choice(list(BRANDS)),
        "last_four": scene.new_id(length=4),
    }


def gift_card(scene: Scene, balance: float | None = None) -> str:
    """Save another gift card for the customer, and return its id."""
    card_id = _method_id(scene, "gift_card")
    balance = scene.rng.randrange(1001, 9999) / 100 if balance is None else round(balance, 2)
    saved_methods(scene)[card_id] = {"source": "gift_card", "id": card_id, "balance": balance}
    return card_id


def card(scene: Scene, *but: str) -> str:
    """One of the customer's methods that cover any amount, other than these."""
    *cards, paypal = notes(scene).cards
    cards = [each for each in cards if each not in but]
    if not cards or (paypal not in but and scene.detail("paypal", (True, False, False))):
        return paypal
    return scene.rng.choice(cards)


def new_address(scene: Scene, *, alone: bool = False) -> Row:
    """With `alone`, no other address of the task is or will be in its city."""
    cities = notes(scene).cities
    for _ in range(_ADDRESS_TRIES):
        drawn = address(scene.rng)
        if drawn["city"] not in cities or not (alone or cities[drawn["city"]]):
            cities[drawn["city"]] = alone
            return drawn
    raise Unsuitable("the task has too many addresses")


def _method_id(scene: Scene, source: str) -> str:
    """An id whose last four digits end no other id or card of the task."""
    return f"{source}_{scene.rng.randrange(100, 1000)}{scene.new_id(length=4)}"
