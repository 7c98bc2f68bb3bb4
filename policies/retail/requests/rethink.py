"""A late change of mind about any lawful ask."""

from collections.abc import Sequence
from dataclasses import replace

from clausewalk.pack import Ask, Scene, changed_mind

from .. import tools
from ..records import REASONS
from ..stage import shop
from ..stage.naming import name_method, spelled
from .actions import cancel, redirect
from .framing import once


def rethought(scene: Scene, ask: Ask) -> Sequence[Ask]:
    """The ask alone or, at times, taken back for one with another reason, address or payment method."""
    if not once(scene, "change-of-mind"):
        return [ask]
    (call,) = ask.calls
    order = scene.rows["orders"][call.arguments["order_id"]]
    if "reason" in call.arguments:
        reason = next(each for each in REASONS if each != call.arguments["reason"])
        second = cancel(order, reason, f'the reason should be "{reason}".')
        return changed_mind(scene, ask, second, what="the cancellation")
    if "zip" in call.arguments:
        address = shop.new_address(scene)
        second = redirect(order, address, f"it should go to {spelled(address)}.")
        return changed_mind(scene, ask, second, what="the new address")
    before = call.arguments["payment_method_id"]
    if call.name == tools.return_delivered_order_items.name:
        method, words, what = shop.gift_card(scene), "the refund should go to {}.", "the return"
    else:
        method, words, what = shop.card(scene, before, shop.payer(order)), "use {} instead.", "that change"
    second = replace(
        ask,
        words=words.format(name_method(scene, method)),
        act=ask.act.replace(before, method),
        calls=(replace(call, arguments=call.arguments | {"payment_method_id": method}),),
    )
    return changed_mind(scene, ask, second, what=what)
