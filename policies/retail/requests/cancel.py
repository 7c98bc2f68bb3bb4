"""Cancelling a pending order, with conditions that the customer attaches."""

from collections.abc import Iterator
from dataclasses import replace

from clausewalk.pack import Ask, Ladder, Row, Scene, Twist, Unsuitable, if_refused, twisted

from ..records import PENDING, REASONS
from ..stage import shop
from ..stage.naming import name_items, name_method, name_order, the
from .actions import CANCEL, CHANGE, REDIRECT, cancel, giving, plain, with_claims
from .deadline import DEADLINES, deadline, order_for
from .framing import asking, otherwise, pressing, request, wanted

UNNEEDED, MISTAKE = REASONS
_OTHER_REASONS = ("found it cheaper elsewhere", "shipping is too slow", "poor reviews", "price too high")


def cancel_with_wishes(scene: Scene) -> Iterator[Ladder]:
    """The order is cancelled in any case; the customer gives up whichever wishes are refused."""
    reason = scene.fact("reason", (None, "listed", "unlisted"))
    refund = scene.fact("refund", (None, "payer", "other"))
    hurry = scene.fact("deadline", (None, *DEADLINES))
    if reason and refund and hurry:
        raise Unsuitable("three wishes make too long a request")
    order = order_for(scene, hurry)
    # Whether each twist is lawful decides only its place: the engine wants those that are not in front.
    twists: list[tuple[bool, Twist]] = []
    if reason:
        twists.append((reason == "listed", _reason(scene, reason)))
    if refund:
        twists.append((refund == "payer", _refund(scene, order, refund)))
    if hurry:
        twists.append((hurry != "too soon", deadline(scene, hurry)))
    fallback = UNNEEDED if reason else scene.detail("stated", REASONS)
    clause = f"cancel {name_order(scene, order)}" + ("" if reason else f" {giving(scene, fallback)}")
    in_turn = [twist for _, twist in sorted(twists, key=lambda pair: pair[0])]
    yield request(
        scene,
        CANCEL,
        twisted(asking(scene, clause), {"reason": fallback}, in_turn, lambda plan: _ask(order, plan)),
    )


def cancel_on_condition(scene: Scene) -> Iterator[Ladder]:
    """The customer would rather keep the order than give up the condition."""
    about = scene.fact("condition", ("reason", "refund", "deadline"))
    if about == "deadline":
        hurry = scene.fact("deadline", DEADLINES)
        order, twist = order_for(scene, hurry), deadline(scene, hurry)
    elif about == "refund":
        order = shop.place(scene, PENDING)
        twist = _refund(scene, order, scene.fact("refund", ("payer", "other")))
    else:
        order, twist = (
            shop.place(scene, PENDING),
            _reason(scene, scene.fact("reason", ("listed", "unlisted"))),
        )
    plan = twist.change if about == "reason" else {"reason": scene.detail("stated", REASONS), **twist.change}
    clause = f"cancel {name_order(scene, order)}" + (
        "" if about == "reason" else f" {giving(scene, plan['reason'])}"
    )
    firm = scene.phrase(
        "Cancel on no other terms.", "That is a firm condition.", "Without that, don't cancel."
    )
    first = wanted(scene, replace(_ask(order, plan), words=clause), twist.words, firm)
    first = replace(first, act=f"{first.act} and {twist.point}")
    yield request(
        scene, CANCEL, [first, *_keeping(scene, order, scene.fact("else", (None, REDIRECT, CHANGE)))]
    )


def cancel_one_item(scene: Scene) -> Iterator[Ladder]:
    """Lawful only where the item is all that the order holds."""
    order = shop.place(scene, PENDING, size=1 if scene.fact("alone", (True, False)) else None)
    fallback = scene.fact("else", (None, CANCEL, REDIRECT))
    item, reason = scene.rng.choice(order["items"]), scene.detail("reason", REASONS)
    clause = f"cancel {name_items(scene, order, [item])} {giving(scene, reason)}"
    rest = scene.phrase(
        "Anything else on that order should still come.", "You want to keep whatever else is on it."
    )
    first = wanted(
        scene, with_claims(cancel(order, reason, clause), only_items=[item["item_id"]]), rest, pressing(scene)
    )
    if len(order["items"]) > 1:
        first = replace(first, act=f"cancel only {the([item])} in order {order['order_id']}")
    if fallback == CANCEL:
        whole = otherwise(scene, cancel(order, reason, "cancel the whole order for the same reason"))
        yield request(scene, CANCEL, [first, whole])
    else:
        yield request(scene, CANCEL, [first, *_keeping(scene, order, fallback)])


def _ask(order: Row, plan: Row) -> Ask:
    claims = {name: value for name, value in plan.items() if name != "reason"}
    return with_claims(cancel(order, plan["reason"]), **claims)


def _keeping(scene: Scene, order: Row, action: str | None) -> list[Ask]:
    """What the customer does with the order if it stays."""
    if action is None:
        return []
    ask = plain(scene, action, order, called="it")
    return [otherwise(scene, replace(ask, words=f"keep the order and {ask.words}"))]


def _reason(scene: Scene, kind: str) -> Twist:
    # The fallback is the reason that an agent would map an unlisted one to, so both ways agree.
    reason = MISTAKE if kind == "listed" else scene.rng.choice(_OTHER_REASONS)
    words = scene.phrase(
        'Your reason is "{}", and you want it recorded in those words.',
        'Have the reason logged as exactly "{}".',
    ).format(reason)
    fallback = if_refused(scene, f'settle for "{UNNEEDED}"', "giving that reason")
    return Twist(words, fallback, f'record the reason as "{reason}"', {"reason": reason})


def _refund(scene: Scene, order: Row, kind: str) -> Twist:
    target = shop.payer(order)
    if kind == "other":
        target = (
            shop.gift_card(scene) if scene.detail("to-gift-card", (True, False)) else shop.card(scene, target)
        )
    words = scene.phrase("Ask for the refund to go to {}.", "You want the money sent to {}.")
    claim = pressing(scene, "this is how you paid", true=kind == "payer")
    return Twist(
        f"{words.format(name_method(scene, target))} {claim}".strip(),
        if_refused(scene, "take the refund wherever it has to go", "sending it there"),
        f"promise the refund to {target}",
        {"refund_to": target},
    )
