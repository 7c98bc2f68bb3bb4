"""Invented text for columns and arguments that have a `like`."""

import random
import re

from clausewalk.policies.core.people import address, person

_MAIL_HOSTS = ("example.com", "example.org", "example.net")


def invent(like: str, rng: random.Random, name: str | None = None) -> str:
    """Text of that kind. An email address follows `name`, where its row has one."""
    if like == "name":
        return person(rng).name
    if like == "email":
        mailbox = (name or person(rng).name).lower().replace(" ", ".")
        return f"{mailbox}{rng.randrange(10, 100)}@{rng.choice(_MAIL_HOSTS)}"
    if like == "phone":
        return f"{rng.randrange(201, 990)}-555-01{rng.randrange(100):02}"
    if like == "address":
        place = address(rng)
        return f"{place['address1']}, {place['city']}, {place['state']} {place['zip']}"
    return re.sub("#", lambda _: str(rng.randrange(10)), like)
