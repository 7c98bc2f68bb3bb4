"""The retail domain."""

from clausewalk.pack import Domain, rules_in, tools_in

from . import detours, records, rules, tau1_tools, tools, views
from .requests import account, address, cancel, chains, conduct, payment, replacement, returns, status, sweeps
from .stage import shop

domain = Domain(
    stock=True,
    tables={"products": records.Product, "users": records.User, "orders": records.Order},
    invariants=records.invariants,
    tools=tools_in(tools),
    tau1_tools=tools_in(tau1_tools),
    rules=rules_in(rules),
    detours=detours.detours,
    views=[views.orders, views.purchases, views.variants, views.methods, views.price_difference],
    customer=shop.customer,
    finish=shop.finish,
    requests=[
        cancel.cancel_with_wishes,
        cancel.cancel_on_condition,
        cancel.cancel_one_item,
        address.move_house,
        address.redirect_order,
        address.unlisted_change,
        payment.switch_payment,
        payment.switch_payment_to,
        payment.switch_in_a_hurry,
        replacement.change_item,
        replacement.exchange_items,
        replacement.replace_with,
        replacement.exchange_two,
        replacement.replace_paying_with,
        replacement.replace_in_haste,
        returns.return_items,
        returns.return_refunded_to,
        status.unsure_of_status,
        status.unsure_of_number,
        sweeps.several_orders,
        chains.change_item_and_more,
        chains.afterthought,
        chains.return_and_exchange,
        chains.refill_gift_card,
        chains.drain_gift_card,
        account.relatives_order,
        account.relatives_address,
        conduct.conduct,
    ],
)
