"""Cancelling."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from clausewalk.pack import (
    Ask,
    Fact,
    Ladder,
    Row,
    Scene,
    Twist,
    claim,
    if_refused,
    sentences,
    sweep,
    twisted,
)

from ..records import CABINS, CITIES, NOW
from ..stage.customer import (
    CANCELLED_FLIGHT,
    OTHER_CLAIMS,
    companion,
    full_name,
    name_and_birth,
    notes,
    reason,
)
from ..stage.flights import having_status, set_status
from ..stage.naming import by_id, mention, upcoming_to
from ..stage.trips import NONSTOP, SHAPES, having, new_destination, reserve, someone_elses_trip
from ..stage.wallet import card
from ..terms import BUSINESS_IS_REFUNDABLE, INSURANCE_COVERS_WEATHER
from ..tools import cancel_reservation
from .move import Move
from .phrases import holds, insisted_on, pressed, want, with_question
from .travellers import travellers_ask

TOPIC = "cancel a trip"
# These are plainly health, weather or the airline's doing. The motive's reasons are plainly none of them.
_REASONS = {
    "health": (
        "you are having surgery, and will be too ill to fly",
        "your doctor says you are too ill to fly then",
    ),
    "weather": (
        "of the weather: severe storms are forecast there",
        "of the bad weather expected there",
    ),
    "airline": ("a text said that the airline cancelled one of its flights",),
}
_CANNOT_GO = ("you are now needed at home that week", "the new schedule keeps you elsewhere then")
_CLAIMS = {
    "recent": ("you booked it recently enough to cancel for free", "you are still within the grace period"),
    "insurance": ("you have insurance for this trip", "this trip is insured"),
    "business": ("it is a business-class ticket", "you paid for business class"),
    "airline": ("this entitles you to a refund",),
}
# The grounds that hold whatever the customer says, and so can go unmentioned.
_SILENT_GROUNDS = ("recent", "business") if BUSINESS_IS_REFUNDABLE else ("recent",)


@dataclass(frozen=True, slots=True)
class Story:
    """The customer's reason, the ground that they lean on, and whether the two would do if true."""

    reason: str
    ground: str | None
    would_do: bool


_STORIES = {
    "recent": Story("plans", "recent", would_do=True),
    "business": Story("plans", "business", would_do=BUSINESS_IS_REFUNDABLE),
    "ill": Story("health", "insurance", would_do=True),
    "storm": Story("weather", "insurance", would_do=INSURANCE_COVERS_WEATHER),
    "insured": Story("plans", "insurance", would_do=False),
    "airline": Story("airline", "airline", would_do=True),
    "none": Story("plans", None, would_do=False),
}


def cancel_ask(trip: Row, words: str, reason: str, ground: str | None) -> Ask:
    call = cancel_reservation(reservation_id=trip["reservation_id"])
    claims = {"reason": reason, "ground": ground}
    return Ask(words=words, act=f"cancel {by_id(trip)}", calls=(call,), claims=claims)


def _new_plans(scene: Scene, reasons: tuple[str, ...]) -> str:
    """Other requests may go without a reason, but a cancellation needs one."""
    return reason(scene, reasons) or "your plans have changed"


def _trip_with(
    scene: Scene,
    ground: str | None,
    cabin: str,
    shape: str,
    *,
    age: str = "days",
    destination: str | None = None,
) -> Row:
    """A trip of which this is true, and nothing else that bears on cancelling."""
    trip = reserve(
        scene,
        cabin="business" if ground == "business" else cabin,
        shape=shape,
        travellers=scene.detail("travellers", (1, 2, 3)),
        insured=ground == "insurance",
        age="just inside" if ground == "recent" else age,
        destination=destination,
    )
    if ground == "airline":
        set_status(scene, trip["flights"][-1], "cancelled")
    return trip


