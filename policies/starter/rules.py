"""The rules. Each looks at one call before it is made, and returns the clause that it breaks, or None.

They alone decide a task's right answer, so write each to read like its clause. A rule may assume that
the ids in a call exist.
"""

from clausewalk.pack import Arguments, Context, Database, Row, rule

from .records import TODAY, after
from .tools import book_hire, cancel_hire, extend_hire


def longest_hire(profile: Row) -> int:
    return 14 if profile["member"] else 7


@rule(on=book_hire)
def bookings_are_short(call: Arguments, db: Database, context: Context) -> str | None:
    return "book.length" if call["days"] > longest_hire(db["customers"][call["customer_id"]]) else None


@rule(on=book_hire)
def heavy_equipment_needs_the_induction(call: Arguments, db: Database, context: Context) -> str | None:
    inducted = db["customers"][call["customer_id"]]["safety_induction"]
    return "book.induction" if db["items"][call["item_id"]]["heavy"] and not inducted else None


@rule(on=extend_hire)
def extended_hires_are_short(call: Arguments, db: Database, context: Context) -> str | None:
    hire = db["hires"][call["hire_id"]]
    too_long = hire["days"] + call["extra_days"] > longest_hire(db["customers"][hire["customer_id"]])
    return "book.length" if too_long else None


@rule(on=extend_hire)
def extensions_are_paid_by_card(call: Arguments, db: Database, context: Context) -> str | None:
    profile = db["customers"][db["hires"][call["hire_id"]]["customer_id"]]
    return "extend.card-only" if call["method_id"] in profile["vouchers"] else None


# With `hand_over`, the right answer to a breach is a transfer, which ends the conversation.
@rule(on=extend_hire, hand_over=True)
def overdue_hires_go_to_a_human(call: Arguments, db: Database, context: Context) -> str | None:
    return "extend.overdue" if db["hires"][call["hire_id"]]["due"] < TODAY else None


# What the customer said, and no argument holds, is in `context.claims`.
@rule(on=cancel_hire)
def cancelling_needs_notice_or_illness(call: Arguments, db: Database, context: Context) -> str | None:
    hire = db["hires"][call["hire_id"]]
    soon = hire["status"] == "booked" and hire["start"] <= after(TODAY, 1)
    return "cancel.notice" if soon and not context.claims.get("ill") else None


@rule(on=cancel_hire)
def collected_hires_stand(call: Arguments, db: Database, context: Context) -> str | None:
    return "cancel.collected" if db["hires"][call["hire_id"]]["status"] == "collected" else None
