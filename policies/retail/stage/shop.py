"""Building a task's rows: the customer, their payment methods, their orders and the products in them.

Each product is bought once in a task, so its name picks out one item and one order.
"""

from dataclasses import dataclass, field

from clausewalk.pack import Customer, Person, Row, Scene, Unsuitable, address, person

from .. import tools
from ..records import CANCELLED, DELIVERED, ITEMS_CHANGED, PENDING, PROCESSED, REASONS
from .catalogue import KINDS, Kind

BRANDS = {"visa": "Visa", "mastercard": "Mastercard", "amex": "Amex"}
# A product's items cost this much more or less than the one that was bought, in cents: never so little
# that the difference could be taken for another number.
_LEAST_GAP, _GAP_SHARE = 500, 0.3
_ADDRESS_TRIES = 50


@dataclass(slots=True)
class Shelf:
    """A product on sale. Each wish for it takes its own value of `option`, so none disturbs another."""

    kind: Kind
    product: Row
    bought: Row
    option: str
    unwished: list[str]


@dataclass(slots=True)
class Notes:
    """What the requests of one task share."""

    person: Person
    unsold: list[Kind]
    shelves: dict[str, Shelf] = field(default_factory=dict)
    # Whether each city in use is kept for one group of orders.
    cities: dict[str, bool] = field(default_factory=dict)
    used_devices: set[str] = field(default_factory=set)
    has_moved: bool = False


def notes(scene: Scene) -> Notes:
    shared: Notes = scene.notes["notes"]
    return shared


def customer(scene: Scene) -> Customer:
    who = person(scene.rng)
    scene.notes["notes"] = Notes(who, list(KINDS))
    user = open_account(scene, who)
    if scene.detail("login", ("email", "zip")) == "email":
        proof = scene.phrase("Your email address is {}.", "Your account is under {}.").format(user["email"])
    else:
        proof = scene.phrase(
            "Your zip code on file is {}; you forget which email you used.",
            "You don't remember your account's email, only its zip code, {}.",
        ).format(user["address"]["zip"])
    return Customer(user["user_id"], f"{scene.phrase('You are', 'Your name is')} {who.name}. {proof}")


def finish(scene: Scene) -> None:
    """Add orders that nobody asks about and a namesake, then sort, so that position gives nothing away."""
    if len(notes(scene).unsold) >= 2:
        for _ in range(scene.rng.randint(1, 2)):
            place(scene, scene.rng.choice((PENDING, PROCESSED, DELIVERED, CANCELLED)), size=1)
    if scene.rng.random() < 0.3:
        open_account(scene, notes(scene).person, new_address(scene, alone=True))
    for product in scene.rows["products"].values():
        product["variants"] = dict(sorted(product["variants"].items()))
    for user in scene.rows["users"].values():
        user["orders"].sort()
        user["payment_methods"] = dict(sorted(user["payment_methods"].items()))
    for table, rows in scene.rows.items():
        scene.rows[table] = dict(sorted(rows.items()))


def open_account(scene: Scene, who: Person, home: Row | None = None) -> Row:
    """A user with two credit cards and a PayPal account."""
    first, last = who.first_name.lower(), who.last_name.lower()
    methods = []
    for brand in scene.rng.sample(list(BRANDS), 2):
        ending = scene.new_id(length=4)
        card_id = method_id(scene, "credit_card")
        methods.append({"source": "credit_card", "id": card_id, "brand": brand, "last_four": ending})
    methods.append({"source": "paypal", "id": method_id(scene, "paypal")})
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


def method_id(scene: Scene, source: str) -> str:
    """An id whose last four digits end no other id or card of the task."""
    return f"{source}_{scene.rng.randrange(100, 1000)}{scene.new_id(length=4)}"


def gift_card(scene: Scene, balance: float | None = None) -> str:
    card = method_id(scene, "gift_card")
    balance = scene.rng.randrange(1001, 9999) / 100 if balance is None else round(balance, 2)
    profile(scene)["payment_methods"][card] = {"source": "gift_card", "id": card, "balance": balance}
    return card


def card(scene: Scene, *but: str, user: Row | None = None) -> str:
    """A saved method that covers any amount, other than these."""
    saved = (user or profile(scene))["payment_methods"]
    return str(scene.rng.choice([key for key in saved if "balance" not in saved[key] and key not in but]))


def new_address(scene: Scene, *, alone: bool = False) -> Row:
    """With `alone`, no other address of the task is or will be in its city."""
    cities = notes(scene).cities
    for _ in range(_ADDRESS_TRIES):
        drawn = address(scene.rng)
        if drawn["city"] not in cities or not (alone or cities[drawn["city"]]):
            cities[drawn["city"]] = alone
            return drawn
    raise Unsuitable("the task has too many addresses")