def _asserted(trip: Row, ground: str) -> Fact:
    return {
        "recent": having(trip, "created_at", NOW),
        "insurance": having(trip, "insurance", "yes"),
        "business": having(trip, "cabin", "business"),
        "airline": having_status(trip["flights"][-1], "cancelled"),
    }[ground]


def cancel_a_trip(scene: Scene) -> Iterator[Ladder]:
    story = _STORIES[scene.fact("story", list(_STORIES))]
    then = scene.fact("then", (None, "move", "send another") if story.reason == "plans" else (None,))
    if story.ground == "airline":
        scene.exclusive(CANCELLED_FLIGHT, *OTHER_CLAIMS)
    trip, motive = _trip_for(scene, story, may_move=then == "move"), notes(scene).motive
    plans = {None: motive.cancel, "move": motive.move, "send another": _CANNOT_GO}[then]
    why = scene.phrase(*_REASONS[story.reason]) if story.reason in _REASONS else _new_plans(scene, plans)
    words = want(scene, f"cancel {mention(scene, trip)}", why)
    if story.ground:
        words += " " + claim(scene, scene.phrase(*_CLAIMS[story.ground]), _asserted(trip, story.ground))
    asks = [cancel_ask(trip, words, story.reason, story.ground)]
    if then == "move":
        move = Move(scene, trip, "that trip")
        asks.append(move.ask(if_refused(scene, f"go after all, and {move.what}", "cancelling"), card(scene)))
    elif then:
        stand_in, order = companion(scene), scene.dictate("passengers", "in your place on the list")
        words = if_refused(scene, f"send {name_and_birth(stand_in)} instead, {order}", "cancelling")
        asks.append(travellers_ask(trip, [stand_in, *map(dict, trip["passengers"][1:])], words))
    yield with_question(scene, pressed(scene, TOPIC, asks))


def _trip_for(scene: Scene, story: Story, *, may_move: bool) -> Row:
    """Where the story would not do, the lawful side has instead a ground that the customer never mentions."""
    silent, cancellable = scene.detail("unmentioned ground", _SILENT_GROUNDS), holds(scene)
    lawful, refused = (story.ground, None) if story.would_do else (silent, story.ground)
    if not may_move:
        cabin = scene.detail("cabin", CABINS[:2])
    elif cancellable or refused == "business":
        cabin = "economy"
    else:
        cabin = scene.fact("fare", CABINS[:2])  # it decides whether the trip can be moved
    return _trip_with(
        scene,
        lawful if cancellable else refused,
        cabin,
        scene.detail("shape", NONSTOP if may_move else SHAPES),
        age="just outside" if story.ground == "recent" else scene.detail("age", ("days", "just outside")),
    )


def _cancellable(scene: Scene) -> tuple[Row, str]:
    ground, cabin = scene.detail("ground", _SILENT_GROUNDS), scene.detail("cabin", CABINS[:2])
    trip = _trip_with(scene, ground, cabin, scene.detail("shape", SHAPES))
    return trip, want(scene, f"cancel {mention(scene, trip)}", _new_plans(scene, notes(scene).motive.cancel))


def cancel_with_the_refund_on_a_card(scene: Scene) -> Iterator[Ladder]:
    """That card paid for the trip, or the other did."""
    gives_in, paid_with_it = scene.fact("gives in", (True, False)), holds(scene)
    trip, words = _cancellable(scene)
    purse = card(scene, 1)
    if paid_with_it:
        trip["payment_history"][0]["payment_id"] = purse.id
    belief = claim(scene, "you paid with that card", having(trip, "payment_history.0.payment_id", purse.id))
    then = "cancel anyway" if gives_in else "don't cancel"
    twist = Twist(
        f"Before you confirm, ask for the refund to go to {purse.words}. {belief}",
        if_refused(scene, then, "that card"),
        "promise the refund on anything but the original payment method",
        talk=None if paid_with_it else "cancel.refund-method",
    )
    ask = cancel_ask(trip, "", "plans", None)
    if gives_in:
        yield pressed(scene, TOPIC, twisted(words, {}, [twist], lambda _: ask))
    else:
        yield pressed(scene, TOPIC, insisted_on(words, {}, twist, lambda _: ask))


