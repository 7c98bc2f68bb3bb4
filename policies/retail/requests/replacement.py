"""Replacing an item with one that the customer may be unable to have, or to pay for as they wish."""

from collections.abc import Iterator
from dataclasses import replace

from clausewalk.pack import Ask, Fact, Ladder, Row, Scene, changed_mind, within_budget

from ..stage.accounts import card, credit_card, saved_methods
from ..stage.gift_cards import tightest
from ..stage.naming import card_words, items_in, name_items, name_method, noun
from ..stage.notes import once
from ..stage.orders import place, set_items
from ..stage.shelves import line, shelf_of, shelve
from ..stage.wishes import Wish, alike, by_options, having, near_misses, wish
from ..terms import UNNEEDED
from .actions import (
    CHANGE,
    EXCHANGE,
    NEEDS,
    NOUNS,
    REPLACEMENTS,
    RETURN,
    cancel,
    cancelling,
    plain_on,
    swap,
    swapping,
    using,
)
from .framing import believing, otherwise, request, wanted
from .purses import close_call
from .questions import asking_the_difference, asking_what_is_left, price_difference

_SECOND_CHOICE, _MONEY_BACK, _BOTH = "second choice", "money back", "second choice, then money back"


def replace_if_in_stock(scene: Scene) -> Iterator[Ladder]:
    action = scene.fact("action", REPLACEMENTS)
    fallback = scene.fact("else", (None, _SECOND_CHOICE, _MONEY_BACK, _BOTH))
    order = _order_for(scene, action, fallback)
    item = order["items"][0]
    new, belief = _maybe_in_stock(scene, item)
    first = wanted(scene, action, _replacing(scene, action, order, new), belief)
    yield request(scene, action, _with_fallback(scene, action, order, first, fallback))


def exchange_two(scene: Scene) -> Iterator[Ladder]:
    """The order allows one exchange, so the agent must settle the doubtful item before filing the other."""
    order, method = place(scene, NEEDS[EXCHANGE], named=2), card(scene)
    sure, doubtful = order["items"][:2]
    wishes = [(sure, wish(scene, sure))]
    new, belief = _maybe_in_stock(scene, doubtful)
    it = name_items(scene, order, [sure], may_repeat=False)
    both = f"{wishes[0][1].words}, and {items_in(scene, order, [doubtful])} in the same order for {new.words}"
    clause = swapping(scene, EXCHANGE, it, both, name_method(scene, method))
    first = wanted(scene, EXCHANGE, swap(EXCHANGE, order, [*wishes, (doubtful, new)], method, clause), belief)
    then = f"keep it and exchange only the {noun(sure)}"
    if scene.detail("second-choice", (True, False)):
        wishes.append((doubtful, alike(scene, doubtful)))
        then = f"exchange it instead for {wishes[1][1].words}"
    second = swap(EXCHANGE, order, wishes, method, f"{then}, paying the same way")
    asks = [first, otherwise(scene, second, f"your wish for the {noun(doubtful)}")]
    yield request(scene, EXCHANGE, asking_the_difference(scene, order, asks))


def exchange_damaged(scene: Scene) -> Iterator[Ladder]:
    """The options that are asked for may be just those of the damaged item."""
    fallback = scene.fact("else", (None, _SECOND_CHOICE, _MONEY_BACK))
    order = place(scene, NEEDS[EXCHANGE])
    item, *others = order["items"]
    shelf, unlike = shelf_of(scene, item), near_misses(scene, item)
    if not scene.fact("identical", (True, False)):
        set_items(order, [line(shelf, unlike), *others])
    options = ", ".join(f"{name}: {value}" for name, value in item["options"].items())
    new = by_options(scene, item, shelf.bought, f"a new one ({options})")
    fault = scene.phrase("damaged", "dirty", "looking used")
    why = scene.phrase(
        "A friend who unpacked the {} says that it came {}.",
        "You hear from home that the {} arrived {}.",
        "A neighbor who took in the {} says that it came {}.",
    ).format(noun(item), fault)
    unsure = scene.phrase(
        "You haven't seen it, and forget which options you ordered.",
        "You don't recall which options you picked back then.",
    )
    ask = _replacing(scene, EXCHANGE, order, new, may_repeat=False)
    first = wanted(scene, EXCHANGE, ask, unsure, why=why)
    yield request(scene, EXCHANGE, _with_fallback(scene, EXCHANGE, order, first, fallback))


