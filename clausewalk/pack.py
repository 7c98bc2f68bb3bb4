"""What a domain pack imports."""

from clausewalk.policies.core.ask import Ask, Detour, Figure, Ladder
from clausewalk.policies.core.database import Database, Row
from clausewalk.policies.core.pack import Domain
from clausewalk.policies.core.people import Person, address, person
from clausewalk.policies.core.query import Query
from clausewalk.policies.core.rule import Context, rule
from clausewalk.policies.core.scene import Customer, Scene, Unsuitable
from clausewalk.policies.core.spelling import count, day, listed, money
from clausewalk.policies.core.tool import Arguments, Call, ToolError, tool
from clausewalk.policies.devices import (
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
from clausewalk.policies.devices.conduct import aside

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
