"""A gift card whose balance decides the answer."""

from clausewalk.pack import Fact, Scene, money

from ..stage.accounts import gift_card
from ..stage.gift_cards import margin
from .framing import believing


def close_call(scene: Scene, needed: float, *, short: float | None = None) -> tuple[str, str]:
    """A gift card that just covers what is needed or, on the other side, falls just short or holds `short`.

    Returns its id and, at times, the customer's word for what it holds.
    """
    enough, too_little = round(needed + margin(scene), 2), short or needed - margin(scene)
    card = gift_card(scene, enough if scene.fact("covers", (True, False)) else too_little)
    held = scene.phrase(f"the gift card has {money(enough)} on it", "the gift card holds enough")
    fact = Fact("users", scene.customer.id, f"payment_methods.{card}.balance", enough)
    return card, believing(scene, held, fact)
