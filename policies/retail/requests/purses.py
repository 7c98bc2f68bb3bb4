"""Gift cards whose balance decides the answer."""

from dataclasses import replace

from clausewalk.pack import Ask, Figure, Query, Scene, listed, optimum

from ..stage import shop
from ..stage.naming import methods
from ..views import ending


def near(scene: Scene, due: float, *, covers: bool) -> float:
    """A balance just over or just under `due`. Never equal: the harness compares it with an unrounded sum."""
    margin = scene.rng.choice((1, scene.rng.randrange(2, 100), scene.rng.randrange(100, 400))) / 100
    return round(due + (margin if covers else -margin), 2)


def tightest(scene: Scene, due: float) -> tuple[str, str]:
    """The payment puzzle. Of three gift cards, one falls just short and one holds more than is needed."""
    scene.devices.add("payment-puzzle")
    enough = due + scene.rng.randrange(101, 999) / 100
    balances = (near(scene, due, covers=False), enough, enough + scene.rng.randrange(50, 2000) / 100)
    saved = shop.profile(scene)["payment_methods"]
    endings = sorted(ending(saved[shop.gift_card(scene, balance)]) for balance in balances)
    words = scene.phrase(
        "whichever of your gift cards ending {} has the lowest balance that covers it",
        "the emptiest of your gift cards ending {} that can still cover it in full",
    ).format(listed(endings))
    query = Query(
        "methods", {"user_id": scene.customer.id, "endings": endings}, (("balance", ">=", due),), by="balance"
    )
    return optimum(scene, words, query), words


def asking_what_is_left(scene: Scene, ask: Ask, card: str) -> Ask:
    """Not for an exchange or a return, after which the harness moves no money."""
    words = scene.phrase(
        "If that goes through, ask what is left on the card.",
        "Once it is done, ask for the card's new balance.",
    )
    figure = Figure(f"the balance left on {card}", methods(scene, "balance", id=card))
    return replace(ask, words=f"{ask.words} {words}", figures=(figure,))
