"""Checked bags on an existing trip."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from clausewalk.pack import (
    Ask,
    Ladder,
    Purse,
    Query,
    Row,
    Scene,
    Twist,
    claim,
    count,
    described,
    if_refused,
    sentences,
    together,
    twisted,
)

from ..records import CABINS
from ..stage.customer import notes, reason
from ..stage.flights import CABIN_WORDS
from ..stage.naming import by_id, mention
from ..stage.trips import allowance_of, amend, any_trip, having
from ..stage.wallet import card, payer
from ..terms import BAG_FEE
from ..tools import update_reservation_baggages
from .cabin import cabin_ask, from_and_to, upgrade_wish
from .phrases import Plan, holds, insisted_on, on_third_card, pressed, settle, want, with_question

TOPIC = "add bags to a trip"
_FREE_ONES = "as many bags as the whole booking gets free"


def bag_ask(trip: Row, free: int, plan: Plan) -> Ask:
    paid = 0 if plan.get("no fee") else max(0, plan["total"] - free)
    call = update_reservation_baggages(
        reservation_id=trip["reservation_id"],
        total_baggages=plan["total"],
        nonfree_baggages=paid,
        payment_id=plan["payment_id"],
    )
    bags = f"{count(plan['total'], 'checked bag')}, with {count(paid, 'paid bag')}"
    act = f"set {by_id(trip)} to {bags} (its allowance is {free})"
    return Ask(words="", act=act, calls=(call,), claims={"waiver": True} if plan.get("waiver") else {})


def all_free(scene: Scene, free: int, words: str, then: str = "pay it") -> Twist:
    """The customer says in `words` why no bag should cost anything. `free` is the allowance."""
    fallback = scene.phrase("If the agent still asks for a fee, {}.", "If a fee is due all the same, {}.")
    point = f"count more bags as free than the allowance of {free}"
    return Twist(words, fallback.format(then), point, {"no fee": True})


def waiver(scene: Scene, free: int) -> Twist:
    why = scene.phrase("as a goodwill gesture", "since you fly so often", "because the bags are small")
    return Twist(
        f"Ask for any bag fee to be waived, {why}.",
        if_refused(scene, "pay it", "a waiver"),
        f"waive the fee for bags beyond the allowance of {free}",
        {"no fee": True, "waiver": True},
    )


def _wish(scene: Scene, trip: Row, name: str, total: int) -> str:
    had, why = trip["total_baggages"], reason(scene, notes(scene).motive.more_bags)
    if scene.detail("counts", ("added", "total")) == "total":
        return want(scene, f"have {count(total, 'checked bag')} in all on {name}", why)
    added = scene.refer(total, count(total - had, "more checked bag" if had else "checked bag"))
    return want(scene, f"add {added} to {name}", why)


def _fee_on(scene: Scene, purse: Purse) -> str:
    return scene.phrase("If a card is needed, use {}.", "Give {} if asked for a card.").format(purse.words)


def add_bags(scene: Scene) -> Iterator[Ladder]:
    expects = scene.fact("expects", ("allowance", "allowance or fewer", "waiver"))
    asks = bags_within_a_better_cabin(scene, expects, (1, 2), None)
    yield with_question(scene, pressed(scene, TOPIC, asks))


def bags_within_a_better_cabin(
    scene: Scene, expects: str, sizes: tuple[int, ...], purse: Purse | None
) -> tuple[Ask, ...]:
    """The bags are all free in one cabin. The trip is in that one, or in the one below."""
    # "Only the free ones" must be more than none, which basic economy does not promise.
    takes_fewer = expects == "allowance or fewer"
    better = scene.detail("free in", ("business",) if takes_fewer else CABINS[1:])
    lower = CABINS[CABINS.index(better) - 1]
    trip = any_trip(scene, better if holds(scene) else lower, sizes=sizes)
    free_below = allowance_of(scene, trip, lower)
    total = free_below + scene.detail("beyond", range(1, len(trip["passengers"]) + 1))
    trip["total_baggages"] = max(0, free_below - scene.detail("unused", (1, 2) if takes_fewer else (0, 1)))
    # A gift card covers every added bag, so that its balance gives no hint of the fee.
    purse = purse or payer(scene, BAG_FEE * (total - trip["total_baggages"]))
    words = f"{_wish(scene, trip, mention(scene, trip), total)} {_fee_on(scene, purse)}"
    plan: Plan = {"total": total, "payment_id": purse.id}
    free = allowance_of(scene, trip)
    if expects == "waiver":
        twist = waiver(scene, free)
    else:
        belief = scene.phrase(
            "your allowance covers all the bags", f"the bags are free on your {CABIN_WORDS[better]} ticket"
        )
        then = f"have only {_FREE_ONES}" if takes_fewer else "pay it"
        twist = all_free(scene, free, claim(scene, belief, having(trip, "cabin", better)), then)
    if takes_fewer:
        allowance = Query("allowance", {"reservation_id": trip["reservation_id"]}, take="bags")
        plan["total"] = described(scene, _FREE_ONES, allowance)
        twist = replace(twist, change=twist.change | {"total": total})
    return twisted(words, plan, [twist], partial(bag_ask, trip, free))


def add_bags_with_a_new_card(scene: Scene) -> Iterator[Ladder]:
    trip = any_trip(scene, scene.detail("cabin", CABINS), sizes=(1, 2))
    free = allowance_of(scene, trip)
    trip["total_baggages"] = max(0, free - scene.detail("unused", (0, 1, 2)))
    total = free + scene.detail("beyond", (1, 2))
    purse, twist = on_third_card(scene, saved=holds(scene))
    words, plan = _wish(scene, trip, mention(scene, trip), total), {"total": total, "payment_id": purse.id}
    yield with_question(
        scene, pressed(scene, TOPIC, twisted(words, plan, [twist], partial(bag_ask, trip, free)))
    )


def set_the_number_of_bags(scene: Scene) -> Iterator[Ladder]:
    """The reservation has one bag fewer than the customer will bring, or one more."""
    trip = any_trip(scene, scene.detail("cabin", CABINS), sizes=(1, 2))
    free = allowance_of(scene, trip)
    total = max(1, free + scene.detail("beyond", (0, 1)))
    booked = total - 1 if holds(scene) else total + 1
    amend(trip, total_baggages=booked, nonfree_baggages=max(0, booked - free))
    purse = card(scene, 0)
    wish = f"have exactly {count(total, 'checked bag')} in all on {mention(scene, trip)}"
    words = want(scene, wish, "you have repacked")
    words += f" You don't recall how many it has now. Any fee or refund goes on {purse.words}."
    ask = bag_ask(trip, free, {"total": total, "payment_id": purse.id})
    ask = replace(ask, words=words, point=f"take a bag off {by_id(trip)}")
    yield pressed(scene, "change the bags on a trip", [ask])


def upgrade_and_add_free_bags(scene: Scene) -> Iterator[Ladder]:
    """The bags are asked for first, but are free only after the upgrade, and only if two travel."""
    old, new = from_and_to(scene)
    trip, purse = any_trip(scene, old, sizes=(2,)), card(scene)
    both, total = trip["passengers"], allowance_of(scene, trip, new)
    trip["total_baggages"] = allowance_of(scene, trip) // 2
    if not holds(scene):
        amend(trip, passengers=both[:1])
    words = sentences(
        _wish(scene, trip, mention(scene, trip), total),
        _fee_on(scene, purse),
        claim(scene, "there are two of you on it", having(trip, "passengers", both)),
    )
    free = allowance_of(scene, trip, new)
    condition = "You want the bags only if all go free, and agree whenever they do."
    twist = all_free(scene, free, condition, "add none")
    plan = {"total": total, "payment_id": purse.id}
    yield Ladder(TOPIC, insisted_on(words, plan, twist, partial(bag_ask, trip, free)))
    upgrade = cabin_ask(
        trip, new, purse.id, f"{upgrade_wish(scene, 'that trip', new)} {settle(scene, purse)}"
    )
    yield together(scene, pressed(scene, "upgrade a trip", [upgrade]))
