"""Words with {name} in them. A name is looked up, and nothing else can be done with it."""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from clausewalk.policies.data.place import Place

_SLOT = re.compile(r"\{([A-Za-z][A-Za-z0-9_]*)\}")


@lru_cache(maxsize=4096)
def slots(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_SLOT.findall(text)))


def fill(text: str, words: Mapping[str, str]) -> str:
    filled, rest = _pieces(text)
    for name, after in rest:
        filled += words[name] + after
    return filled


@lru_cache(maxsize=4096)
def _pieces(text: str) -> tuple[str, tuple[tuple[str, str], ...]]:
    """What comes before the first slot, and each slot's name with what follows it."""
    first, *rest = _SLOT.split(text)
    return first, tuple(zip(rest[::2], rest[1::2], strict=True))


def check_templates(texts: Iterable[str | None], known: Collection[str], place: Place) -> None:
    for text in filter(None, texts):
        if re.search(r"[{}]", _SLOT.sub("", text)):
            raise place.error("braces may hold only a name. Write {name}, with no dot, index or format.")
        for name in slots(text):
            if name not in known:
                raise place.unknown("value to fill in for", name, known)
