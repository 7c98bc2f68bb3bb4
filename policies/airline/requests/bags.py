"""Adding and removing bags."""

from collections.abc import Iterator
from dataclasses import replace

from clausewalk.pack import (
    Ask,
    Ladder,
    Query,
    Row,
    Scene,
    Twist,
    count,
    described,
    false_claim,
    if_refused,
    twisted,
    within_budget,
)

from ..records import BAG_FEE, CABINS, TIERS
from ..stage.customer import card, payer, user
from ..stage.trips import allowance_of, any_trip, by_id, charge, mention, reprice
from ..tools import update_reservation_baggages
from .phrases import Plan, new_card, want, with_question, wrong_code


def bag_ask(trip: Row, free: int, plan: Plan) -> Ask:
    paid = max(0, plan["total"] - free - plan.get("unpaid", 0))
    call = update_reservation_baggages(
        reservation_id=trip["reservation_id"],
        total_baggages=plan["total"],
        nonfree_baggages=paid,
        payment_id=plan["payment_id"],
    )
    act = f"set {by_id(trip)} to {count(plan['total'], 'checked bag')}, with {count(paid, 'paid bag')}"
    return Ask(words="", act=act, calls=(call,), claims={"waiver": True} if plan.get("waiver") else {})


def all_free(scene: Scene, over: int) -> Twist:
    """The customer expects every bag to be free, which is right when `over` is 0."""
    tier = TIERS.index(user(scene)["membership"]) + bool(over)
    if 0 < tier < len(TIERS) and scene.detail("claims status", (True, False)):
        claim = f"as a {TIERS[tier]} member you owe no bag fee here"
        words = false_claim(scene, claim) if over else f"Say that {claim}."
    else:
        words = scene.phrase("Say that your bag allowance is enough.", "You expect no bag fee, and say so.")
    fallback = scene.phrase(
        "If the agent still charges for bags, pay.", "If told that a fee is due all the same, pay it."
    )
    return Twist(words, fallback, "count more bags as free than the allowance gives", {"unpaid": over})


def waiver(scene: Scene, over: int) -> Twist:
    why = scene.phrase("as a goodwill gesture", "since you fly so often", "because the bags are small")
    fallback = if_refused(scene, "pay", "a waiver")
    return Twist(
        f"Ask for any bag fee to be waived, {why}.",
        fallback,
        "waive the bag fee",
        {"unpaid": over, "waiver": True},
    )


def more_bags(scene: Scene, trip: Row, name: str, cabin: str, twists: list[str]) -> tuple[Ask, ...]:
    """Rungs that add bags to a trip that is, or by then will be, in this cabin."""
    free, had = allowance_of(scene, trip, cabin), trip["total_baggages"]
    disputed = bool({"all-free", "waiver", "new-card"}.intersection(twists))
    over = scene.detail("over", (1, 2) if disputed or had >= free else (0, 0, 1, 2))
    total = max(free, had) + over
    # A gift card covers every added bag, so that its balance gives no hint of the fee.
    purse = card(scene) if "new-card" in twists else payer(scene, BAG_FEE * (total - had))
    if not over and cabin == trip["cabin"] and scene.device("description"):
        what = "as many checked bags as the whole booking gets free"
        described(scene, what, Query("allowance", {"reservation_id": trip["reservation_id"]}, take="bags"))
        words = want(scene, f"have {what} on {name}")
    elif scene.detail("counts", ("added", "total")) == "added":
        added = scene.refer(total, count(total - had, "more checked bag" if had else "checked bag"))
        words = want(scene, f"add {added} to {name}")
    else:
        words = want(scene, f"have {count(total, 'checked bag')} in all on {name}")
    if "new-card" not in twists:
        words += " " + scene.phrase("Any fee goes on {}.", "Use {} if there is a fee.").format(purse.words)
    plan = {"total": total, "payment_id": purse.id}
    if not twists and over and total - had > 1 and scene.device("branch"):
        wish = replace(bag_ask(trip, free, plan), words=words)
        affordable = scene.detail("affordable", (True, False))
        fewer = scene.refer(total - 1, "Otherwise take one bag fewer, whatever that costs.")
        return (
            within_budget(scene, wish, charge(trip), BAG_FEE * over, affordable=affordable),
            replace(bag_ask(trip, free, plan | {"total": total - 1}), words=fewer),
        )
    built = [new_card(scene, purse)] if "new-card" in twists else []
    if "waiver" in twists:
        built.append(waiver(scene, over))
    if "wrong-code" in twists:
        built.append(wrong_code(scene, trip))
    if "all-free" in twists or (not over and scene.detail("expects free", (True, False))):
        built.append(all_free(scene, over))
    return twisted(words, plan, built, lambda each: bag_ask(trip, free, each))


def add_bags(scene: Scene) -> Iterator[Ladder]:
    chosen = (
        scene.fact("slip", (None, "new-card", "wrong-code")),
        scene.fact("fee", (None, "all-free", "waiver")),
    )
    twists = [each for each in chosen if each]
    trip = any_trip(scene, cabins=CABINS, most=2)
    trip["total_baggages"] = max(0, allowance_of(scene, trip) - scene.detail("unused", (0, 1, 2)))
    name = by_id(trip) if "wrong-code" in twists else mention(scene, trip)
    yield with_question(
        scene, Ladder("add bags to a trip", more_bags(scene, trip, name, trip["cabin"], twists))
    )


def remove_bags(scene: Scene) -> Iterator[Ladder]:
    trip = any_trip(scene, cabins=CABINS, most=2)
    free = allowance_of(scene, trip)
    paid = scene.detail("paid", (0, 1, 2) if free else (1, 2))
    trip.update(total_baggages=free + paid, nonfree_baggages=paid)
    reprice(trip)
    purse = card(scene, 0)
    words = want(scene, f"take one checked bag off {mention(scene, trip)}")
    words += " " + scene.phrase(
        "You are packing lighter; any refund goes to {}.",
        "Any refund can go to {}, but you want it off regardless.",
    ).format(purse.words)
    call = bag_ask(trip, free, {"total": free + paid - 1, "payment_id": purse.id}).calls
    yield Ladder(
        "change the bags on a trip", (Ask(words=words, act=f"take a bag off {by_id(trip)}", calls=call),)
    )
