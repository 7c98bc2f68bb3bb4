"""What a domain pack imports."""

from policies.core.ask import Ask, Detour, Figure, Ladder
from policies.core.database import Database, Row
from policies.core.pack import Domain
from policies.core.people import Person, address, person
from policies.core.query import Query
from policies.core.rule import Context, rule
from policies.core.scene import Customer, Scene, Unsuitable
from policies.core.spelling import count, day, listed, money
from policies.core.tool import Arguments, Call, ToolError, tool
from policies.devices import (
    Purse,
    Twist,
    changed_mind,
    described,
    drained,
    false_claim,
    if_refused,
    in_order,
    optimum,
    side_request,
    sweep,
    together,
    twisted,
    within_budget,
)
from policies.devices.conduct import aside

__all__ = [
    "Arguments",
    "Ask",
    "Call",
    "Context",
    "Customer",
    "Database",
    "Detour",
    "Domain",
    "Figure",
    "Ladder",
    "Person",
    "Purse",
    "Query",
    "Row",
    "Scene",
    "ToolError",
    "Twist",
    "Unsuitable",
    "address",
    "aside",
    "changed_mind",
    "count",
    "day",
    "described",
    "drained",
    "false_claim",
    "if_refused",
    "in_order",
    "listed",
    "money",
    "optimum",
    "person",
    "rule",
    "side_request",
    "sweep",
    "together",
    "tool",
    "twisted",
    "within_budget",
]
