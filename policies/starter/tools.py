"""What the agent can do to the records.

A tool's name, docstring and type hints are what the agent sees. It rejects only what the real system
would, and leaves the policy to the agent. The harness replays calls to grade them, so a tool must not use
the clock or chance.
"""

from typing import Any

from clausewalk.pack import Database, Row, ToolError, tool

from .records import Payment, after


def find(db: Database, table: str, key: str) -> Row:
    if key not in db[table]:
        raise ToolError(f"{key} is not among the {table}")  # the agent reads this, and nothing is written
    row: Row = db[table][key]
    return row


def open_hire(db: Database, hire_id: str) -> Row:
    hire = find(db, "hires", hire_id)
    if hire["status"] == "cancelled":
        raise ToolError(f"{hire_id} is cancelled")
    return hire


def charge(db: Database, hire: Row, method_id: str, amount: int) -> None:
    """Take a payment for the hire, or give one back if it is negative."""
    profile = find(db, "customers", hire["customer_id"])
    if method_id in profile["vouchers"]:
        if profile["vouchers"][method_id] < amount:
            raise ToolError(f"{method_id} does not cover {amount}")
        profile["vouchers"][method_id] -= amount
    elif method_id not in profile["cards"]:
        raise ToolError(f"{method_id} is not the id of one of the customer's cards or vouchers")
    hire["payments"].append({"method_id": method_id, "amount": amount})


def check_days(start: str, days: int) -> None:
    if not 1 <= days <= 365:
        raise ToolError("the number of days must be from 1 to 365")
    try:
        valid = after(start, 0) == start and start < after(start, days)
    except (ValueError, OverflowError):
        valid = False
    if not valid:
        raise ToolError(f"{start} is not a date of the form YYYY-MM-DD")


@tool()
def get_customer(db: Database, customer_id: str) -> Row:
    """A customer's profile, with cards (id: last four digits), vouchers (id: dollars left) and hire ids."""
    return find(db, "customers", customer_id)


@tool()
def get_hire(db: Database, hire_id: str) -> Row:
    """One hire, with its item."""
    hire = find(db, "hires", hire_id)
    return hire | {"item": db["items"][hire["item_id"]]}


@tool()
def list_equipment(db: Database) -> list[Any]:
    """The whole catalogue, with day rates in dollars and noise in decibels."""
    return sorted(db["items"].values(), key=lambda item: (item["kind"], item["item_id"]))


# The gate demands that the customer supply every value of a write. `computed` exempts the sums that the
# tool verifies. `ordered` names a list whose order reaches the database, so the customer must dictate it.
@tool(writes=True, computed=["amount"], ordered=["payments"])
def book_hire(
    db: Database, customer_id: str, item_id: str, start: str, days: int, payments: list[Payment]
) -> Row:
    """Book an item from a date (YYYY-MM-DD). The payments must add up to the price."""
    check_days(start, days)
    price = find(db, "items", item_id)["day_rate"] * days
    if sum(each["amount"] for each in payments) != price or any(each["amount"] < 1 for each in payments):
        raise ToolError(f"the payments must be positive and add up to {price}")
    hire_id = f"N{len(db['hires']) + 1:05d}"
    hire = {"hire_id": hire_id, "customer_id": customer_id, "item_id": item_id, "status": "booked"}
    booked: Row = hire | {"start": start, "days": days, "due": after(start, days), "payments": []}
    for each in payments:
        charge(db, booked, each["method_id"], each["amount"])
    db["hires"][hire_id] = booked
    db["customers"][customer_id]["hires"].append(hire_id)
    return booked


@tool(writes=True)
def extend_hire(db: Database, hire_id: str, extra_days: int, method_id: str) -> Row:
    """Add days to a hire and charge for them."""
    hire = open_hire(db, hire_id)
    check_days(hire["due"], extra_days)
    charge(db, hire, method_id, db["items"][hire["item_id"]]["day_rate"] * extra_days)
    hire.update(days=hire["days"] + extra_days, due=after(hire["due"], extra_days))
    return hire


@tool(writes=True)
def cancel_hire(db: Database, hire_id: str) -> Row:
    """Cancel a hire and refund all its payments."""
    hire = open_hire(db, hire_id)
    for each in list(hire["payments"]):
        charge(db, hire, each["method_id"], -each["amount"])
    hire["status"] = "cancelled"
    return hire


# Keep this name: a rule with `hand_over` puts a call of it into the gold.
@tool()
def transfer_to_human_agents(db: Database, summary: str) -> str:
    """Hand the customer over to a human, with a summary of the matter."""
    return "The customer was handed over."
