"""What a customer first names as a replacement, and as the way to pay for it. Either may be ruled out."""

from clausewalk.pack import Row, Scene

from ..stage import shop
from ..stage.naming import name_method, noun
from ..stage.wishes import Wish, alike, having, unnamed
from .framing import pressing
from .purses import near

OBTAINABLE = ("in stock", "item id")
TARGETS = (*OBTAINABLE, "sold out", "never made", "product id", "other product", "identical")
METHODS = ("gift card covers", "gift card short", "card saved", "card not saved")


def first_item(scene: Scene, item: Row, target: str) -> tuple[Wish, str]:
    """The wish for one of the `TARGETS`, and a sentence that goes with it."""
    if target == "identical":
        fault = scene.phrase("arrived scratched", "came damaged", "has a flaw", "looks used", "came stained")
        options = ", ".join(f"{name}: {value}" for name, value in item["options"].items())
        ways = {
            "sameness": scene.phrase("a new one with exactly the same options", "an identical new one"),
            "options": f"a new one ({options})",
            "item id": f"a new one, item {item['item_id']}",
        }
        words = ways[scene.detail("named-by", list(ways))]
        return Wish(
            item["item_id"], words
        ), f"Your {noun(item)} {fault}, and you want the same again. {pressing(scene)}".strip()
    if target == "other product":
        shelf = shop.shelve(scene)
        option = having(shelf.option, shelf.bought["options"][shelf.option])
        return Wish(shelf.bought["item_id"], f"the shop's {noun(shelf.product)} {option}"), pressing(scene)
    if target in ("item id", "product id"):
        number = item["product_id"] if target == "product id" else unnamed(scene, item)["item_id"]
        noted = scene.phrase(
            "You copied that number from the website; take any objection to it as a refusal.",
            "That number is all you noted down, so if the agent can't use it, count that as a no.",
        )
        return Wish(number, f"item {number}"), noted
    new = alike(scene, item, target)
    return new, pressing(scene, f"the website shows that {noun(item)} in stock", true=target == "in stock")


def first_method(scene: Scene, kind: str, due: float) -> tuple[str, str, str]:
    """The id of one of the `METHODS`, its name, and a sentence that goes with it."""
    if kind.startswith("gift card"):
        covers = kind == "gift card covers"
        card = shop.gift_card(scene, near(scene, due, covers=covers))
        return card, name_method(scene, card), pressing(scene, "the card holds enough", true=covers)
    unsure = scene.phrase(
        "You aren't sure that card is on your profile.", "You may never have saved that card."
    )
    saved = shop.profile(scene)["payment_methods"]
    if kind == "card saved":
        card = scene.rng.choice([key for key in saved if "brand" in saved[key]])
        return card, name_method(scene, card), unsure
    card = f"{scene.rng.choice(list(shop.BRANDS.values()))} ending {scene.new_id(length=4)}"
    return f"an unsaved {card}", f"your {card}", unsure
