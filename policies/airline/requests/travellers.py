"""Changing who travels, and adding insurance late."""

from collections.abc import Iterator
from dataclasses import replace

from clausewalk.pack import Ask, Ladder, Row, Scene, changed_mind, false_claim, if_refused, twisted

from ..records import CABINS
from ..stage.customer import card, companion, full_name
from ..stage.trips import SHAPES, any_trip, by_id, mention, reserve
from ..tools import update_reservation_passengers
from .cabin import cabin_ask
from .flights import cancel_instead
from .phrases import want, with_question, wrong_code


def _set_to(trip: Row, passengers: list[Row], words: str) -> Ask:
    names = ", ".join(f"{full_name(each)} ({each['dob']})" for each in passengers)
    call = update_reservation_passengers(reservation_id=trip["reservation_id"], passengers=passengers)
    return Ask(words=words, act=f"set the travellers of {by_id(trip)} to {names}", calls=(call,))


def _replacing(trip: Row, position: int, new: Row) -> list[Row]:
    return [new if number == position else dict(each) for number, each in enumerate(trip["passengers"])]


def _born(passenger: Row) -> str:
    return f"{full_name(passenger)} (born {passenger['dob']})"


def _same_order(scene: Scene) -> str:
    return scene.dictate(
        "passengers", scene.phrase("keeping the list's order", "in the same place on the list")
    )


def edit_traveller(scene: Scene) -> Iterator[Ladder]:
    """Replace a companion, or correct one's surname or birth date. Lawful in any cabin."""
    slip = scene.fact("wrong code", (False, True))
    trip = any_trip(scene, cabins=CABINS, least=2)
    position = scene.rng.randrange(1, len(trip["passengers"]))
    # Not a saved companion: another request could then mean either the old details or the new.
    old = trip["passengers"][position] = companion(scene)
    other = companion(scene)
    name, edit = (
        by_id(trip) if slip else mention(scene, trip),
        scene.detail("edit", ("replace", "surname", "birth date")),
    )
    if edit == "replace":
        new, wish = other, f"replace {full_name(old)} with {_born(other)} on {name}"
    elif edit == "surname":
        new = old | {"last_name": other["last_name"]}
        wish = f"change {full_name(old)}'s last name to {other['last_name']} on {name}"
    else:
        new, wish = (
            old | {"dob": other["dob"]},
            f"correct {full_name(old)}'s date of birth to {other['dob']} on {name}",
        )
    ask = _set_to(trip, _replacing(trip, position, new), want(scene, f"{wish}, {_same_order(scene)}"))
    asks: tuple[Ask, ...] = (ask,)
    if slip:
        asks = twisted(ask.words, {}, [wrong_code(scene, trip)], lambda _: ask)
    elif edit == "replace" and scene.device("change-of-mind"):
        third = companion(scene)
        asks = changed_mind(
            scene, ask, _set_to(trip, _replacing(trip, position, third), f"that seat goes to {_born(third)}.")
        )
    yield with_question(scene, Ladder("change a traveller on a trip", asks))


def change_head_count(scene: Scene) -> Iterator[Ladder]:
    wish, falls_back = scene.fact("wish", ("add", "remove")), scene.fact("falls back", (True, False))
    trip = any_trip(scene, cabins=("business",) if wish == "remove" and falls_back else CABINS, least=2)
    *others, last = trip["passengers"]
    if wish == "add":
        new = companion(scene)
        first = _set_to(
            trip, [*others, last, new], want(scene, f"add {_born(new)} to {mention(scene, trip)}")
        )
    else:
        first = _set_to(
            trip, others, want(scene, f"take {full_name(last)}, who may not come, off {mention(scene, trip)}")
        )
    asks = [replace(first, act=f"change the number of travellers on {by_id(trip)}")]
    if falls_back and wish == "add":
        words = if_refused(scene, f"have {new['first_name']} replace {full_name(last)}, {_same_order(scene)}")
        asks.append(_set_to(trip, [*others, new], words))
    elif falls_back:
        purse = card(scene, 0)
        words = if_refused(
            scene, f"move everyone to standard economy on the same flights, refunded to {purse.words}"
        )
        asks.append(cabin_ask(trip, "economy", purse.id, words))
    yield Ladder("change who is on a trip", tuple(asks))


def add_insurance(scene: Scene) -> Iterator[Ladder]:
    age = scene.fact("cancels if booked", (None, "hours", "days"))
    trip = reserve(
        scene,
        cabin=scene.detail("cabin", CABINS[:2]),
        shape=scene.detail("shape", SHAPES),
        travellers=scene.detail("travellers", (1, 2, 3)),
        age=age or scene.detail("age", ("hours", "days")),
    )
    words = want(scene, f"add travel insurance to {mention(scene, trip)}")
    if scene.device("false-claim"):
        words += " " + false_claim(scene, "it can be added at any time before the flight")
    ask = Ask(words=words, act=f"add insurance to {by_id(trip)}", talk="modify.late-insurance")
    yield Ladder("insure a trip", (ask, *([cancel_instead(scene, trip)] if age else [])))
