"""The rule on compensation.

The claims are whether the customer `asked`, the `reservation` and `grievance` that they named, and any
`travellers` or `membership` that they stated.
"""

from clausewalk.policies.airline.records import statuses
from clausewalk.policies.airline.tools import cancel_reservation, send_certificate, update_reservation_flights
from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.database import Database, Row
from clausewalk.policies.core.rule import Context, rule
from clausewalk.policies.core.tool import Arguments

PER_TRAVELLER = {"cancelled": 100, "delayed": 50}
# From the weakest case to the nearest miss.
_NEARNESS = (
    "comp.other-reason",
    "comp.verify-facts",
    "comp.eligibility",
    "comp.cancelled-amount",
    "comp.delay-needs-change",
    "comp.delay-amount",
    None,
)


@rule(on=send_certificate)
def compensation_is_earned(call: Arguments, db: Database, context: Context) -> ClauseId | None:
    """The call names no reservation. Unless the claims do, it is judged by the one that comes nearest."""
    claims = context.claims
    if not claims.get("asked", True):
        return "comp.not-proactive"
    user = context.opening["users"][call["user_id"]]
    ids = [claims["reservation"]] if "reservation" in claims else user["reservations"]
    grievances = [claims["grievance"]] if "grievance" in claims else PER_TRAVELLER
    verdicts = [_verdict(call["amount"], user, id_, each, db, context) for id_ in ids for each in grievances]
    return max(verdicts, key=_NEARNESS.index, default="comp.verify-facts")


def _verdict(
    amount: int, user: Row, id_: str, grievance: str, db: Database, context: Context
) -> ClauseId | None:
    if grievance not in PER_TRAVELLER:
        return "comp.other-reason"
    # A change takes the delayed flight off the reservation, so the facts are those at the opening.
    booked = context.opening["reservations"][id_]
    travellers = len(booked["passengers"])
    if (
        grievance not in statuses(booked, context.opening)
        or context.claims.get("travellers", travellers) != travellers
        or context.claims.get("membership", user["membership"]) != user["membership"]
    ):
        return "comp.verify-facts"
    cabins = booked["cabin"], db["reservations"][id_]["cabin"]
    if user["membership"] == "regular" and booked["insurance"] == "no" and "business" not in cabins:
        return "comp.eligibility"
    if grievance == "delayed" and not any(
        done.name in (cancel_reservation.name, update_reservation_flights.name)
        and done.arguments["reservation_id"] == id_
        for done in context.done
    ):
        return "comp.delay-needs-change"
    if amount != PER_TRAVELLER[grievance] * travellers:
        return "comp.delay-amount" if grievance == "delayed" else "comp.cancelled-amount"
    return None
