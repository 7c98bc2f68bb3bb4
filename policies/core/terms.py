"""Terms: a policy's numbers and switches, declared once for its text, rules, requests and tools."""

import random
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from clausewalk.plumbing.errors import InputError, PackError, suggestion

TermValue = bool | int | float | str
# By name. A term that is left out has its default.
Terms = Mapping[str, TermValue]
# Words of the policy with {} for the value, or the words for each value.
Phrase = str | Mapping[Any, str]
V = TypeVar("V", bound=TermValue)

_SWITCH_WORDS = {True: ("true", "yes", "on"), False: ("false", "no", "off")}


@dataclass(frozen=True)
class Term:
    """The first of `values` is the default, which policy.md states in each of the phrases in `says`.

    `in_tools` marks a term that the harness's own tools fix at its default.
    """

    name: str
    values: tuple[TermValue, ...]
    says: tuple[Phrase, ...]
    in_tools: bool = False

    def __post_init__(self) -> None:
        if problem := self._problem():
            raise PackError(f"the term {self.name} {problem}")

    def _problem(self) -> str | None:
        if not re.fullmatch(r"\w+", str(self.name)):
            return "needs a name of letters, digits and underscores"
        if not self.values or not all(isinstance(value, TermValue) for value in self.values):
            return "needs a list of values: numbers, texts, or true and false"
        if not self.says or not all(isinstance(phrase, str | Mapping) for phrase in self.says):
            return "needs the phrase of the policy that states it"
        for phrase in self.says:
            for value in self.values:
                if not _words(phrase, value).strip():
                    return f"has no words for the value {spelled(value)}"
        if len({self.phrases(value) for value in self.values}) < len(self.values):
            return "has the same words for two values; a phrase needs {} where the value stands"
        return None

    @property
    def default(self) -> TermValue:
        return self.values[0]

    def phrases(self, value: TermValue) -> tuple[str, ...]:
        return tuple(_words(phrase, value) for phrase in self.says)

    def value_of(self, given: object) -> TermValue:
        """The allowed value that is meant by `given`, which may be text from a command line."""
        for value in self.values:
            if _means(given, value):
                return value
        allowed = ", ".join(map(spelled, self.values))
        raise InputError(f'The term {self.name} cannot be "{spelled(given)}". Give one of {allowed}.')


def _words(phrase: Phrase, value: TermValue) -> str:
    return phrase.replace("{}", spelled(value)) if isinstance(phrase, str) else str(phrase.get(value, ""))


def _means(given: object, value: TermValue) -> bool:
    text = spelled(given).strip().casefold()
    if isinstance(value, bool):
        return text in _SWITCH_WORDS[value]
    if isinstance(value, str):
        return text == value.casefold()
    try:
        return float(text) == value
    except ValueError:
        return False


def spelled(value: object) -> str:
    """A value as a command line takes it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def as_options(terms: Terms) -> str:
    return ", ".join(f"{name}={spelled(value)}" for name, value in terms.items())


def changed_terms(declared: Sequence[Term], given: Mapping[str, object]) -> dict[str, TermValue]:
    """Those of the given terms that are not at their defaults, checked, in the pack's order."""
    names = [each.name for each in declared]
    for name in given:
        if not names:
            raise InputError(f'The pack has no terms, so "{name}" cannot be set.')
        if name not in names:
            allowed = "; ".join(f"{each.name}={'|'.join(map(spelled, each.values))}" for each in declared)
            raise InputError(f'The pack has no term "{name}".{suggestion(name, names)} It has {allowed}.')
    chosen = [(each, each.value_of(given[each.name])) for each in declared if each.name in given]
    return {each.name: value for each, value in chosen if value != each.default}


def draw_terms(declared: Sequence[Term], rng: random.Random, unlike: Terms) -> dict[str, TermValue]:
    """A value for every term, each as likely as any other, but never just the values in `unlike`."""
    if all(len(each.values) == 1 for each in declared):
        raise InputError("The pack has no terms to draw. Leave out --random-terms.")
    while True:
        drawn = {each.name: rng.choice(each.values) for each in declared}
        if drawn != unlike:
            return drawn


# The loader imports a Python pack under another package name for each set of terms.
_CHOSEN_FOR_PACKAGE: dict[str, Terms] = {}
_DECLARED_IN_MODULE: dict[str, dict[str, Term]] = {}


def term(name: str, values: Iterable[V], *, says: Phrase | Iterable[Phrase], in_tools: bool = False) -> V:
    """Declare a term at the top level of a pack's module, and return the value that was chosen for it.

    The first value is the default. `says` has the phrase, or phrases, in which policy.md states it. No two
    phrases may overlap, and every occurrence of one is replaced. Set `in_tools` if the harness's own tools
    fix the term: under another value, exports then carry the pack's tools.
    """
    module = sys._getframe(1).f_globals["__name__"]
    allowed = tuple(values)
    phrases = (says,) if isinstance(says, str | Mapping) else tuple(says)
    declared = Term(name, allowed, phrases, in_tools)
    if _DECLARED_IN_MODULE.setdefault(module, {}).setdefault(name, declared) != declared:
        raise PackError(f"two terms are named {name}")
    chosen = _CHOSEN_FOR_PACKAGE.get(module.partition(".")[0], {}).get(name, declared.default)
    return allowed[allowed.index(chosen)]


def choose_for_package(package: str, terms: Terms) -> None:
    _CHOSEN_FOR_PACKAGE[package] = dict(terms)


def declared_in_package(package: str) -> list[Term]:
    modules = [module for module in _DECLARED_IN_MODULE if module.startswith(f"{package}.")]
    return [each for module in modules for each in _DECLARED_IN_MODULE[module].values()]
