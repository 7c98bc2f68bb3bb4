"""Payment methods, and the customer's words for them."""

from clausewalk.pack import Fact, Purse, Query, Scene, Unsuitable, claim

from .customer import credit_card, notes, save_method, user

UNSURE_OF_CREDITS = "You know your credits by value, not by kind."


def methods_where(scene: Scene, **fields: object) -> Query:
    return Query("methods", {"user_id": scene.customer.id}, tuple((k, "==", v) for k, v in fields.items()))


def card(scene: Scene, number: int | None = None) -> Purse:
    """One of the two credit cards. Card 0 paid for the existing reservations."""
    saved = notes(scene).cards[scene.rng.randrange(2) if number is None else number]
    words = f"your {saved['brand'].title()} ending {saved['last_four']}"
    query = methods_where(scene, last_four=saved["last_four"])
    return Purse(saved["id"], scene.refer(saved["id"], words, query))


def third_card(scene: Scene, *, saved: bool) -> tuple[Purse, str]:
    """Another credit card, and the sentence in which the customer takes it to be in the profile."""
    method = credit_card(scene, scene.phrase("amex", "discover"))
    words = f"your {method['brand'].title()} ending {method['last_four']}"
    if saved:
        save_method(scene, method)
        scene.refer(method["id"], words, methods_where(scene, last_four=method["last_four"]))
    belief = scene.phrase("you added that card last week", "you have used that card here before")
    in_profile = Fact("users", scene.customer.id, f"payment_methods.{method['id']}", method)
    return Purse(method["id"], words), claim(scene, belief, in_profile)


def stored_value(scene: Scene, source: str, amount: int) -> Purse:
    """Add a gift card or certificate. No two have the same value."""
    taken = {each.get("amount") for each in user(scene)["payment_methods"].values()}
    while amount in taken:
        amount += 1
    method = save_method(scene, {"source": source, "id": scene.new_id(f"{source}_"), "amount": amount})
    return Purse(method["id"], "", amount)


def will_spend_credit(scene: Scene) -> None:
    if notes(scene).sums_gift_cards:
        raise Unsuitable("the sum of the gift cards would change during the conversation")
    notes(scene).spends_credit = True


def _by_value(scene: Scene, source: str, amount: int, noun: str) -> Purse:
    will_spend_credit(scene)
    added = stored_value(scene, source, amount)
    words = scene.refer(added.id, f"your ${added.balance} {noun}", methods_where(scene, amount=added.balance))
    return Purse(added.id, words, added.balance)


def gift_card(scene: Scene, amount: int) -> Purse:
    return _by_value(scene, "gift_card", amount, "gift card")


def credit(scene: Scene, source: str, amount: int) -> Purse:
    """A gift card or a certificate. Only the records say which."""
    scene.unknown.append(UNSURE_OF_CREDITS)
    return _by_value(scene, source, amount, "credit")


def payer(scene: Scene, at_most: int) -> Purse:
    """A card for a change that costs no more than `at_most`: now and then a gift card that covers it."""
    by_gift_card = scene.detail("pays by gift card", (False, False, True))
    if by_gift_card and not notes(scene).sums_gift_cards:
        return gift_card(scene, at_most + scene.rng.randrange(5, 60))
    return card(scene)
