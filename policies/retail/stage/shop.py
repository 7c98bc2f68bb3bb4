"""The start and the finish of a task's rows."""

from clausewalk.pack import Customer, Scene, person

from ..records import CANCELLED, DELIVERED, PENDING, PROCESSED
from .accounts import new_address, open_account
from .catalogue import KINDS
from .motives import MOTIVES
from .notes import Notes, notes
from .orders import place

_PRODUCTS = {
    name: [kind for kind in KINDS if kind.name in motive.products.split(", ")]
    for name, motive in MOTIVES.items()
}
# The orders that nobody asks about.
_OTHER_ORDERS = 3
_NAMESAKE_RATE = 0.3


def customer(scene: Scene) -> Customer:
    who, motive = person(scene.rng), scene.motive(*MOTIVES)
    scene.story = MOTIVES[motive].story
    scene.notes["notes"] = Notes(who, MOTIVES[motive], list(_PRODUCTS[motive]))
    user = open_account(scene, who)
    notes(scene).cards = list(user["payment_methods"])
    if scene.detail("login", ("email", "zip")) == "email":
        proof = scene.phrase("Your email address is {}.", "Your account is under {}.").format(user["email"])
    else:
        proof = scene.phrase(
            "Your zip code on file is {}; you forget which email you used.",
            "You don't remember your account's email, only its zip code, {}.",
        ).format(user["address"]["zip"])
    return Customer(user["user_id"], f"{scene.phrase('You are', 'Your name is')} {who.name}. {proof}")


def finish(scene: Scene) -> None:
    """Add other orders and at times a namesake, then sort by id, so that position gives nothing away."""
    for _ in range(_OTHER_ORDERS):
        status = scene.rng.choice((PENDING, PROCESSED, DELIVERED, CANCELLED))
        place(scene, status, named=0, extras=scene.rng.randint(1, 2))
    if scene.rng.random() < _NAMESAKE_RATE:
        open_account(scene, notes(scene).person, new_address(scene, alone=True))
    for product in scene.rows["products"].values():
        product["variants"] = dict(sorted(product["variants"].items()))
    for order in scene.rows["orders"].values():
        order["items"].sort(key=lambda item: item["item_id"])
    for user in scene.rows["users"].values():
        user["orders"].sort()
        user["payment_methods"] = dict(sorted(user["payment_methods"].items()))
    for table, rows in scene.rows.items():
        scene.rows[table] = dict(sorted(rows.items()))
