"""Gift cards whose balances lie close to what is due."""

from clausewalk.pack import Query, Scene, listed, optimum

from ..views import ending
from .accounts import gift_card, saved_methods


def margin(scene: Scene) -> float:
    """From a cent to $4. Never nothing: the harness compares a balance with an unrounded sum."""
    return scene.rng.choice((1, scene.rng.randrange(2, 100), scene.rng.randrange(100, 400))) / 100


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
