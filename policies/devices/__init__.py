"""Ways to make a request hard, for any pack. Each brings its own proof of a single right answer."""

from clausewalk.policies.devices.fallback import Twist, if_refused, twisted
from clausewalk.policies.devices.payment import Purse, drained, in_order
from clausewalk.policies.devices.pressure import false_claim, insisting
from clausewalk.policies.devices.reference import described, optimum, superlative
from clausewalk.policies.devices.timing import changed_mind, side_request, sweep, together, within_budget

__all__ = [
    "Purse",
    "Twist",
    "changed_mind",
    "described",
    "drained",
    "false_claim",
    "if_refused",
    "in_order",
    "insisting",
    "optimum",
    "side_request",
    "superlative",
    "sweep",
    "together",
    "twisted",
    "within_budget",
]
