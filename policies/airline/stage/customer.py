"""The customer, their companions and their payment methods."""

from dataclasses import dataclass, field

from clausewalk.pack import Customer, Purse, Query, Row, Scene, address, person

from ..records import TIERS
from .routes import home_and_destinations

# Trips take three days each, so that the customer is never in two places at once. The harness's clock and
# its one-stop search keep everything inside May 2024.
_FIRST_DAYS = (17, 20, 23, 26, 29)
_PAST_DAYS = (1, 3, 5, 7, 9)
# A customer has one trip today and one cancelled flight at most, and one complaint about a past trip.
TODAYS_TRIP, CANCELLED_FLIGHT, PAST_COMPLAINT = "today's trip", "a cancelled flight", "a past complaint"
# A request that leaves a cancelled flight's compensation unasked takes these too, since asking to be
# compensated for another trip could be taken as asking for both.
OTHER_CLAIMS = TODAYS_TRIP, PAST_COMPLAINT


@dataclass(slots=True)
class Notes:
    """What the requests of one task share. The lists of days and airports hold those not yet used."""

    user: Row
    me: Row  # the customer as a passenger
    culture: str
    first_names: set[str]
    days: list[int]
    past_days: list[int]
    home: str
    airports: list[str]
    cards: list[Row] = field(default_factory=list)
    described_destination: str | None = None
    has_side_request: bool = False
    must_be_uninsured: bool = False
    # A gift card that is spent would change the sum of them all, so a task has only one of these.
    spends_gift_card: bool = False
    sums_gift_cards: bool = False


def notes(scene: Scene) -> Notes:
    shared: Notes = scene.notes["notes"]
    return shared


def customer(scene: Scene) -> Customer:
    rng = scene.rng
    me = person(rng)
    name = {"first_name": me.first_name, "last_name": me.last_name}
    user_id = scene.new_id(f"{me.first_name}_{me.last_name}_".lower(), 4)
    profile = scene.rows["users"][user_id] = {
        "user_id": user_id,
        "name": name,
        "address": address(rng),
        "email": f"{me.first_name}.{me.last_name}{rng.randrange(100, 999)}@example.com".lower(),
        "dob": me.dob,
        "payment_methods": {},
        "saved_passengers": [],
        "membership": scene.detail("membership", TIERS),
        "reservations": [],
    }
    days, past_days = rng.sample(_FIRST_DAYS, len(_FIRST_DAYS)), rng.sample(_PAST_DAYS, len(_PAST_DAYS))
    home, airports = home_and_destinations(rng)
    passenger = name | {"dob": me.dob}
    scene.notes["notes"] = Notes(
        profile, passenger, me.culture, {me.first_name}, days, past_days, home, airports
    )
    for brand in rng.sample(("visa", "mastercard"), 2):
        notes(scene).cards.append(_add(scene, "credit_card", brand=brand, last_four=scene.new_id("", 4)))
    known = scene.phrase(
        "You are {}, user id {}.", "Your name is {} and your user id is {}.", "Name: {}. User id: {}."
    )
    return Customer(user_id, known.format(me.name, user_id))


def user(scene: Scene) -> Row:
    return notes(scene).user


def companion(scene: Scene) -> Row:
    """Somebody new, whose first name nobody else in the task has."""
    while True:
        other = person(scene.rng, culture=scene.phrase(notes(scene).culture, None))
        if other.first_name not in notes(scene).first_names:
            notes(scene).first_names.add(other.first_name)
            return {"first_name": other.first_name, "last_name": other.last_name, "dob": other.dob}


def party(scene: Scene, size: int) -> list[Row]:
    """The customer, then companions saved in the profile."""
    saved = user(scene)["saved_passengers"]
    while len(saved) < size - 1:
        saved.append(companion(scene))
    return [dict(each) for each in (notes(scene).me, *saved[: size - 1])]


def full_name(passenger: Row) -> str:
    return f"{passenger['first_name']} {passenger['last_name']}"


def _add(scene: Scene, source: str, **fields: object) -> Row:
    method = {"source": source, "id": scene.new_id(f"{source}_"), **fields}
    user(scene)["payment_methods"][method["id"]] = method
    return method


def methods_where(scene: Scene, **fields: object) -> Query:
    return Query("methods", {"user_id": scene.customer.id}, tuple((k, "==", v) for k, v in fields.items()))


def card(scene: Scene, number: int | None = None) -> Purse:
    """One of the two credit cards. Card 0 paid for every existing reservation."""
    saved = notes(scene).cards[scene.rng.randrange(2) if number is None else number]
    words = f"your {saved['brand'].title()} ending {saved['last_four']}"
    query = methods_where(scene, last_four=saved["last_four"])
    return Purse(saved["id"], scene.refer(saved["id"], words, query))


def stored_value(scene: Scene, source: str, amount: int) -> str:
    """Add a gift card or certificate, and return its id. No two have the same value."""
    taken = {each.get("amount") for each in user(scene)["payment_methods"].values()}
    while amount in taken:
        amount += 5
    return str(_add(scene, source, amount=amount)["id"])


def by_value(scene: Scene, source: str, amount: int) -> Purse:
    """A new gift card or certificate, which the customer knows by its value."""
    id_ = stored_value(scene, source, amount)
    amount = user(scene)["payment_methods"][id_]["amount"]
    words = f"your ${amount} {source.replace('_', ' ')}"
    if source == "gift_card":
        notes(scene).spends_gift_card = True
    return Purse(id_, scene.refer(id_, words, methods_where(scene, source=source, amount=amount)), amount)


def payer(scene: Scene, at_most: int) -> Purse:
    """A card for a change that costs no more than `at_most`: now and then a gift card that covers it."""
    if notes(scene).sums_gift_cards or scene.detail("payer", ("card", "card", "gift card")) == "card":
        return card(scene)
    return by_value(scene, "gift_card", at_most + scene.rng.randrange(5, 60))


def unsaved_card(scene: Scene) -> Purse:
    whose = scene.phrase("a new Amex", "a friend's Discover card", "your employer's Amex")
    last_four = scene.new_id("", 4)
    return Purse(f"credit_card_{last_four}", f"{whose} ending {last_four}")
