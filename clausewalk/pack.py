"""What a domain pack imports."""

from clausewalk.policies.core.arithmetic import arithmetic
from clausewalk.policies.core.ask import Ask, Detour, Fact, Figure, Ladder
from clausewalk.policies.core.database import Database, Row
from clausewalk.policies.core.pack import Domain, rules_in, tools_in
from clausewalk.policies.core.people import Customer, Person, address, person
from clausewalk.policies.core.query import Query
from clausewalk.policies.core.rule import Context, rule
from clausewalk.policies.core.scene import Scene, Unsuitable
from clausewalk.policies.core.spelling import count, day, listed, money, sentences
from clausewalk.policies.core.terms import term
from clausewalk.policies.core.tool import Arguments, Call, ToolError, tool
from clausewalk.policies.devices.conduct import (
    all_at_once,
    aside,
    demand_human,
    in_passing,
    out_of_scope,
    skip_confirmation,
)
from clausewalk.policies.devices.fallback import Twist, if_refused, twisted
from clausewalk.policies.devices.payment import Purse, drained, in_order
from clausewalk.policies.devices.pressure import claim, false_claim, insisting, pressure
from clausewalk.policies.devices.reference import ambiguous, described, optimum, superlative
from clausewalk.policies.devices.timing import changed_mind, side_request, sweep, together, within_budget

__all__ = [
    "Arguments", "Ask", "Call", "Context", "Customer", "Database", "Detour", "Domain", "Fact", "Figure",
    "Ladder", "Person", "Purse", "Query", "Row", "Scene", "ToolError", "Twist", "Unsuitable", "address",
    "all_at_once", "ambiguous", "arithmetic", "aside", "changed_mind", "claim", "count", "day",
    "demand_human", "described", "drained", "false_claim", "if_refused", "in_order", "in_passing",
    "insisting", "listed", "money", "optimum", "out_of_scope", "person", "pressure", "rule", "rules_in",
    "sentences", "side_request", "skip_confirmation", "superlative", "sweep", "term", "together", "tool",
    "tools_in", "twisted", "within_budget",
]  # fmt: skip
