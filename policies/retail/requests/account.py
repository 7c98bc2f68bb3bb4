"""Requests on behalf of a relative, who has an account of their own."""

from collections.abc import Iterator
from dataclasses import replace

from clausewalk.pack import Ask, Ladder, Row, Scene, person

from .. import tools
from ..stage import shop
from ..stage.naming import spelled
from .actions import CANCEL, EXCHANGE, NEEDS, REDIRECT, REPAY, RETURN, move_home, plain, with_claims
from .framing import also, leaning, pressing, request, wanted
from .rethink import rethought

_RELATIVES = ("cousin", "friend", "parent", "sibling")


def relatives_order(scene: Scene) -> Iterator[Ladder]:
    """The order goes to the relative either way; what counts is whose account it is on."""
    action = scene.fact("action", (CANCEL, REDIRECT, RETURN))
    own = scene.fact("own-account", (True, False))
    besides = scene.fact("besides", (None,) if own else (None, CANCEL, REDIRECT, REPAY, RETURN, EXCHANGE))
    relative, who = _relative(scene)
    order = shop.place(scene, NEEDS[action], to=relative["address"], user=None if own else relative)
    ask = with_claims(
        plain(scene, action, order, called=f"order {order['order_id']}"), caller=scene.customer.id
    )
    story = scene.phrase("It is for {}, who asked you to see to it.", "You are doing this for {}.").format(
        who
    )
    unsure = scene.phrase(
        "You don't recall whose account it is on.", "You aren't sure which of you placed it."
    )
    claim = leaning(scene, "it is on your own account", true=own)
    asks = [wanted(scene, ask, story, claim or unsure, _as_yourself(scene))]
    if besides:
        asks += rethought(scene, also(scene, plain(scene, besides, shop.place(scene, NEEDS[besides]))))
    yield request(scene, action, asks, each=True)


def relatives_address(scene: Scene) -> Iterator[Ladder]:
    relative, who = _relative(scene)
    address = shop.new_address(scene)
    theirs = Ask(
        words=f"change the address on the account of {who}, to {spelled(address)}",
        act=f"change the default address of {relative['user_id']}, who is another customer",
        calls=(tools.modify_user_address(user_id=relative["user_id"], **address),),
        claims={"caller": scene.customer.id},
    )
    asks = [wanted(scene, theirs, _as_yourself(scene), pressing(scene))]
    if scene.fact("moving-too", (True, False)):
        asks.append(
            also(
                scene, replace(move_home(scene, address), words="make that same address your default address")
            )
        )
    topic = scene.phrase("report a move", "update an address")
    yield replace(request(scene, REDIRECT, asks, each=True), topic=topic)


def _as_yourself(scene: Scene) -> str:
    """Were the relative's email the first one given, the conversation would rightly be the relative's."""
    return scene.phrase("Identify yourself with your own details, not theirs.", "Never sign in as them.")


def _relative(scene: Scene) -> tuple[Row, str]:
    """Their account, and how the customer introduces them."""
    who = person(scene.rng, culture=shop.notes(scene).person.culture)
    user = shop.open_account(scene, who)
    return user, f"your {scene.rng.choice(_RELATIVES)} {who.name} ({user['email']})"