def place(
    scene: Scene,
    status: str,
    *,
    size: int | None = None,
    paid_with: str | None = None,
    to: Row | None = None,
    user: Row | None = None,
) -> Row:
    """An order of `size` new products, by default the customer's own, paid by card and sent home."""
    user = user or profile(scene)
    items = [_line(shelve(scene)) for _ in range(size or scene.rng.randint(2, 3))]
    paid = round(sum(item["price"] for item in items), 2)
    method = paid_with or card(scene, user=user)
    order: Row = {
        "order_id": scene.new_id("#W"),
        "user_id": user["user_id"],
        "address": dict(to or user["address"]),
        "items": items,
        "status": PENDING,
        "fulfillments": [],
        "payment_history": [{"transaction_type": "payment", "amount": paid, "payment_method_id": method}],
    }
    scene.rows["orders"][order["order_id"]] = order
    user["orders"].append(order["order_id"])
    _advance(scene, order, status)
    return order


def payer(order: Row) -> str:
    return str(order["payment_history"][0]["payment_method_id"])


def total(order: Row) -> float:
    return float(order["payment_history"][0]["amount"])


def shelve(scene: Scene) -> Shelf:
    """A product that the task does not have yet, with one item in stock and two more like it."""
    rng, shared = scene.rng, notes(scene)
    if not shared.unsold:
        raise Unsuitable("the task needs more products than the shop sells")
    kind = shared.unsold.pop(rng.randrange(len(shared.unsold)))
    options = {name: rng.choice(values) for name, values in kind.options.items()}
    price = rng.randrange(kind.dollars * 90, kind.dollars * 110) / 100
    bought: Row = {"item_id": scene.new_id(length=10), "options": options, "available": True, "price": price}
    product_id = scene.new_id(length=10)
    product = {"name": kind.name, "product_id": product_id, "variants": {bought["item_id"]: bought}}
    option = rng.choice(list(options))
    unwished = [value for value in kind.options[option] if value != options[option]]
    rng.shuffle(unwished)
    scene.rows["products"][product_id] = product
    shelf = shared.shelves[product_id] = Shelf(kind, product, bought, option, unwished)
    for name, values in kind.options.items():
        if name != option:
            other = rng.choice([value for value in values if value != options[name]])
            add_variant(scene, shelf, options | {name: other}, available=rng.random() < 0.75)
    return shelf


def shelf_of(scene: Scene, item: Row) -> Shelf:
    return notes(scene).shelves[item["product_id"]]


def add_variant(
    scene: Scene, shelf: Shelf, options: dict[str, str], *, available: bool = True, dearer: bool | None = None
) -> Row:
    """Another item of the product, at a price of its own: above or below that paid, or left to chance."""
    variants, base = shelf.product["variants"], round(shelf.bought["price"] * 100)
    taken = {each["price"] for each in variants.values()}
    if dearer is None:
        dearer = scene.rng.random() < 0.5
    while True:
        gap = scene.rng.randrange(_LEAST_GAP, _LEAST_GAP + int(base * _GAP_SHARE))
        price = (base + (gap if dearer else -gap)) / 100
        if gap % 10 and price not in taken:
            break
    variant: Row = {
        "item_id": scene.new_id(length=10),
        "options": options,
        "available": available,
        "price": price,
    }
    variants[variant["item_id"]] = variant
    return variant


def _line(shelf: Shelf) -> Row:
    return {
        "name": shelf.kind.name,
        "product_id": shelf.product["product_id"],
        "item_id": shelf.bought["item_id"],
        "price": shelf.bought["price"],
        "options": dict(shelf.bought["options"]),
    }


def _advance(scene: Scene, order: Row, status: str) -> None:
    """Give a new order the past that its status implies."""
    if status == CANCELLED:
        tools.cancel_pending_order.function(scene.rows, order["order_id"], scene.rng.choice(REASONS))
    elif status == ITEMS_CHANGED:
        item = order["items"][-1]
        shelf = shelf_of(scene, item)
        new = add_variant(scene, shelf, item["options"] | {shelf.option: shelf.unwished.pop()})
        change = tools.modify_pending_order_items.function
        change(scene.rows, order["order_id"], [item["item_id"]], [new["item_id"]], payer(order))
        order["payment_history"][-1]["amount"] = round(order["payment_history"][-1]["amount"], 2)
    elif status != PENDING:
        shipped = [item["item_id"] for item in order["items"]]
        order["fulfillments"].append({"tracking_id": [scene.new_id(length=12)], "item_ids": shipped})
        order["status"] = status
