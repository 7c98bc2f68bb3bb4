"""Gift cards whose balance decides the answer."""

from clausewalk.pack import Fact, Query, Scene, listed, money, optimum

from ..stage.accounts import gift_card, saved_methods
from ..views import ending
from .framing import believing


def margin(scene: Scene) -> float:
    """From a cent to $4. Never nothing: the harness compares a balance with an unrounded sum."""
    return scene.rng.choice((1, scene.rng.randrange(2, 100), scene.rng.randrange(100, 400))) / 100


def close_call(scene: Scene, needed: float, *, short: float | None = None) -> tuple[str, str]:
    """A gift card that just covers what is needed or, on the other side, falls just short or holds `short`.

    Returns its id and, at times, the customer's word for what it holds.
    """
    enough, too_little = round(needed + margin(scene), 2), short or needed - margin(scene)
    card = gift_card(scene, enough if scene.fact("covers", (True, False)) else too_little)
    held = scene.phrase(f"the gift card has {money(enough)} on it", "the gift card holds enough")
    fact = Fact("users", scene.customer.id, f"payment_methods.{card}.balance", enough)
    return card, believing(scene, held, fact)


def tightest(scene: Scene, due: float, spare: int = 0) -> tuple[str, str]:
    """The payment puzzle. Of three gift cards, one falls just short and one holds more than is needed."""
    scene.devices.add("payment-puzzle")
    # An odd number of cents is left, so the balance is too long a figure to be hit by chance.
    enough = due + spare + scene.rng.randrange(101, 999, 2) / 100
    balances = (due - margin(scene), enough, enough + scene.rng.randrange(50, 2000) / 100)
    endings = sorted(ending(saved_methods(scene)[gift_card(scene, balance)]) for balance in balances)
    words = scene.phrase(
        "whichever of your gift cards ending {} has the lowest balance that covers it",
        "the emptiest of your gift cards ending {} that can still cover it in full",
    ).format(listed(endings))
    query = Query(
        "methods", {"user_id": scene.customer.id, "endings": endings}, (("balance", ">=", due),), by="balance"
    )
    return optimum(scene, words, query), words
