"""The retail domain."""

from clausewalk.policies.core.pack import Domain, declared
from clausewalk.policies.core.rule import Rule
from clausewalk.policies.core.tool import Tool
from clausewalk.policies.retail import records, rules, shop, tau1_tools, tools
from clausewalk.policies.retail.detours import detours
from clausewalk.policies.retail.requests import REQUESTS
from clausewalk.policies.retail.views import VIEWS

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
