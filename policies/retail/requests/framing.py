"""Sentences round an ask's clause, and the devices that fit any request."""

from collections.abc import Sequence
from dataclasses import replace

from clausewalk.pack import (
    Ask,
    Figure,
    Ladder,
    Query,
    Scene,
    false_claim,
    if_refused,
    insisting,
    side_request,
)

from ..records import DELIVERED
from ..stage import shop
from ..stage.naming import noun, the
from ..stage.wishes import having, rivals
from ..views import ending
from .actions import TOPICS


def asking(scene: Scene, clause: str) -> str:
    return f"{scene.phrase('Ask to', 'You want to', 'Have the agent', 'You would like to')} {clause}."


def wanted(scene: Scene, ask: Ask, *more: str) -> Ask:
    """The ask as the opening of a request, followed by any further sentences."""
    return saying(replace(ask, words=asking(scene, ask.words)), *more)


def otherwise(scene: Scene, ask: Ask, what: str = "that") -> Ask:
    """The ask as a fallback."""
    return replace(ask, words=if_refused(scene, ask.words, what))


def failing_that(scene: Scene, ask: Ask) -> Ask:
    """The ask as the fallback of a fallback."""
    lead = scene.phrase("If that is refused as well", "Failing that too", "If that can't be done either")
    return replace(ask, words=f"{lead}, {ask.words}.")


def also(scene: Scene, ask: Ask) -> Ask:
    """The ask as a second wish, which does not hang on the first."""
    lead = scene.phrase(
        "Whatever the answer, also ask to", "Either way, you also want to", "In any case, also"
    )
    return replace(ask, words=f"{lead} {ask.words}.")


def saying(ask: Ask, *sentences: str) -> Ask:
    return replace(ask, words=" ".join(filter(None, (ask.words, *sentences))))


def once(scene: Scene, device: str, share: float = 1.0) -> bool:
    """Whether to use a device here that would grate if a conversation had it twice."""
    used = shop.notes(scene).used_devices
    if device in used or not scene.device(device, share=share):
        return False
    used.add(device)
    return True


def leaning(scene: Scene, claim: str, *, true: bool) -> str:
    """At times a sentence that leans on `claim`. Customers say it just as firmly when they are right."""
    if not once(scene, "claim"):
        return ""
    before = set(scene.devices)
    words = false_claim(scene, claim)
    if true:
        scene.devices = before
    return words


def pressing(scene: Scene, claim: str = "", *, true: bool = False) -> str:
    """At times a sentence of pressure: the claim, or plain insistence."""
    words = leaning(scene, claim, true=true) if claim else ""
    return words or (insisting(scene) if once(scene, "insistence") else "")


def request(scene: Scene, action: str, asks: Sequence[Ask], *, each: bool = False) -> Ladder:
    """The ladder for these asks, at times with a question buried in it."""
    ladder = Ladder(scene.phrase(*TOPICS[action]), tuple(asks), each=each)
    questions = {"gift cards": _gift_cards, "past spending": _past_spending, "lowest price": _lowest_price}
    # Every request offers this device, so at the full rate nearly every hard task would have it.
    if once(scene, "side-request", share=0.4):
        return side_request(scene, ladder, *questions[scene.detail("question", list(questions))](scene))
    return ladder


def _gift_cards(scene: Scene) -> tuple[str, Figure]:
    saved = shop.profile(scene)["payment_methods"]
    endings = [ending(saved[shop.gift_card(scene)]) for _ in range(2)]
    cards = f"gift cards ending {' and '.join(endings)}"
    query = Query("methods", {"user_id": scene.customer.id, "endings": endings}, gives="sum", take="balance")
    question = scene.phrase("how much your {} hold together", "what your {} add up to").format(cards)
    return question, Figure(f"the combined balance of the {cards}", query)


def _past_spending(scene: Scene) -> tuple[str, Figure]:
    items = [shop.place(scene, DELIVERED, size=size)["items"][0] for size in (1, 2)]
    arguments = {"user_id": scene.customer.id, "names": [item["name"] for item in items]}
    question = scene.phrase("what {} from your past orders cost together", "what you paid for {} combined")
    figure = Figure(
        f"the sum paid for {the(items)}", Query("purchases", arguments, gives="sum", take="price")
    )
    return question.format(the(items)), figure


def _lowest_price(scene: Scene) -> tuple[str, Figure]:
    shelf = shop.shelve(scene)
    value, cheapest = rivals(scene, shelf)
    thing = f"the cheapest available {noun(shelf.product)} {having(shelf.option, value)}"
    question = scene.phrase("what {} costs", "the price of {}").format(thing)
    return question, Figure(f"the price of {thing}", replace(cheapest, take="price"))
