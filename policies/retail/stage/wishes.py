"""The item that a customer wants in place of theirs, put on the shelf among near misses."""

from dataclasses import dataclass
from itertools import product

from clausewalk.pack import Query, Row, Scene, optimum, superlative

from . import shop

_PHRASES = {
    "color": "in {}",
    "material": "in {}",
    "size": "in size {}",
    "power": "rated at {}",
    "voltage": "rated at {}",
}


@dataclass(frozen=True, slots=True)
class Wish:
    """`words` complete "exchange it for …"."""

    item_id: str
    words: str
    price: float = 0.0


def having(option: str, value: str) -> str:
    """'in green', 'with the 40L capacity'."""
    return _PHRASES.get(option, f"with the {{}} {option}").format(value)


def wish(scene: Scene, item: Row, *, dearer: bool = False) -> Wish:
    """An item in stock, named by its options or to be found by its price."""
    return _best(scene, item, dearer) if scene.device("optimum") else alike(scene, item, dearer=dearer)


def alike(scene: Scene, item: Row, stock: str = "in stock", *, dearer: bool = False) -> Wish:
    """The same item but for one option: "in stock", "sold out" or "never made". Two others come close."""
    shelf = shop.shelf_of(scene, item)
    value = shelf.unwished.pop()
    options = item["options"] | {shelf.option: value}
    for near in scene.rng.sample([each for each in _mixes(shelf, value) if each != options], 2):
        shop.add_variant(scene, shelf, near)
    words = scene.phrase(
        "one {} (other options as ordered)",
        "one {} but otherwise like yours",
        "one {} that otherwise matches yours",
    ).format(having(shelf.option, value))
    if stock == "never made":
        return Wish(scene.new_id(length=10), words)
    dearer = dearer or scene.detail("dearer", (True, False))
    variant = shop.add_variant(scene, shelf, options, available=stock == "in stock", dearer=dearer)
    query = Query(
        "variants", {"product_id": item["product_id"]}, tuple((name, "==", options[name]) for name in options)
    )
    return Wish(variant["item_id"], scene.refer(variant["item_id"], words, query), variant["price"])


def unnamed(scene: Scene, item: Row) -> Row:
    """An item in stock that the customer knows only by a number."""
    shelf = shop.shelf_of(scene, item)
    return shop.add_variant(scene, shelf, scene.rng.choice(_mixes(shelf, shelf.unwished.pop())))


def rivals(
    scene: Scene, shelf: shop.Shelf, *, rank: int = 1, highest: bool = False, dearer: bool = False
) -> tuple[str, Query]:
    """Stock several items that share an option's value. Returns it, and the query for the one at `rank`."""
    value = shelf.unwished.pop()
    mixes = scene.rng.sample(_mixes(shelf, value), 5)
    items = [shop.add_variant(scene, shelf, options, dearer=dearer or None) for options in mixes]
    items.sort(key=lambda variant: variant["price"], reverse=highest)
    # An agent that overlooks the stock then picks another item.
    items[scene.rng.randrange(rank)]["available"] = False
    return value, Query(
        "variants",
        {"product_id": shelf.product["product_id"]},
        ((shelf.option, "==", value), ("available", "==", True)),
        by="price",
        rank=rank,
        highest=highest,
    )


def _best(scene: Scene, item: Row, dearer: bool) -> Wish:
    shelf = shop.shelf_of(scene, item)
    highest, rank = scene.detail("end", ("low", "low", "high")) == "high", scene.detail("rank", (1, 1, 2))
    value, query = rivals(scene, shelf, rank=rank, highest=highest, dearer=dearer)
    words = scene.phrase(
        "the {} available one {} (any other options)", "the {} in-stock one {} (other options don't matter)"
    ).format(superlative("priciest" if highest else "cheapest", rank), having(shelf.option, value))
    item_id = optimum(scene, words, query)
    return Wish(item_id, words, shelf.product["variants"][item_id]["price"])


def _mixes(shelf: shop.Shelf, value: str) -> list[dict[str, str]]:
    """Every combination of options that has this value."""
    options = shelf.kind.options | {shelf.option: (value,)}
    return [dict(zip(options, values, strict=True)) for values in product(*options.values())]
