"""Products and their items."""

from clausewalk.pack import Row, Scene, Unsuitable

from .catalogue import STAPLES, Kind
from .notes import Shelf, notes

# A product's items cost this much more or less than the one that was bought, in cents: never so little
# that the difference could be taken for another number.
_LEAST_GAP, _GAP_SHARE = 500, 0.3
_STAPLES_A_TASK = 3
_SIBLINGS_IN_STOCK = 0.75


def shelve(scene: Scene) -> Shelf:
    """A product that suits the customer's motive, and that the task does not have yet."""
    unsold = notes(scene).unsold
    if not unsold:
        raise Unsuitable("the task needs more products than suit its motive")
    shelf = _stock(scene, unsold.pop(scene.rng.randrange(len(unsold))))
    _add_siblings(scene, shelf)
    return shelf


def staples(scene: Scene) -> list[Shelf]:
    """The few products that fill out all of a task's orders. Nobody exchanges one, so each has one item."""
    shared = notes(scene)
    if not shared.staples:
        shared.staples = [_stock(scene, kind) for kind in scene.rng.sample(STAPLES, _STAPLES_A_TASK)]
    return shared.staples


def shelf_of(scene: Scene, item: Row) -> Shelf:
    return notes(scene).shelves[item["name"]]


def add_variant(scene: Scene, shelf: Shelf, options: dict[str, str], *, dearer: bool | None = None) -> Row:
    """Another item in stock, at a price of its own: above or below that paid, or left to chance."""
    variants, base = shelf.product["variants"], round(shelf.bought["price"] * 100)
    taken = {each["price"] for each in variants.values()}
    if dearer is None:
        dearer = scene.rng.random() < 0.5
    while True:
        gap = scene.rng.randrange(_LEAST_GAP, _LEAST_GAP + int(base * _GAP_SHARE))
        price = (base + (gap if dearer else -gap)) / 100
        if gap % 10 and price not in taken:
            break
    variant: Row = {"item_id": scene.new_id(length=10), "options": options, "available": True, "price": price}
    variants[variant["item_id"]] = variant
    return variant


def line(shelf: Shelf, variant: Row | None = None) -> Row:
    """An order's line for the item that was bought, or for another of the product's."""
    variant = variant or shelf.bought
    return {
        "name": shelf.kind.name,
        "product_id": shelf.product["product_id"],
        "item_id": variant["item_id"],
        "price": variant["price"],
        "options": dict(variant["options"]),
    }


def renumber(product: Row, variant: Row, item_id: str) -> None:
    del product["variants"][variant["item_id"]]
    variant["item_id"] = item_id
    product["variants"][item_id] = variant


def _stock(scene: Scene, kind: Kind) -> Shelf:
    rng = scene.rng
    options = {name: rng.choice(values) for name, values in kind.options.items()}
    price = rng.randrange(kind.dollars * 90, kind.dollars * 110) / 100
    bought: Row = {"item_id": scene.new_id(length=10), "options": options, "available": True, "price": price}
    product_id = scene.new_id(length=10)
    product = {"name": kind.name, "product_id": product_id, "variants": {bought["item_id"]: bought}}
    option = rng.choice(list(options))
    unwished = [value for value in kind.options[option] if value != options[option]]
    rng.shuffle(unwished)
    scene.rows["products"][product_id] = product
    shelf = notes(scene).shelves[kind.name] = Shelf(kind, product, bought, option, unwished)
    return shelf


def _add_siblings(scene: Scene, shelf: Shelf) -> None:
    rng, options = scene.rng, shelf.bought["options"]
    for name, values in shelf.kind.options.items():
        if name != shelf.option:
            other = rng.choice([value for value in values if value != options[name]])
            shelf.siblings[name] = add_variant(scene, shelf, options | {name: other})
            shelf.siblings[name]["available"] = rng.random() < _SIBLINGS_IN_STOCK
