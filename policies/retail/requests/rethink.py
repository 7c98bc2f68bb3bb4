"""A late change of mind about an address or a payment method, and its reason."""

from collections.abc import Sequence

from clausewalk.pack import Ask, Row, Scene, changed_mind

from ..stage.accounts import card, new_address
from ..stage.naming import name_method, spelled
from ..stage.notes import once
from ..stage.orders import payer
from .actions import REDIRECT, REPAY, REPLACEMENTS, redirect, with_argument


def rethought(scene: Scene, action: str, order: Row, ask: Ask) -> Sequence[Ask]:
    """The ask alone or, at times, taken back for one with another address or payment method."""
    if action not in (REDIRECT, REPAY, *REPLACEMENTS) or not once(scene, "change-of-mind"):
        return [ask]
    if action == REDIRECT:
        address = new_address(scene)
        second = redirect(order, address, f"it should go to {spelled(address)}.")
        why = scene.phrase(
            "you have just heard that nobody will be there", "a friend has offered to take it in"
        )
        return changed_mind(scene, ask, second, what="the new address", why=why)
    method = card(scene, ask.calls[0].arguments["payment_method_id"], payer(order))
    second = with_argument(ask, "payment_method_id", method, f"use {name_method(scene, method)} instead.")
    why = scene.phrase("you remember that you are closing that account", "that account is for work expenses")
    return changed_mind(scene, ask, second, what="that change", why=why)
