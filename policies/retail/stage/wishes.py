"""The item that a customer wants in place of theirs, put on the shelf among near misses."""

from dataclasses import dataclass
from itertools import product

from clausewalk.pack import Query, Row, Scene, optimum

from ..views import matching
from .notes import Shelf
from .shelves import add_variant, shelf_of

_PHRASES = {
    "color": "in {}",
    "material": "in {}",
    "size": "in size {}",
    "power": "rated at {}",
    "voltage": "rated at {}",
}
_RIVALS = 5


@dataclass(frozen=True, slots=True)
class Wish:
    """`words` complete "exchange it for …"."""

    variant: Row
    words: str


def having(option: str, value: str) -> str:
    """'in green', 'with the 40L capacity'."""
    return _PHRASES.get(option, f"with the {{}} {option}").format(value)


def wish(scene: Scene, item: Row, *, dearer: bool | None = None) -> Wish:
    """An item in stock, named by its options or to be found by its price."""
    if scene.device("optimum"):
        return _cheapest(scene, item, dearer)
    return alike(scene, item, dearer=dearer)


def alike(scene: Scene, item: Row, *, dearer: bool | None = None) -> Wish:
    """The same item but for one option."""
    variant, option = near_misses(scene, item, dearer=dearer), shelf_of(scene, item).option
    wording = scene.phrase("one {} (other options as ordered)", "one {} but otherwise as ordered")
    words = wording.format(having(option, variant["options"][option]))
    return by_options(scene, item, variant, words)


def by_options(scene: Scene, item: Row, variant: Row, words: str) -> Wish:
    """Record that `words` give all of the variant's options."""
    query = matching("variants", {"product_id": item["product_id"]}, variant["options"])
    return Wish(variant, scene.refer(variant["item_id"], words, query))


def near_misses(scene: Scene, item: Row, *, dearer: bool | None = None) -> Row:
    """Stock the same item but for one option, and return it. Two others with that option come close."""
    shelf = shelf_of(scene, item)
    value = shelf.unwished.pop()
    options = item["options"] | {shelf.option: value}
    for near in scene.rng.sample([each for each in _mixes(shelf, value) if each != options], 2):
        add_variant(scene, shelf, near)
    if dearer is None:
        dearer = scene.detail("dearer", (True, False))
    return add_variant(scene, shelf, options, dearer=dearer)


def rivals(scene: Scene, shelf: Shelf, *, dearer: bool | None = None) -> tuple[str, Query]:
    """Stock several items that share an option. Returns its words, and the query for the cheapest in stock.

    Mostly the very cheapest are sold out, so an agent that overlooks the stock picks another item.
    """
    value = shelf.unwished.pop()
    mixes = scene.rng.sample(_mixes(shelf, value), _RIVALS)
    items = [add_variant(scene, shelf, options, dearer=dearer) for options in mixes]
    items.sort(key=lambda variant: variant["price"])
    for variant in items[: scene.detail("sold-out", (0, 1, 1, 2))]:
        variant["available"] = False
    query = Query(
        "variants",
        {"product_id": shelf.product["product_id"]},
        ((shelf.option, "==", value), ("available", "==", True)),
        by="price",
    )
    return having(shelf.option, value), query


def _cheapest(scene: Scene, item: Row, dearer: bool | None) -> Wish:
    shelf = shelf_of(scene, item)
    option, query = rivals(scene, shelf, dearer=dearer)
    rest = scene.phrase("other options don't matter", "any other options")
    words = f"the cheapest available one {option} ({rest})"
    return Wish(shelf.product["variants"][optimum(scene, words, query)], words)


def _mixes(shelf: Shelf, value: str) -> list[dict[str, str]]:
    """Every combination of options that has this value."""
    options = shelf.kind.options | {shelf.option: (value,)}
    return [dict(zip(options, values, strict=True)) for values in product(*options.values())]
