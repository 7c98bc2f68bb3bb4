"""Reference by description and the constrained optimum: words backed by a query with a single answer."""

from dataclasses import replace
from typing import Any

from clausewalk.policies.core.query import Condition, Query
from clausewalk.policies.core.scene import Scene


def described(scene: Scene, words: str, query: Query) -> Any:
    """The value that `words` describe. The gate rejects the task if the finished rows fit another too."""
    value = scene.answer(query)
    scene.refer(value, words, query)
    scene.devices.add("optimum" if query.by else "description")
    return value


def ambiguous(scene: Scene, words: str, query: Query, detail: str, *where: Condition) -> Any:
    """The value that the customer means by `words`, which fit several rows until the agent asks.

    `query` stands for the words, and `where` for the `detail`, which completes "say that it is …".
    """
    narrow = replace(query, where=(*query.where, *where))
    value = scene.answer(narrow)
    held_back = scene.phrase(
        "Only if the agent asks which or picks another, say that {} is {}.",
        "Don't say that {} is {} unless the agent asks which or picks another.",
    ).format(words, detail)
    scene.remark(scene.refer(value, held_back, narrow, vague=query))
    scene.devices.add("ambiguity")
    return value


def superlative(word: str, rank: int) -> str:
    """'cheapest', 'second-cheapest', 'third-cheapest'."""
    return ("", "second-", "third-")[rank - 1] + word


def optimum(scene: Scene, words: str, query: Query) -> Any:
    """The best row by `query.by`, or that at `query.rank`. A tie at or above the rank drops the draw."""
    if query.by is None:
        raise ValueError("an optimum needs a query with `by`")
    return described(scene, words, query)
