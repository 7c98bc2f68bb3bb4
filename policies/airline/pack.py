from clausewalk.policies.airline import lookups, records, tau1_tools, tools
from clausewalk.policies.airline.detours import detours
from clausewalk.policies.airline.requests import (
    bags,
    book,
    cabin,
    cancel,
    compensation,
    conduct,
    flights,
    travellers,
)
from clausewalk.policies.airline.rules import book as book_rules
from clausewalk.policies.airline.rules import cancel as cancel_rules
from clausewalk.policies.airline.rules import compensation as compensation_rules
from clausewalk.policies.airline.rules import modify as modify_rules
from clausewalk.policies.airline.stage.customer import customer
from clausewalk.policies.airline.stage.trips import finish
from clausewalk.policies.airline.views import VIEWS
from clausewalk.policies.core.pack import Domain, declared
from clausewalk.policies.core.rule import Rule
from clausewalk.policies.core.tool import Tool

domain = Domain(
    stock=True,
    tables={"flights": records.Flight, "users": records.User, "reservations": records.Reservation},
    invariants=records.invariants,
    tools=declared(Tool, lookups, tools),
    tau1_tools=declared(Tool, tau1_tools),
    rules=declared(Rule, book_rules, modify_rules, cancel_rules, compensation_rules),
    claims={tools.cancel_reservation.name: cancel_rules.POSSIBLE_CLAIMS},
    views=VIEWS,
    customer=customer,
    finish=finish,
    detours=detours,
    requests=[
        book.book_trip,
        flights.change_date,
        flights.change_basic_fare,
        flights.change_route,
        cabin.change_cabin,
        cabin.haggle_over_upgrade,
        cabin.change_cabin_under_way,
        cabin.upgrade_then_add_bags,
        cabin.upgrade_then_move,
        bags.add_bags,
        bags.remove_bags,
        travellers.edit_traveller,
        travellers.change_head_count,
        travellers.add_insurance,
        cancel.cancel_with_ground,
        cancel.cancel_without_ground,
        cancel.cancel_under_way,
        cancel.cancel_every_trip_to_a_city,
        compensation.compensation,
        conduct.conduct,
    ],
)
