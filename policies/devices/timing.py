"""Devices that shape how a request unfolds. Each ties its turn to an event that the customer can see."""

from collections.abc import Sequence
from dataclasses import replace

from clausewalk.policies.core.ask import Ask, Figure, Ladder, Limit
from clausewalk.policies.core.query import Query
from clausewalk.policies.core.scene import Scene
from clausewalk.policies.core.spelling import money

# Without the last words, an agent could serve the wishes as they were named, and rightly refuse one.
TOGETHER = (
    "In the same message, add this (you want it all, in any order):",
    "Raise this in that message too (you want it all, in whatever order):",
)


def within_budget(scene: Scene, ask: Ask, cost: Query, expected: float, *, affordable: bool) -> Ask:
    """Branch on a computed figure: the customer goes ahead only under a limit close to the real cost.

    `expected` only places the limit; the engine runs `cost` after the ask's calls to pick the branch.
    Follow the ask with a rung whose words start "Otherwise".
    """
    scene.devices.add("branch")
    step = 10 if expected >= 50 else 1
    gap = scene.rng.randint(1, 3) * step
    limit = int(expected // step * step) + (gap if affordable else -gap)
    words = scene.phrase(
        f"Ask for the total extra cost, and go ahead only under {money(limit)}.",
        f"Before agreeing, get the total extra cost: you accept it only below {money(limit)}.",
    )
    return replace(ask, words=f"{ask.words} {words}", limit=Limit(cost, limit))


def changed_mind(
    scene: Scene, first: Ask, second: Ask, *, what: str = "this request", why: str = ""
) -> tuple[Ask, Ask]:
    """A late change of mind. `second.words` complete "change your mind: …", and `why` "because …".

    If `first` is refused, the customer is never asked to confirm it, and so skips `second`. Where `first`
    is a fallback, name it in `what`, or "this request" could mean the ask above it.
    """
    scene.devices.add("change-of-mind")
    when = scene.phrase(
        "When first asked to confirm {}, don't; change your mind{}:",
        "When first asked to approve {}, withhold it and switch{}:",
    ).format(what, f", because {why}" if why else "")
    words = f"{when} {second.words} Skip that if {what} is refused outright."
    return replace(first, withdrawn=True), replace(second, words=words)


def sweep(scene: Scene, topic: str, words: str, query: Query, asks: Sequence[Ask]) -> Ladder:
    """One wish over several records, each judged alone. `query` must give all of them and no others."""
    scene.devices.add("sweep")
    scene.refer(scene.answer(query), words, query)
    return Ladder(
        topic, (replace(asks[0], words=words), *(replace(a, words="") for a in asks[1:])), each=True
    )


def together(scene: Scene, ladder: Ladder) -> Ladder:
    """The order trap: raised with the ladder before, so the agent must find the lawful order."""
    scene.devices.add("order-trap")
    lead = scene.phrase(*TOGETHER)
    first, *rest = ladder.asks
    return replace(ladder, asks=(replace(first, words=f"{lead} {first.words}"), *rest), together=True)


def side_request(scene: Scene, ladder: Ladder, question: str, figure: Figure, *, when: str = "") -> Ladder:
    """A question buried in another request. `question` completes "ask …", and `figure` answers it.

    `when` opens the sentence, and must name a moment that comes whatever the agent decides.
    """
    scene.devices.add("side-request")
    moment = scene.phrase("As you first raise this request", "In the message that opens this request")
    demand = scene.phrase(", and get a figure", "; you want one number")
    ladder = ladder.ending_with(f"{when or moment}, also ask {question}{demand}.")
    return replace(ladder, figures=(*ladder.figures, figure))
