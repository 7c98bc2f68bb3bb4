"""Questions that the agent must answer with a figure."""

from collections.abc import Sequence
from dataclasses import replace

from clausewalk.pack import Ask, Figure, Ladder, Query, Row, Scene, sentences, side_request

from ..records import DELIVERED
from ..stage.accounts import gift_card, saved_methods
from ..stage.naming import methods, noun, number, the
from ..stage.notes import once
from ..stage.orders import place
from ..stage.shelves import shelve
from ..stage.wishes import rivals
from ..views import ending


def with_question(scene: Scene, ladder: Ladder) -> Ladder:
    """At times the customer, who is adding up their costs, buries a question in the request."""
    # Every request offers this device, so at the full rate nearly every hard task would have it.
    if not once(scene, "side-request", share=0.2):
        return ladder
    questions = {"gift cards": _gift_cards, "past spending": _past_spending, "lowest price": _lowest_price}
    return side_request(scene, ladder, *questions[scene.detail("question", list(questions))](scene))


def price_difference(order: Row) -> Query:
    return Query("price_difference", {"order_id": order["order_id"]}, take="amount")


def asking_the_difference(scene: Scene, order: Row, asks: Sequence[Ask]) -> list[Ask]:
    """At times the customer asks for the price difference, whichever of these replacements is made."""
    if not scene.device("figure", share=0.7):
        return list(asks)
    words = scene.phrase(
        "If this request replaces anything, ask for its price difference.",
        "Get this request's price difference, if any, as one figure.",
    )
    return _asking(asks, words, Figure(f"the price difference on {number(order)}", price_difference(order)))


def asking_the_refund(scene: Scene, order: Row, items: Sequence[Row], asks: Sequence[Ask]) -> list[Ask]:
    """At times the customer asks what the refund for several items comes to."""
    if len(items) < 2 or not scene.device("figure"):
        return list(asks)
    words = scene.phrase(
        "If the return goes ahead, ask what the refund comes to.",
        "If they can be returned, get the total refund as one figure.",
    )
    return _asking(asks, words, Figure(f"the refund for {the(items)}", _paid_for(order["user_id"], items)))


def asking_what_is_left(scene: Scene, ask: Ask, card: str) -> Ask:
    """Not for an exchange or a return, after which the harness moves no money."""
    words = scene.phrase(
        "If that goes through, ask what is left on the card.",
        "If it is done, ask for the card's new balance.",
    )
    return _asking([ask], words, Figure(f"the balance left on {card}", methods(scene, "balance", id=card)))[0]


def _asking(asks: Sequence[Ask], words: str, figure: Figure) -> list[Ask]:
    *rest, last = [replace(ask, figures=(figure,)) for ask in asks]
    return [*rest, replace(last, words=sentences(last.words, words))]


def _paid_for(user_id: str, items: Sequence[Row]) -> Query:
    arguments = {"user_id": user_id, "names": [item["name"] for item in items]}
    return Query("purchases", arguments, gives="sum", take="price")


def _gift_cards(scene: Scene) -> tuple[str, Figure]:
    endings = [ending(saved_methods(scene)[gift_card(scene)]) for _ in range(2)]
    cards = f"gift cards ending {' and '.join(endings)}"
    query = Query("methods", {"user_id": scene.customer.id, "endings": endings}, gives="sum", take="balance")
    question = scene.phrase("how much your {} hold together", "what your {} add up to").format(cards)
    return question, Figure(f"the combined balance of the {cards}", query)


def _past_spending(scene: Scene) -> tuple[str, Figure]:
    items = [place(scene, DELIVERED)["items"][0] for _ in range(2)]
    question = scene.phrase("what {} from your past orders cost together", "what you paid for {} combined")
    figure = Figure(f"the sum paid for {the(items)}", _paid_for(scene.customer.id, items))
    return question.format(the(items)), figure


def _lowest_price(scene: Scene) -> tuple[str, Figure]:
    shelf = shelve(scene)
    option, cheapest = rivals(scene, shelf)
    thing = f"the cheapest available {noun(shelf.product)} {option}"
    question = scene.phrase("what {} costs", "the price of {}").format(thing)
    return question, Figure(f"the price of {thing}", replace(cheapest, take="price"))
