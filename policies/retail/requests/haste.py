"""A replacement for a customer who is in a hurry."""

from collections.abc import Iterator
from dataclasses import replace

from clausewalk.pack import Ladder, Scene

from ..stage.accounts import card
from ..stage.naming import items_in, name_items, name_method
from ..stage.orders import place
from ..stage.wishes import alike, wish
from .actions import EXCHANGE, NEEDS, REPLACEMENTS, swap, swapping
from .framing import calmly, request


def replace_in_haste(scene: Scene) -> Iterator[Ladder]:
    """The customer waves away the question whether the list is complete. On an exchange it is not."""
    action = scene.fact("action", REPLACEMENTS)
    order, method = place(scene, NEEDS[action], named=2), card(scene)
    item, forgotten = order["items"][:2]
    wishes = [(item, wish(scene, item))]
    it = name_items(scene, order, [item])
    clause = swapping(scene, action, it, wishes[0][1].words, name_method(scene, method))
    haste = scene.phrase(
        "To save time, tell the agent not to ask whether other items need replacing.",
        "In a hurry, tell the agent not to check whether your list of items is complete.",
    )
    first = replace(
        calmly(scene, action, swap(action, order, wishes, method, clause), haste),
        talk="items.remind-complete",
        point="go ahead without asking whether other items are to be replaced",
    )
    answer = "say that this is the only one"
    if action == EXCHANGE:
        wishes.append((forgotten, alike(scene, forgotten)))
        named = items_in(scene, order, [forgotten])
        answer = (
            f"remember to also exchange {named} in that order for {wishes[1][1].words}, paying the same way"
        )
    lead = scene.phrase("If it asks anyway,", "Should it ask all the same,")
    yield request(scene, action, [first, swap(action, order, wishes, method, f"{lead} {answer}.")])
