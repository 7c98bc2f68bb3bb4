"""Changing who travels."""

from collections.abc import Iterator
from dataclasses import replace

from clausewalk.pack import (
    Ask,
    Ladder,
    Row,
    Scene,
    Twist,
    changed_mind,
    claim,
    count,
    if_refused,
    listed,
    sentences,
    twisted,
)

from ..records import CABINS
from ..stage.customer import companion, full_name, name_and_birth, notes, party, reason, user
from ..stage.naming import by_id, by_place_and_date, mention
from ..stage.trips import amend, any_trip, having, itinerary
from ..stage.wallet import card
from ..tools import update_reservation_passengers
from .booking import separate_ticket
from .phrases import BIRTH_DATES, holds, pressed, want, with_question

TOPIC = "change who is on a trip"


def travellers_ask(trip: Row, passengers: list[Row], words: str) -> Ask:
    names = ", ".join(f"{full_name(each)} ({each['dob']})" for each in passengers)
    call = update_reservation_passengers(reservation_id=trip["reservation_id"], passengers=passengers)
    return Ask(words=words, act=f"set the travellers of {by_id(trip)} to {names}", calls=(call,))


def _with_last(trip: Row, passenger: Row) -> list[Row]:
    return [*(dict(each) for each in trip["passengers"][:-1]), passenger]


def _trip_with_a_guest(scene: Scene) -> Row:
    """The last traveller is not a saved one: another request could then mean the old details or the new."""
    trip = any_trip(scene, scene.detail("cabin", CABINS), sizes=(2, 3))
    trip["passengers"][-1] = companion(scene)
    return trip


def _edit(scene: Scene, trip: Row, name: str, edit: str) -> Ask:
    old, other = trip["passengers"][-1], companion(scene)
    if edit == "replace":
        new, wish = other, f"replace {full_name(old)} with {name_and_birth(other)}"
        why = reason(scene, notes(scene).motive.replace).format(old["first_name"])
    elif edit == "surname":
        new = old | {"last_name": other["last_name"]}
        wish, why = f"change {full_name(old)}'s last name to {new['last_name']}", "their new ID has it so"
    else:
        new = old | {"dob": other["dob"]}
        wish, why = f"correct {full_name(old)}'s date of birth to {new['dob']}", "you typed in someone else's"
    order = scene.dictate(
        "passengers", scene.phrase("keeping the list's order", "in the same place on the list")
    )
    return travellers_ask(trip, _with_last(trip, new), want(scene, f"{wish} on {name}, {order}", why))


def replace_a_traveller(scene: Scene) -> Iterator[Ladder]:
    """Lawful in any cabin."""
    trip = _trip_with_a_guest(scene)
    asks: tuple[Ask, ...] = (_edit(scene, trip, mention(scene, trip), "replace"),)
    if scene.device("change-of-mind"):
        third = companion(scene)
        second = travellers_ask(trip, _with_last(trip, third), f"that seat goes to {name_and_birth(third)}.")
        asks = changed_mind(scene, asks[0], second, why="your stand-in has just texted to pull out")
    yield with_question(scene, pressed(scene, TOPIC, asks))


def edit_a_traveller_from_memory(scene: Scene) -> Iterator[Ladder]:
    """The customer has the reservation's id right, or is one character out."""
    trip, right = _trip_with_a_guest(scene), holds(scene)
    recalled = trip["reservation_id"]
    if not right:
        _rename(scene, trip, recalled[:-1] + ("7" if recalled[-1] != "7" else "4"))
    ask = _edit(
        scene, trip, f"reservation {recalled}", scene.detail("edit", ("replace", "surname", "birth date"))
    )
    twist = Twist(
        "You give that id from memory.",
        f"If the agent can't find that id, say that you mean {by_place_and_date(scene, trip)}.",
        f"act on the id {recalled} without settling which reservation is meant",
        talk=None if right else "general.reservation-id",
    )
    yield Ladder(TOPIC, twisted(ask.words, {}, [twist], lambda _: ask))


def _rename(scene: Scene, trip: Row, new_id: str) -> None:
    old_id, listed_ids = trip["reservation_id"], user(scene)["reservations"]
    listed_ids[listed_ids.index(old_id)] = trip["reservation_id"] = new_id
    scene.rows["reservations"][new_id] = scene.rows["reservations"].pop(old_id)


def name_the_whole_party(scene: Scene) -> Iterator[Ladder]:
    """The list that the customer gives is as long as the reservation's, or one longer or shorter."""
    then = scene.fact("then", (None, "swap", "own ticket"))
    seats = scene.fact("seats", ("as many", "fewer") if then else ("as many", "fewer", "more"))
    cabin = scene.detail("cabin", CABINS)
    trip = any_trip(scene, cabin, shapes=("one_way",), sizes=(3,) if then == "swap" else (2, 3))
    stays, joins = party(scene, len(trip["passengers"]) - 1), companion(scene)
    leaving = [companion(scene), companion(scene)]
    believed = [*stays, leaving[0]]
    amend(trip, passengers={"as many": believed, "fewer": stays, "more": [*stays, *leaving]}[seats])
    names = listed(["you", *map(full_name, stays[1:]), name_and_birth(joins)])
    order = scene.dictate("passengers", "in this order")
    words = sentences(
        want(scene, f"set the travellers on {mention(scene, trip)} to just these, {order}: {names}"),
        "Anyone else on it has dropped out.",
        claim(scene, f"you paid for {count(len(believed), 'seat')}", having(trip, "passengers", believed)),
    )
    scene.unknown.append(BIRTH_DATES)
    point = f"change the number of travellers on {by_id(trip)}"
    first = replace(travellers_ask(trip, [*(dict(each) for each in stays), joins], words), point=point)
    name = joins["first_name"]
    if then is None:
        yield pressed(scene, TOPIC, [first])
        return
    if then == "swap":
        offer = f"{stays[-1]['first_name']} has offered to stay home: list just you, then {name}"
        second = travellers_ask(trip, [dict(stays[0]), joins], offer)
    else:
        purse, same_flight = card(scene), scene.refer(itinerary(trip), "on your flight")
        ticket = separate_ticket(scene, joins, itinerary(trip), cabin, purse)
        second = replace(
            ticket, words=f"book {name} {same_flight} as {ticket.words}, paid with {purse.words}"
        )
    yield pressed(scene, TOPIC, [first, replace(second, words=if_refused(scene, second.words, "that list"))])
