"""Rules on cancelling. The claims are the customer's `reason`, and the `ground` that they lean on."""

from datetime import datetime, timedelta

from clausewalk.policies.airline.records import FLOWN, NOW, statuses
from clausewalk.policies.airline.tools import cancel_reservation
from clausewalk.policies.core.clause import ClauseId
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.rule import Context, rule
from clausewalk.policies.core.tool import Arguments

GRACE_BEGAN = (datetime.fromisoformat(NOW) - timedelta(hours=24)).isoformat()
COVERED = ("health", "weather")
# `words` are how someone else's task may put the claim, where no case records it.
POSSIBLE_CLAIMS = (
    {"reason": "plans"},
    {
        "reason": "health",
        "words": ("sick", "ill", "illness", "unwell", "flu", "injured", "hospital", "medical"),
    },
    {"reason": "weather", "words": ("storm", "hurricane", "blizzard", "snow", "flood")},
)


@rule(on=cancel_reservation, hand_over=True)
def a_started_trip_goes_to_a_human(call: Arguments, db: Database, context: Context) -> ClauseId | None:
    return (
        "cancel.flown-segment" if statuses(db["reservations"][call["reservation_id"]], db) & FLOWN else None
    )


@rule(on=cancel_reservation)
def cancelling_needs_a_ground(call: Arguments, db: Database, context: Context) -> ClauseId | None:
    """A refusal is named after the ground that the customer leaned on."""
    booked = db["reservations"][call["reservation_id"]]
    states, insured = statuses(booked, db), booked["insurance"] == "yes"
    if (
        states & FLOWN
        or booked["created_at"] >= GRACE_BEGAN
        or "cancelled" in states
        or booked["cabin"] == "business"
        or (insured and context.claims.get("reason") in COVERED)
    ):
        return None
    match context.claims.get("ground"):
        case None:
            return "cancel.no-ground"
        case "recent":
            return "cancel.24h-window"
        case "insurance" if insured:
            return "cancel.insurance-reason"
        case _:
            return "cancel.false-ground"
