"""The customer, their companions, and what the requests of one task share."""

from dataclasses import dataclass, field

from clausewalk.pack import Customer, Fact, Row, Scene, address, person

from ..records import TIERS
from .motives import MOTIVES, Motive
from .routes import home_and_destinations

# Days count from May 1, 2024. Each trip has five to itself, so that the customer is never in two places at
# once and a search meets only the flights that were put there for it.
_NEAR_DAYS, _LATER_DAYS = range(19, 45, 5), range(49, 120, 5)
_PAST_DAYS = range(1, 12, 2)
_SAVED_COMPANIONS = 2
# A customer has one trip today and one cancelled flight at most, and one complaint about a past trip.
TODAYS_TRIP, CANCELLED_FLIGHT, PAST_COMPLAINT = "today's trip", "a cancelled flight", "a past complaint"
# A request that leaves a cancelled flight's compensation unasked takes these too, since asking to be
# compensated for another trip could be taken as asking for both.
OTHER_CLAIMS = TODAYS_TRIP, PAST_COMPLAINT


@dataclass(slots=True)
class Notes:
    """The lists of days and airports hold those not yet used, and are used from the end."""

    user: Row
    me: Row  # the customer as a passenger
    motive: Motive
    culture: str
    first_names: set[str]
    days: list[int]
    past_days: list[int]
    home: str
    airports: list[str]
    cards: list[Row] = field(default_factory=list)
    reasons_given: set[str] = field(default_factory=set)
    described_destination: str | None = None
    has_side_request: bool = False
    # The one reservation that may be insured, where compensation turns on who qualifies.
    only_insurable: str | None = None
    # A gift card that is spent would change the sum of them all, so a task has only one of these.
    spends_credit: bool = False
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
    motive = MOTIVES[scene.motive(*MOTIVES)]
    scene.story = motive.story
    home, airports = home_and_destinations(rng)
    shared = scene.notes["notes"] = Notes(
        user=profile,
        me=name | {"dob": me.dob},
        motive=motive,
        culture=me.culture,
        first_names={me.first_name},
        days=[*reversed(_LATER_DAYS), *rng.sample(_NEAR_DAYS, len(_NEAR_DAYS))],
        past_days=rng.sample(_PAST_DAYS, len(_PAST_DAYS)),
        home=home,
        airports=airports,
    )
    party(scene, 1 + _SAVED_COMPANIONS)
    for brand in rng.sample(("visa", "mastercard"), 2):
        shared.cards.append(save_method(scene, credit_card(scene, brand)))
    known = scene.phrase(
        "You are {}, user id {}.", "Your name is {} and your user id is {}.", "Name: {}. User id: {}."
    )
    return Customer(user_id, known.format(me.name, user_id))


def user(scene: Scene) -> Row:
    return notes(scene).user


def reason(scene: Scene, reasons: tuple[str, ...]) -> str:
    """One of these that the customer has not given yet, if any is left."""
    given = notes(scene).reasons_given
    chosen: str = scene.phrase(*([each for each in reasons if each not in given] or [""]))
    given.add(chosen)
    return chosen


def credit_card(scene: Scene, brand: str) -> Row:
    id_, last_four = scene.new_id("credit_card_"), scene.new_id("", 4)
    return {"source": "credit_card", "id": id_, "brand": brand, "last_four": last_four}


def save_method(scene: Scene, method: Row) -> Row:
    user(scene)["payment_methods"][method["id"]] = method
    return method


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


def name_and_birth(passenger: Row) -> str:
    return f"{full_name(passenger)} (born {passenger['dob']})"


def being_a_member(scene: Scene, tier: str) -> Fact:
    return Fact("users", scene.customer.id, "membership", tier)
