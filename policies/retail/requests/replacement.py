"""Replacing an item: a change on a pending order or an exchange on a delivered one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from clausewalk.pack import Ask, Figure, Ladder, Query, Row, Scene, Unsuitable, changed_mind, within_budget

from ..stage import shop
from ..stage.naming import name_items, name_method, noun
from ..stage.wishes import Wish, alike, wish
from .actions import CANCEL, CHANGE, EXCHANGE, NEEDS, RETURN, plain, settling, swap, swapping
from .first_choice import METHODS, OBTAINABLE, TARGETS, first_item, first_method
from .framing import failing_that, once, otherwise, request, saying, wanted
from .purses import asking_what_is_left, near, tightest
from .rethink import rethought

ACTIONS = (CHANGE, EXCHANGE)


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
    action, target = scene.fact("action", ACTIONS), scene.fact("target", TARGETS)
    fallback = scene.fact("else", (None, "second choice", "money back"))
    if target == "identical" and action == CHANGE:
        raise Unsuitable("nobody asks to change an item to itself before it has come")
    order, item = _bought(scene, action)
    (first, remark), method = first_item(scene, item, target), shop.card(scene)
    clause = f"{_clause(scene, action, order, item, first)}, {settling(scene, name_method(scene, method))}"
    asks = [wanted(scene, swap(action, order, [(item, first)], method, clause), remark)]
    if fallback == "second choice":
        asks += _second_choice(scene, action, order, item, method, target)
        asks = _priced(scene, order, asks) if len(asks) == 2 else asks
    elif fallback:
        undo = otherwise(scene, _money_back(scene, action, order, item))
        asks += [undo] if target in OBTAINABLE else rethought(scene, undo)
    yield request(scene, action, asks)


def exchange_two(scene: Scene) -> Iterator[Ladder]:
    """The order allows one exchange, so the agent must settle the doubtful item before filing the other."""
    target = scene.fact("target", ("in stock", "sold out", "other product", "identical"))
    order, method = shop.place(scene, NEEDS[EXCHANGE], size=3), shop.card(scene)
    sure, doubtful = scene.rng.sample(order["items"], 2)
    (first, remark), wishes = first_item(scene, doubtful, target), [(sure, wish(scene, sure))]
    clause = (
        f"{_clause(scene, EXCHANGE, order, *wishes[0])}, and "
        f"{name_items(scene, order, [doubtful], placed=False)} in the same order for {first.words}, "
        f"{settling(scene, name_method(scene, method))}"
    )
    both = wanted(scene, swap(EXCHANGE, order, [*wishes, (doubtful, first)], method, clause), remark)
    then = f"keep it and exchange only the {noun(sure)}"
    if scene.detail("second-choice", (True, False)):
        wishes.append((doubtful, alike(scene, doubtful)))
        then = f"exchange it for another {noun(doubtful)}: {wishes[1][1].words}"
    second = otherwise(
        scene,
        swap(EXCHANGE, order, wishes, method, f"{then}, paying the same way"),
        f"your wish for the {noun(doubtful)}",
    )
    yield request(scene, EXCHANGE, _priced(scene, order, [both, second]))


def replace_paying_with(scene: Scene) -> Iterator[Ladder]:
    """The method named for the difference may be unable to pay it."""
    action, kind = scene.fact("action", ACTIONS), scene.fact("method", METHODS)
    order, item = _bought(scene, action)
    new = wish(scene, item, dearer=True)
    due = new.price - item["price"]
    method, named, remark = first_method(scene, kind, due)
    clause = f"{_clause(scene, action, order, item, new)}, {settling(scene, named)}"
    asks = [wanted(scene, swap(action, order, [(item, new)], method, clause), remark)]
    if scene.fact("fallback", (True, False)):
        others = [shop.card(scene, method)]
        if scene.device("close-call"):
            others.insert(0, shop.gift_card(scene, near(scene, due, covers=True)))
        second, *third = (
            swap(action, order, [(item, new)], each, f"use {name_method(scene, each)}") for each in others
        )
        asks += [otherwise(scene, second, "paying that way"), *(failing_that(scene, ask) for ask in third)]
        asks = _priced(scene, order, asks)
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
        answer = f"remember to also exchange {named} for {wishes[1][1].words}, paying the same way"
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
        "Ask for this order's total price difference in the end.",
        "Get this order's final price difference as one figure.",
    )
    return [*rest, saying(last, words)]


def _weighed(scene: Scene, action: str, order: Row, items: Sequence[Row]) -> Sequence[Ask]:
    """A lawful replacement, which the customer may think better of, or make depend on its cost."""
    turn = scene.detail("turn", ("budget", "budget", "mind")) if once(scene, "branch") else None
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


def _second_choice(scene: Scene, action: str, order: Row, item: Row, method: str, target: str) -> list[Ask]:
    """The rungs below a first choice. A budget is set only where the customer is sure to get that far."""
    on_budget = target not in OBTAINABLE and once(scene, "branch")
    new = wish(scene, item, dearer=on_budget)
    # After another product has been named, "one" could mean either.
    named = f"another {noun(item)}: {new.words}" if target == "other product" else new.words
    clause = f"{scene.phrase('take', 'go for', 'ask for')} {named}, paying the same way"
    second = otherwise(scene, swap(action, order, [(item, new)], method, clause))
    if on_budget:
        affordable = scene.detail("affordable", (True, False))
        second = within_budget(
            scene, second, _difference(order), new.price - item["price"], affordable=affordable
        )
        undo = _money_back(scene, action, order, item)
        return [second, replace(undo, words=f"If it costs more, {undo.words}.")]
    if scene.detail("third-rung", (True, False, False)):
        return [second, failing_that(scene, _money_back(scene, action, order, item))]
    return [second]


def _money_back(scene: Scene, action: str, order: Row, item: Row) -> Ask:
    return plain(scene, CANCEL if action == CHANGE else RETURN, order, called="that order", item=item)
