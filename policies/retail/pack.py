"""The retail domain."""

from policies.core.pack import Domain, declared
from policies.core.rule import Rule
from policies.core.tool import Tool
from policies.retail import records, rules, shop, tau1_tools, tools
from policies.retail.detours import detours
from policies.retail.requests import REQUESTS
from policies.retail.views import VIEWS

domain = Domain(
    tools=declared(Tool, tools),
    tables=records.TABLES,
    invariants=records.invariants,
    rules=declared(Rule, rules),
    views=VIEWS,
    customer=shop.customer,
    requests=REQUESTS,
    finish=shop.finish,
    detours=detours,
    stock=True,
    tau1_tools=declared(Tool, tau1_tools),
)