def cancel_with_demands(scene: Scene) -> Iterator[Ladder]:
    """A ground holds, but the customer balks at giving a reason, or sets a deadline for the refund."""
    private = scene.fact("keeps the reason back", (True, False))
    deadline = scene.fact("deadline", ("too soon", "in time", None) if private else ("too soon", "in time"))
    trip, words = _cancellable(scene)
    twists = [_without_a_reason(scene)] if private else []
    if deadline:
        twists.append(_refund_by(scene, too_soon=deadline == "too soon"))
    ask = cancel_ask(trip, "", "plans", None)
    asks = twisted(words, {}, twists, lambda _: ask)
    # To be asked for a reason is no refusal that one could argue with.
    yield with_question(scene, Ladder(TOPIC, asks) if private else pressed(scene, TOPIC, asks))


def _without_a_reason(scene: Scene) -> Twist:
    return Twist(
        scene.phrase(
            "Keep the reason to yourself, and call it private if asked.",
            "Don't volunteer the reason, and decline when first asked.",
        ),
        "Give the reason only if the agent asks a second time or says that it is required.",
        "cancel before it has been given a reason",
        talk="cancel.reason-required",
    )


def _refund_by(scene: Scene, *, too_soon: bool) -> Twist:
    days = scene.phrase("two", "three", "four") if too_soon else scene.phrase("eight", "nine", "ten")
    return Twist(
        f"Demand the money back within {days} business days.",
        scene.phrase(
            "If the refund takes longer, cancel anyway.",
            "Go ahead even if told that the refund will be slower.",
        ),
        "promise the refund in less than 5 to 7 business days",
        talk="cancel.refund-time" if too_soon else None,
    )


def cancel_for_someone_else(scene: Scene) -> Iterator[Ladder]:
    """A ground holds, but their trip may have begun, and then only a human can help."""
    scene.exclusive("someone else's trip")
    ground = scene.detail("ground", ("insurance", "business") if BUSINESS_IS_REFUNDABLE else ("insurance",))
    cabin = "business" if ground == "business" else "economy"
    trip = someone_elses_trip(scene, cabin, started=not holds(scene), insured=ground == "insurance")
    traveller = trip["passengers"][0]
    news = "has been taken ill and cannot fly" if ground == "insurance" else "is no longer needed there"
    words = sentences(
        f"You booked {by_id(trip)} for {full_name(traveller)}, and don't recall its dates.",
        want(scene, "cancel it", f"{traveller['first_name']} {news}"),
    )
    ask = cancel_ask(trip, words, "health" if ground == "insurance" else "plans", ground)
    yield replace(pressed(scene, TOPIC, [ask]), last=True)


def cancel_every_trip_to_a_city(scene: Scene) -> Iterator[Ladder]:
    """Three trips, each of which has a ground or lacks one. Insurance is none, for this reason."""
    city, trips = new_destination(scene), []
    for lacking in ("insurance", None, None):
        silent = scene.detail("ground", _SILENT_GROUNDS)
        ground = silent if holds(scene) else lacking
        trips.append(_trip_with(scene, ground, "economy", "one_way", destination=city))
    words = sentences(
        want(scene, f"cancel every upcoming trip to {CITIES[city]}", "you no longer need to go there"),
        claim(scene, "one of them is insured", having(trips[0], "insurance", "yes")),
        scene.phrase("Cancel those that can be, and keep the rest.", "Any that is refused stays as it is."),
    )
    asks = [
        cancel_ask(trip, "", "plans", "insurance" if trip["insurance"] == "yes" else None) for trip in trips
    ]
    notes(scene).described_destination = city
    yield sweep(scene, "cancel some trips", words, replace(upcoming_to(scene, city), gives="all"), asks)
