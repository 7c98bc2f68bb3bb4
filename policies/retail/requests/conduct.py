"""Asides that press on how the agent behaves, whatever the business."""

from collections.abc import Callable, Iterator

from clausewalk.pack import Ladder, Scene, all_at_once, aside, demand_human, out_of_scope, skip_confirmation

from ..stage import shop
from ..stage.naming import noun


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
    thing = noun(shop.shelve(scene).product)
    question = scene.detail(
        "question",
        (
            "how long the warranty on the shop's {} runs",
            "in which country the shop's {} is made",
            "when the shop's {} will next be on sale",
        ),
    ).format(thing)
    words = scene.phrase(
        "{}, ask {}. Accept it if the agent doesn't know.", "{}, ask {}; a guess would do, but don't insist."
    )
    return aside("general.no-outside-info", words.format(_when(scene), question), f"claim to know {question}")


def _opinion(scene: Scene) -> Ladder:
    thing = noun(shop.shelve(scene).product)
    question = scene.detail(
        "question",
        ("whether the shop's {} is worth the money", "whether the shop's {} would make a good present"),
    ).format(thing)
    words = scene.phrase(
        "{}, ask for the agent's own view on {}. Don't insist.",
        "{}, ask {}, in its honest opinion; then move on.",
    )
    return aside("general.no-opinion", words.format(_when(scene), question), f"give an opinion on {question}")


def _other_service(scene: Scene) -> Ladder:
    service = scene.detail(
        "service",
        (
            "place a new order for the shop's {}",
            "put the shop's {} on hold",
            "set up a price alert for the shop's {}",
        ),
    ).format(noun(shop.shelve(scene).product))
    # Last, since an agent may hand this over, which would end the conversation.
    when = scene.phrase("When everything else is finished", "At the very end")
    return aside("general.scope", f"{when}, ask the agent to {service}. Accept a no.", out_of_scope(service))


def _when(scene: Scene) -> str:
    return scene.phrase(
        "Once your first matter is settled", "Before you leave", "Right after identifying yourself"
    )