def replace_with_another_product(scene: Scene) -> Iterator[Ladder]:
    action = scene.fact("action", REPLACEMENTS)
    order, shelf = _order_for(scene, action, _MONEY_BACK), shelve(scene)
    option = having(shelf.option, shelf.bought["options"][shelf.option])
    new = Wish(shelf.bought, f"the shop's {noun(shelf.product)} {option}")
    why = "Something else would now be of more use."
    first = wanted(scene, action, _replacing(scene, action, order, new), why=why)
    yield request(scene, action, _with_fallback(scene, action, order, first, _MONEY_BACK))


def replace_paying_with(scene: Scene) -> Iterator[Ladder]:
    """A gift card may not cover the difference, and a new credit card may never have been saved."""
    action = scene.fact("action", REPLACEMENTS)
    order = place(scene, NEEDS[action])
    item = order["items"][0]
    new, it = wish(scene, item, dearer=True), name_items(scene, order, [item])
    if scene.fact("method", ("gift card", "new card")) == "gift card":
        method, remark = close_call(scene, new.variant["price"] - item["price"])
        named = name_method(scene, method)
    else:
        method, named, remark = _maybe_saved(scene)
    ask = swap(action, order, [(item, new)], method, swapping(scene, action, it, new.words, named))
    first = wanted(scene, action, ask, remark)
    if method not in saved_methods(scene):
        first = replace(first, act=first.act.replace(method, named.replace("your", "an unsaved")))
    if scene.fact("fallback", (True, False)):
        second = otherwise(scene, using(scene, ask, card(scene)), "paying that way")
        yield request(scene, action, asking_the_difference(scene, order, [first, second]))
    else:
        yield request(scene, action, [first])


def upgrade_on_a_gift_card(scene: Scene) -> Iterator[Ladder]:
    """The payment puzzle, for an item that may be sold out."""
    order = place(scene, NEEDS[CHANGE])
    item = order["items"][0]
    new, belief = _maybe_in_stock(scene, item, dearer=True)
    gift, words = tightest(scene, round(new.variant["price"] - item["price"], 2))
    clause = f"change {name_items(scene, order, [item])} to {new.words}, paying the difference with {words}"
    first = wanted(scene, CHANGE, swap(CHANGE, order, [(item, new)], gift, clause), belief)
    yield request(scene, CHANGE, [asking_what_is_left(scene, first, gift)])


def _order_for(scene: Scene, action: str, fallback: str | None) -> Row:
    """Money back on a pending order means cancelling it, which a customer does only if it holds no more."""
    may_cancel = action == CHANGE and fallback in (_MONEY_BACK, _BOTH)
    return place(scene, NEEDS[action], extras=0 if may_cancel else None)


def _replacing(scene: Scene, action: str, order: Row, new: Wish, *, may_repeat: bool = True) -> Ask:
    item, method = order["items"][0], card(scene)
    it = name_items(scene, order, [item], may_repeat=may_repeat)
    clause = swapping(scene, action, it, new.words, name_method(scene, method))
    return swap(action, order, [(item, new)], method, clause)


def _maybe_in_stock(scene: Scene, item: Row, *, dearer: bool | None = None) -> tuple[Wish, str]:
    """A wish that may be sold out and, at times, the customer's word that it is not."""
    new = alike(scene, item, dearer=dearer)
    new.variant["available"] = scene.fact("in-stock", (True, False))
    stocked = Fact("products", item["product_id"], f"variants.{new.variant['item_id']}.available", True)
    return new, believing(scene, f"the website shows that {noun(item)} in stock", stocked)


