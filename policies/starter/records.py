"""The rows, and the facts that tools and rules share. The database is plain JSON: table → id → row."""

from datetime import date, timedelta
from typing import Literal

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

TODAY = "2024-05-15"


class Profile(TypedDict):
    customer_id: str
    name: str
    member: bool
    safety_induction: bool
    cards: dict[str, str]  # id → last four digits
    vouchers: dict[str, int]  # id → dollars left
    hires: list[str]


class Item(TypedDict):
    item_id: str
    kind: str
    heavy: bool
    day_rate: int
    noise_db: int


class Payment(TypedDict):
    method_id: str
    amount: int


class Hire(TypedDict):
    hire_id: str
    customer_id: str
    item_id: str
    status: Literal["booked", "collected", "cancelled"]
    start: str
    days: int
    due: str
    payments: list[Payment]


def after(day: str, days: int) -> str:
    return (date.fromisoformat(day) + timedelta(days)).isoformat()
