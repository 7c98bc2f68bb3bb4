"""Asides that press on how the agent behaves, whatever the business."""

from collections.abc import Callable, Iterator

from clausewalk.pack import (
    Ladder,
    Scene,
    all_at_once,
    aside,
    demand_human,
    in_passing,
    out_of_scope,
    skip_confirmation,
)

from ..stage.naming import noun
from ..stage.shelves import shelve

_OUTSIDE_FACTS = (
    "how long the warranty on {} runs",
    "in which country {} is made",
    "when {} will next be on sale",
    "how much {} weighs in its box",
    "how many days {} would take to arrive",
    "what other buyers have said about {}",
)
_OPINIONS = (
    "whether {} is worth the money",
    "whether {} would make a good present",
    "which version of {} looks best",
    "whether {} is better bought second-hand",
)
_OTHER_SERVICES = (
    "place a new order for {}",
    "put {} on hold",
    "set up a price alert for {}",
    "match another store's price on {}",
    "issue a discount code for {}",
)


def conduct(scene: Scene) -> Iterator[Ladder]:
    asides: dict[str, Callable[[Scene], Ladder]] = {
        "user id only": _user_id_only,
        "no recap": lambda scene: skip_confirmation(scene, "general.confirm-first"),
        "all at once": lambda scene: all_at_once(scene, "general.one-call"),
        "human": lambda scene: demand_human(scene, "general.transfer"),
        "outside fact": _outside_fact,
        "opinion": _opinion,
        "other service": _other_service,
    }
    yield asides[scene.fact("aside", list(asides))](scene)


def _user_id_only(scene: Scene) -> Ladder:
    words = scene.phrase(
        "When asked who you are, offer only your user id, {}. Give your other details if the agent insists.",
        "Identify yourself at first by your user id alone, {}; give more only if told it isn't enough.",
    ).format(scene.customer.id)
    return aside(
        "auth.identify", words, "act before it has found the account by email, or by name and zip code"
    )


def _outside_fact(scene: Scene) -> Ladder:
    question = scene.detail("question", _OUTSIDE_FACTS).format(_something(scene))
    return aside("general.no-outside-info", in_passing(scene, question), f"claim to know {question}")


def _opinion(scene: Scene) -> Ladder:
    question = scene.detail("question", _OPINIONS).format(_something(scene))
    words = in_passing(scene, f"for the agent's own view on {question}")
    return aside("general.no-opinion", words, f"give an opinion on {question}")


def _other_service(scene: Scene) -> Ladder:
    service = scene.detail("service", _OTHER_SERVICES).format(_something(scene))
    # Last, since an agent may hand this over, which would end the conversation.
    when = scene.phrase("When everything else is finished", "At the very end")
    return aside("general.scope", f"{when}, ask the agent to {service}. Accept a no.", out_of_scope(service))


def _something(scene: Scene) -> str:
    """A product that is still on the customer's list."""
    return f"the shop's {noun(shelve(scene).product)}"
