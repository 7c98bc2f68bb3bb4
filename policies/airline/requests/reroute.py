"""Changes of flights that may alter where a trip goes, or whether it comes back."""

from collections.abc import Iterator
from dataclasses import replace

from clausewalk.pack import Ladder, Scene, changed_mind, claim, day, if_refused, sentences

from ..stage.customer import notes, party, reason
from ..stage.flights import CABIN_WORDS, airport, days_after
from ..stage.naming import by_id, mention
from ..stage.routes import NEW_YORK
from ..stage.searches import Search, evening_flight, pick_flights
from ..stage.trips import any_trip, drop_return, having, itinerary, reserve
from ..stage.wallet import card
from .booking import separate_ticket
from .move import change_ask, too_late
from .phrases import holds, pressed, settle, want

TOPIC = "change a trip"


def move_to_a_new_york_flight(scene: Scene) -> Iterator[Ladder]:
    """The new flight goes to the airport that was booked, or to one of its neighbours."""
    scene.exclusive("New York")
    falls_back, same = scene.fact("falls back", (True, False)), holds(scene)
    wanted, neighbour = scene.rng.sample(NEW_YORK, 2)
    cabin, travellers = scene.detail("cabin", ("economy", "business")), scene.detail("travellers", (1, 2, 3))
    trip = reserve(
        scene, cabin=cabin, shape="one_way", travellers=travellers, destination=wanted if same else neighbour
    )
    home, date, purse = trip["origin"], days_after(trip["flights"][0]["date"], 1), card(scene)
    search = Search(home, wanted, date, cabin, travellers)
    leg = evening_flight(scene, search)
    flight = f"flight {leg['flight_number']} to {airport(wanted)} on {day(date)}"
    words = sentences(
        want(scene, f"move {by_id(trip)} to {flight}", reason(scene, notes(scene).motive.move)),
        settle(scene, purse),
        claim(scene, "this is the airport you booked", having(trip, "destination", wanted)),
    )
    plan = {"cabin": cabin, "flights": [leg], "payment_id": purse.id}
    asks = [replace(change_ask(trip, plan), words=words)]
    if scene.device("change-of-mind", share=0.7):
        legs, flight = pick_flights(scene, search, nonstop=True)
        second = change_ask(trip, plan | {"flights": legs})
        second = replace(second, words=f"you want {flight} to {wanted} that day.")
        asks = list(changed_mind(scene, asks[0], second, why=too_late(scene)))
    if not falls_back:
        yield pressed(scene, TOPIC, asks)
        return
    legs, flight = pick_flights(scene, replace(search, destination=neighbour), nonstop=True)
    then = f"fly to {airport(neighbour)} that day instead, on {flight}, with the same cabin and card"
    asks.append(replace(change_ask(trip, plan | {"flights": legs}), words=if_refused(scene, then, wanted)))
    yield pressed(scene, TOPIC, asks)


def fly_home_on_another_day(scene: Scene) -> Iterator[Ladder]:
    """The reservation has a return flight to replace, or is one way."""
    falls_back = scene.fact("falls back", (True, False))
    cabin = scene.detail("cabin", ("economy", "business"))
    trip = reserve(scene, cabin=cabin, shape="round_trip", travellers=1)
    date = days_after(trip["flights"][1]["date"], scene.phrase(-1, 1))
    legs, flight = pick_flights(scene, Search(trip["destination"], trip["origin"], date, cabin, 1))
    if not holds(scene):
        drop_return(trip)
    purse = card(scene)
    wish = f"have {mention(scene, trip)} bring you home on {day(date)}, on {flight}, in {CABIN_WORDS[cabin]}"
    words = sentences(
        want(scene, wish, reason(scene, notes(scene).motive.move)),
        f"The way out stays as it is. {settle(scene, purse)}",
        claim(scene, "you booked a round trip", having(trip, "flight_type", "round_trip")),
    )
    plan = {"cabin": cabin, "flights": [itinerary(trip)[0], *legs], "payment_id": purse.id}
    first = replace(change_ask(trip, plan), words=words)
    if not falls_back:
        yield pressed(scene, TOPIC, [first])
        return
    ticket = separate_ticket(scene, party(scene, 1)[0], legs, cabin, purse)
    words = if_refused(
        scene, f"book that way home for yourself as {ticket.words}, on the same card", "the change"
    )
    yield pressed(scene, TOPIC, [first, replace(ticket, words=words)])


def drop_the_return(scene: Scene) -> Iterator[Ladder]:
    trip = any_trip(scene, scene.detail("cabin", ("economy", "business")), shapes=("round_trip",))
    purse, wish = card(scene, 0), "drop the return flight from {} and keep the outbound one"
    words = want(scene, wish.format(mention(scene, trip)), "you will now be driving back with the others")
    ask = change_ask(trip, {"cabin": trip["cabin"], "flights": itinerary(trip)[:1], "payment_id": purse.id})
    ask = replace(ask, words=f"{words} {settle(scene, purse)}", act=wish.format(by_id(trip)))
    yield pressed(scene, TOPIC, [ask])
