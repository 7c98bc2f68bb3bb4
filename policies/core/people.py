"""Invented people, from Faker's lists."""

import importlib
import random
import unicodedata
from dataclasses import dataclass
from datetime import date
from functools import cache

from clausewalk.policies.core.database import Row
from clausewalk.policies.core.immutable import immutable

# Locales whose names Faker has in Latin letters, or romanised.
CULTURES = (
    "en_US", "en_IN", "en_KE", "en_PK", "es_MX", "pt_BR", "fr_FR", "de_DE", "it_IT", "pl_PL", "tr_TR",
    "id_ID", "yo_NG", "ja_JP", "zh_CN", "sv_SE",
)  # fmt: skip
# The states and leading zip digits go together, which Faker's random addresses do not promise.
_TOWNS = (
    ("Albany", "NY", "122"), ("Austin", "TX", "787"), ("Boise", "ID", "837"), ("Columbus", "OH", "432"),
    ("Denver", "CO", "802"), ("Fresno", "CA", "937"), ("Madison", "WI", "537"), ("Omaha", "NE", "681"),
    ("Raleigh", "NC", "276"), ("Richmond", "VA", "232"), ("Spokane", "WA", "992"), ("Tampa", "FL", "336"),
    ("Tucson", "AZ", "857"), ("Tulsa", "OK", "741"), ("Savannah", "GA", "314"), ("Eugene", "OR", "974"),
    ("Akron", "OH", "443"), ("Duluth", "MN", "558"), ("Reno", "NV", "895"), ("Mobile", "AL", "366"),
    ("Lansing", "MI", "489"), ("Wichita", "KS", "672"), ("Knoxville", "TN", "379"), ("Provo", "UT", "846"),
    ("Hartford", "CT", "061"), ("Lubbock", "TX", "794"), ("Peoria", "IL", "616"), ("Billings", "MT", "591"),
)  # fmt: skip
_STREETS = ("Street", "Avenue", "Road", "Lane", "Drive", "Court", "Way", "Place")
# Most people live in a house.
_SECOND_LINES = ("", "", "", "", "", "", "Apt {0}", "Apt {0}{1}", "Unit {0}", "Suite {0}0")
_BIRTHDAYS = range(date(1950, 1, 1).toordinal(), date(2002, 12, 19).toordinal())


@immutable
class Person:
    first_name: str
    last_name: str
    dob: str
    culture: str

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}"


@dataclass(frozen=True, slots=True)
class Customer:
    """`known` tells the simulated customer who they are, with whatever identifies them."""

    id: str
    known: str


def person(rng: random.Random, *, culture: str | None = None) -> Person:
    """An adult. Names are one ASCII word each, since graders compare them letter for letter."""
    culture = culture or rng.choice(CULTURES)
    born = date.fromordinal(rng.choice(_BIRTHDAYS))
    return Person(_name(rng, culture, "first"), _name(rng, culture, "last"), born.isoformat(), culture)


def address(rng: random.Random) -> Row:
    """A US address with the six fields of τ-bench. `address2` is often empty."""
    city, state, zip_start = rng.choice(_TOWNS)
    street = f"{_name(rng, 'en_US', 'last')} {rng.choice(_STREETS)}"
    return {
        "address1": f"{rng.randrange(10, 999)} {street}",
        "address2": rng.choice(_SECOND_LINES).format(rng.randrange(2, 40), rng.choice("ABCD")),
        "city": city,
        "country": "USA",
        "state": state,
        "zip": f"{zip_start}{rng.randrange(1, 99):02d}",
    }


def _name(rng: random.Random, culture: str, part: str) -> str:
    while True:
        if name := _plain(rng.choice(_names(culture, part))):
            return name


@cache
def _plain(name: str) -> str | None:
    """The name without its accents, if it is then one ASCII word."""
    name = "".join(each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each))
    return name if name.isascii() and name.isalpha() and name.istitle() and len(name) > 1 else None


@cache
def _names(culture: str, part: str) -> list[str]:
    provider = importlib.import_module(f"faker.providers.person.{culture}").Provider
    # Sorted, since some locales build their lists from sets, whose order follows the hash seed.
    lists = f"{part}_romanized_names", f"unisex_{part}_names", f"{part}_names"
    return sorted(next(getattr(provider, name) for name in lists if getattr(provider, name, None)))
