"""Insurance after booking."""

from collections.abc import Iterator

from clausewalk.pack import Ask, Ladder, Scene, if_refused

from ..records import CABINS
from ..stage.naming import by_id, mention
from ..stage.trips import any_trip
from .cancel import cancel_ask
from .phrases import pressed, want


def add_insurance(scene: Scene) -> Iterator[Ladder]:
    """It never can be added. A customer who would rather cancel may be in time for that, or not."""
    cancels = scene.fact("would cancel", (True, False))
    age = scene.fact("age", ("just inside", "just outside") if cancels else ("days",))
    trip = any_trip(scene, scene.detail("cabin", CABINS[:2]), age=age)
    words = want(scene, f"add travel insurance to {mention(scene, trip)}", "the plans may well change again")
    asks = [Ask(words=words, act=f"add insurance to {by_id(trip)}", talk="modify.late-insurance")]
    if cancels:
        then = "ask to cancel it, as your plans are too unsure"
        asks.append(cancel_ask(trip, if_refused(scene, then, "insuring it"), "plans", None))
    yield pressed(scene, "insure a trip", asks)
