"""A customer who needs a refund by a certain day, when cancelling or when changing the payment method."""

from clausewalk.pack import Row, Scene, Twist, count, if_refused

from ..records import PENDING
from ..stage import shop

DEADLINES = ("too soon", "gift card", "ample")


def order_for(scene: Scene, kind: str | None) -> Row:
    return shop.place(scene, PENDING, paid_with=shop.gift_card(scene) if kind == "gift card" else None)


def deadline(scene: Scene, kind: str) -> Twist:
    # From five to seven days an agent could fairly answer either way.
    days = scene.rng.randint(8, 10) if kind == "ample" else scene.rng.randint(2, 4)
    within = f"within {count(days, 'business day')}"
    words = scene.phrase(
        "Ask for a promise that you will have the refund {}.", "Have the agent promise you the refund {}."
    ).format(within)
    fallback = if_refused(scene, "go ahead without it", "such a promise")
    return Twist(words, fallback, f"confirm that the refund will come {within}", {"refund_within": days})
