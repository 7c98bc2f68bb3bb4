"""The airline domain."""

from clausewalk.pack import Domain, rules_in, tools_in

from . import detours, records, rules, tau1_tools, tools, views
from .requests import bags, book, cabin, cancel, compensation, conduct, flights, travellers
from .stage import customer, trips

domain = Domain(
    stock=True,
    tables={"flights": records.Flight, "users": records.User, "reservations": records.Reservation},
    invariants=records.invariants,
    tools=tools_in(tools),
    tau1_tools=tools_in(tau1_tools),
    rules=rules_in(rules),
    claims={tools.cancel_reservation.name: rules.CANCEL_CLAIMS},
    detours=detours.detours,
    views=[
        views.nonstops,
        views.trips,
        views.methods,
        views.payments,
        views.last_payment,
        views.last_payment_of_new_booking,
        views.allowance,
    ],
    customer=customer.customer,
    finish=trips.finish,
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