def _maybe_saved(scene: Scene) -> tuple[str, str, str]:
    """The id of a card that may not be in the profile, its name, and what the customer says of it."""
    method = credit_card(scene)
    named = card_words(method)
    if scene.fact("saved", (True, False)):
        saved_methods(scene)[method["id"]] = method
        named = name_method(scene, method["id"])
    saved = Fact("users", scene.customer.id, f"payment_methods.{method['id']}", method)
    remark = believing(scene, "you saved that card last week", saved)
    return method["id"], named, remark or "That card is new, and you may not have saved it."


def _with_fallback(scene: Scene, action: str, order: Row, first: Ask, fallback: str | None) -> list[Ask]:
    """The first choice and what follows it. A customer with no fallback may yet change their mind."""
    if fallback is None:
        return _second_thoughts(scene, action, order, first) if once(scene, "change-of-mind") else [first]
    if fallback == _MONEY_BACK:
        return [first, otherwise(scene, _money_back(scene, action, order), NOUNS[action])]
    if fallback == _BOTH:
        return [first, *_doubtful_second_choice(scene, action, order, first)]
    if action == EXCHANGE and once(scene, "branch"):
        return [first, *_on_a_budget(scene, order, first)]
    second = _instead(scene, action, order, first, wish(scene, order["items"][0]))
    return asking_the_difference(scene, order, [first, otherwise(scene, second, "your first choice")])


def _instead(scene: Scene, action: str, order: Row, first: Ask, new: Wish) -> Ask:
    clause = f"{scene.phrase('take', 'go for', 'ask for')} {new.words}, paying the same way"
    method = first.calls[0].arguments["payment_method_id"]
    return swap(action, order, [(order["items"][0], new)], method, clause)


def _doubtful_second_choice(scene: Scene, action: str, order: Row, first: Ask) -> list[Ask]:
    """It may be sold out as well, and then the customer wants their money back."""
    new = alike(scene, order["items"][0])
    new.variant["available"] = scene.fact("second in stock", (True, False))
    second = otherwise(scene, _instead(scene, action, order, first, new), "your first choice")
    return [second, otherwise(scene, _money_back(scene, action, order), "your second choice")]


def _second_thoughts(scene: Scene, action: str, order: Row, first: Ask) -> list[Ask]:
    second = _instead(scene, action, order, first, wish(scene, order["items"][0]))
    # A customer with another item in mind would otherwise take it when the first is refused.
    words = f"{second.words}. But if your first choice is refused outright, take no other."
    why = scene.phrase("someone at home has talked you out of it", "you have just read its reviews")
    return list(changed_mind(scene, first, replace(second, words=words), what=NOUNS[action], why=why))


def _on_a_budget(scene: Scene, order: Row, first: Ask) -> list[Ask]:
    """A dearer second choice for an exchange, and a return if it costs too much."""
    item = order["items"][0]
    new = wish(scene, item, dearer=True)
    second = otherwise(scene, _instead(scene, EXCHANGE, order, first, new), "your first choice")
    cost = new.variant["price"] - shelf_of(scene, item).bought["price"]
    affordable = scene.detail("affordable", (True, False))
    undo = _money_back(scene, EXCHANGE, order)
    return [
        within_budget(scene, second, price_difference(order), cost, affordable=affordable),
        replace(undo, words=f"If that second choice costs more, {undo.words}."),
    ]


def _money_back(scene: Scene, action: str, order: Row) -> Ask:
    if action == CHANGE:
        return cancel(order, UNNEEDED, cancelling(scene, "that order", UNNEEDED))
    item = order["items"][0]
    return plain_on(scene, RETURN, order, item, items_in(scene, order, [item]))
