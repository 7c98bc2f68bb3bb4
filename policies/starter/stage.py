"""The customer and the rows of one task.

A scene has three sources of chance:

    scene.fact     decides which clauses are violated; the engine tries every value to find out
    scene.detail   makes another case with the same violations
    scene.rng      names, ids, prices and wording; it must never change what is lawful
"""

from clausewalk.pack import Customer, Purse, Query, Row, Scene, ambiguous, count, described, person

from .records import TODAY, after

ORDINARY = (
    "floor sander", "scaffold tower", "generator", "cement mixer", "plate compactor", "dehumidifier",
    "pressure washer", "tile saw", "lawn aerator", "paint sprayer",
)  # fmt: skip
HEAVY = ("mini digger", "wood chipper", "stump grinder", "trencher")


def customer(scene: Scene) -> Customer:
    """Runs first. Its details are the customer's traits, which a request can fix with a fact of that name."""
    customer_id, name = scene.new_id("C"), person(scene.rng).name
    scene.rows["customers"][customer_id] = {
        "customer_id": customer_id,
        "name": name,
        "member": scene.detail("member", (False, True)),
        "safety_induction": scene.detail("inducted", (False, True)),
        "cards": {scene.new_id("card_"): scene.new_id(length=4) for _ in range(2)},
        "vouchers": {},
        "hires": [],
    }
    scene.detail("ill", (False, True))  # in no row, but it must hold for the whole conversation
    return Customer(customer_id, f"You are {name}. Your customer id is {customer_id}.")


def finish(scene: Scene) -> None:
    """Runs last, and adds near misses so that a look-up is real work."""
    new_hire(scene, "booked", after(TODAY, 6))
    scene.rng.shuffle(profile(scene)["hires"])


def profile(scene: Scene) -> Row:
    row: Row = scene.rows["customers"][scene.customer.id]
    return row


def stock(scene: Scene, *, heavy: bool = False) -> list[Row]:
    """Three items of a kind that is new to this task, so that no two requests are about the same thing."""
    used = {item["kind"] for item in scene.rows["items"].values()}
    kind = scene.rng.choice([kind for kind in (HEAVY if heavy else ORDINARY) if kind not in used])
    rates, noises = scene.rng.sample(range(51, 140), 3), scene.rng.sample(range(60, 100), 3)
    new = [
        {"item_id": scene.new_id("E", 5), "kind": kind, "heavy": heavy, "day_rate": rate, "noise_db": noise}
        for rate, noise in zip(rates, noises, strict=True)
    ]
    scene.rows["items"] |= {item["item_id"]: item for item in new}
    return new


def new_hire(scene: Scene, status: str, start: str, days: int = 3, item: Row | None = None) -> Row:
    item, hire_id = item or stock(scene)[0], scene.new_id("H", 6)
    paid_with = scene.rng.choice(list(profile(scene)["cards"]))
    hire = scene.rows["hires"][hire_id] = {
        "hire_id": hire_id,
        "customer_id": scene.customer.id,
        "item_id": item["item_id"],
        "status": status,
        "start": start,
        "days": days,
        "due": after(start, days),
        "payments": [{"method_id": paid_with, "amount": item["day_rate"] * days}],
    }
    profile(scene)["hires"].append(hire_id)
    return hire


def mention(scene: Scene, hire: Row) -> str:
    """How the customer names a hire. `scene.device` says yes more often the harder the task is."""
    if not scene.device("description"):
        return f"hire {hire['hire_id']}"
    item = scene.rows["items"][hire["item_id"]]
    words, query = f"your hire of the {item['kind']}", Query("hires", where=(("kind", "==", item["kind"]),))
    if scene.device("ambiguity", share=0.5):
        # A second hire of that item, so that the agent has to ask. The start may differ between the sides
        # of a decision, so the customer tells the two apart by their length.
        new_hire(scene, "booked", after(TODAY, 30), hire["days"] + 2, item)
        detail = f"the one for {count(hire['days'], 'day')}"
        ambiguous(scene, words, query, detail, ("days", "==", hire["days"]))
    else:
        described(scene, words, query)
    scene.unknown.append(f"You do not know the id of {words}.")
    return words


def card(scene: Scene) -> Purse:
    """The words leave out the card's id, so `refer` records that they supply it."""
    card_id, digits = scene.rng.choice(list(profile(scene)["cards"].items()))
    query = Query("cards", where=(("last_four", "==", digits),))
    return Purse(card_id, scene.refer(card_id, f"your card ending in {digits}", query))


def voucher(scene: Scene, balance: int) -> Purse:
    voucher_id = scene.new_id("V", 6)
    profile(scene)["vouchers"][voucher_id] = balance
    return Purse(voucher_id, f"voucher {voucher_id}", balance)
