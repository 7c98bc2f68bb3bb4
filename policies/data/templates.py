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
    return _SLOT.sub(lambda slot: words[slot[1]], text)


def check_templates(texts: Iterable[str | None], known: Collection[str], place: Place) -> None:
    for text in filter(None, texts):
        if re.search(r"[{}]", _SLOT.sub("", text)):
            raise place.error("braces may hold only a name. Write {name}, with no dot, index or format.")
        for name in slots(text):
            if name not in known:
                raise place.unknown("value to fill in for", name, known)
