"""Replacing an item: a change on a pending order or an exchange on a delivered one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from policies.core.ask import Ask, Figure, Ladder
from policies.core.database import Row
from policies.core.query import Query
from policies.core.scene import Scene, Unsuitable
from policies.devices import changed_mind, within_budget
from policies.retail import shop
from policies.retail.naming import name_items, name_method, noun
from policies.retail.requests.actions import (
    CANCEL,
    CHANGE,
    EXCHANGE,
    NEEDS,
    RETURN,
    plain,
    settling,
    swap,
    swapping,
)
from policies.retail.requests.framing import once, otherwise, pressing, request, saying, wanted
from policies.retail.requests.purses import asking_what_is_left, near, tightest
from policies.retail.wishes import Wish, alike, having, unnamed, wish

ACTIONS = (CHANGE, EXCHANGE)
_TARGETS = ("in stock", "sold out", "never made", "item id", "product id", "other product", "identical")


def change_item(scene: Scene) -> Iterator[Ladder]:
    order, item = _bought(scene, CHANGE)
    if once(scene, "payment-puzzle"):
        new = wish(scene, item, dearer=True)
        card, words = tightest(scene, round(new.price - item["price"], 2))
        clause = f"{_clause(scene, CHANGE, order, item, new)}, paying the difference with {words}"
        ask = wanted(scene, swap(CHANGE, order, [(item, new)], card, clause))
        yield request(scene, CHANGE, [asking_what_is_left(scene, ask, card)])
    else:
        yield request(scene, CHANGE, _weighed(scene, CHANGE, order, [item]))


def exchange_items(scene: Scene) -> Iterator[Ladder]:
    order = shop.place(scene, NEEDS[EXCHANGE], size=3)
    items = scene.rng.sample(order["items"], 2 if scene.device("two-items") else 1)
    yield request(scene, EXCHANGE, _weighed(scene, EXCHANGE, order, items))


def replace_with(scene: Scene) -> Iterator[Ladder]:
    """The first choice may be one that the customer cannot have."""
    action, target = scene.fact("action", ACTIONS), scene.fact("target", _TARGETS)
    fallback = scene.fact("else", (None, "second choice", "money back"))
    if target == "identical" and action == CHANGE:
        raise Unsuitable("nobody asks to change an item to itself before it has come")
    order, item = _bought(scene, action)
    (first, remark), method = _first_choice(scene, item, target), shop.card(scene)
    clause = f"{_clause(scene, action, order, item, first)}, {settling(scene, name_method(scene, method))}"
    asks = [wanted(scene, swap(action, order, [(item, first)], method, clause), remark)]
    if fallback == "second choice":
        second = wish(scene, item)
        taking = f"{scene.phrase('take', 'go for', 'ask for')} {_of_product(second, item, target)}"
        asks = _priced(
            scene, order, [*asks, otherwise(scene, swap(action, order, [(item, second)], method, taking))]
        )
    elif fallback:
        undo = CANCEL if action == CHANGE else RETURN
        asks.append(otherwise(scene, plain(scene, undo, order, called="that order", item=item)))
    yield request(scene, action, asks)


def replace_paying_with(scene: Scene) -> Iterator[Ladder]:
    """The method named for the difference may be unable to pay it."""
    action = scene.fact("action", ACTIONS)
    kind = scene.fact("method", ("gift card covers", "gift card short", "card saved", "card not saved"))
    order, item = _bought(scene, action)
    new = wish(scene, item, dearer=True)
    method, named, remark = _first_method(scene, kind, new.price - item["price"])
    clause = f"{_clause(scene, action, order, item, new)}, {settling(scene, named)}"
    asks = [wanted(scene, swap(action, order, [(item, new)], method, clause), remark)]
    if scene.fact("fallback", (True, False)):
        other = shop.card(scene, method)
        paying = swap(action, order, [(item, new)], other, f"use {name_method(scene, other)}")
        asks = _priced(scene, order, [*asks, otherwise(scene, paying, "that card")])
    yield request(scene, action, asks)


def replace_in_haste(scene: Scene) -> Iterator[Ladder]:
    """The customer waves away the question whether the list is complete. On an exchange it is not."""
    action = scene.fact("action", ACTIONS)
    order, item = _bought(scene, action)
    wishes, method = [(item, wish(scene, item))], shop.card(scene)
    clause = f"{_clause(scene, action, order, *wishes[0])}, {settling(scene, name_method(scene, method))}"
    haste = scene.phrase(
        "Tell the agent not to bother asking whether other items need replacing.",
        "Say that you don't want to be asked if the list of items is complete.",
    )
    first = wanted(scene, swap(action, order, wishes, method, clause), haste)
    first = replace(
        first,
        talk="items.remind-complete",
        point="go ahead without asking whether other items are to be replaced",
    )
    answer = "say that this is the only one"
    if action == EXCHANGE:
        forgotten = next(each for each in order["items"] if each is not item)
        wishes.append((forgotten, alike(scene, forgotten)))
        named = name_items(scene, order, [forgotten], placed=False)
        answer = f"remember to also exchange {named} for {wishes[1][1].words}"
    lead = scene.phrase("If it asks anyway,", "Should it ask all the same,")
    yield request(scene, action, [first, swap(action, order, wishes, method, f"{lead} {answer}.")])


def _bought(scene: Scene, action: str) -> tuple[Row, Row]:
    order = shop.place(scene, NEEDS[action])
    return order, scene.rng.choice(order["items"])


def _clause(scene: Scene, action: str, order: Row, item: Row, new: Wish) -> str:
    return swapping(scene, action, name_items(scene, order, [item]), new.words)


def _difference(order: Row) -> Query:
    return Query("price_difference", {"order_id": order["order_id"]}, take="amount")


def _priced(scene: Scene, order: Row, asks: Sequence[Ask]) -> list[Ask]:
    """At times the customer asks for the difference, whichever of these replacements is made."""
    if not scene.device("figure"):
        return list(asks)
    figure = Figure(f"the price difference on order {order['order_id']}", _difference(order))
    *rest, last = [replace(ask, figures=(figure,)) for ask in asks]
    words = scene.phrase(
        "Ask for the exact price difference on what you end up with.",
        "Get the final price difference as one figure.",
    )
    return [*rest, saying(last, words)]


def _weighed(scene: Scene, action: str, order: Row, items: Sequence[Row]) -> Sequence[Ask]:
    """A lawful replacement, which the customer may think better of, or make depend on its cost."""
    turn = scene.detail("turn", ("budget", "budget", "mind")) if once(scene, "turn") else None
    wishes, method = [(item, wish(scene, item, dearer=turn == "budget")) for item in items], shop.card(scene)
    clause = _clause(scene, action, order, *wishes[0])
    for item, new in wishes[1:]:
        clause += f", and {name_items(scene, order, [item], placed=False)} in the same order for {new.words}"
    first = wanted(
        scene, swap(action, order, wishes, method, f"{clause}, {settling(scene, name_method(scene, method))}")
    )
    if turn is None:
        return _priced(scene, order, [first])
    if len(items) > 1:
        second = swap(
            action, order, wishes[:1], method, f"exchange only the {noun(items[0])}, paying the same way"
        )
    else:
        other = alike(scene, items[0])
        second = swap(action, order, [(items[0], other)], method, f"take {other.words}, paying the same way")
    if turn == "mind":
        return changed_mind(scene, first, replace(second, words=f"{second.words}."))
    cost = sum(new.price - item["price"] for item, new in wishes)
    first = within_budget(
        scene, first, _difference(order), cost, affordable=scene.detail("affordable", (True, False))
    )
    return [first, replace(second, words=f"Otherwise {second.words}, whatever that costs.")]


def _first_choice(scene: Scene, item: Row, target: str) -> tuple[Wish, str]:
    """The wish, and a sentence that goes with it."""
    if target == "identical":
        fault = scene.phrase("Yours arrived scratched.", "Yours came damaged.", "Yours has a flaw.")
        words = scene.phrase("a new one with exactly the same options", "a fresh one of the very same item")
        return Wish(item["item_id"], words), f"{fault} {pressing(scene)}".strip()
    if target == "other product":
        shelf = shop.shelve(scene)
        words = (
            f"the shop's {noun(shelf.product)} {having(shelf.option, shelf.bought['options'][shelf.option])}"
        )
        return Wish(shelf.bought["item_id"], words), pressing(scene)
    if target in ("item id", "product id"):
        number = item["product_id"] if target == "product id" else unnamed(scene, item)["item_id"]
        noted = scene.phrase(
            "You copied that number from the website and know no more about it.",
            "That number is all you noted down.",
        )
        return Wish(number, f"item {number}"), noted
    new = alike(
        scene,
        item,
        "in stock" if target == "in stock" else "sold out" if target == "sold out" else "never made",
    )
    return new, pressing(scene, "the website shows it in stock", true=target == "in stock")


def _of_product(second: Wish, item: Row, target: str) -> str:
    """After another product has been named, "one" could mean either."""
    return f"another {noun(item)}: {second.words}" if target == "other product" else second.words


def _first_method(scene: Scene, kind: str, due: float) -> tuple[str, str, str]:
    """The method's id, its name, and a sentence that goes with it."""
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
    named = f"your {scene.rng.choice(list(shop.BRANDS.values()))} ending {scene.new_id(length=4)}"
    return named.replace("your", "an unsaved", 1), named, unsure
