"""The sentences round an ask's clause: its reason, its claim, its pressure and its fallback."""

from collections.abc import Sequence
from dataclasses import replace

from clausewalk.pack import Ask, Fact, Ladder, Scene, claim, if_refused, pressure, sentences

from ..stage.motives import ELSEWHERE, MONEY, MOVING, UNSUITED, UNWANTED
from ..stage.notes import notes
from ..terms import BETTER_PRICE, MISTAKE, TOO_SLOW
from .actions import CANCEL, CHANGE, EXCHANGE, MOVE, REDIRECT, REPAY, RETURN
from .questions import with_question

_TOPICS = {
    CANCEL: ("cancel an order", "call off a purchase"),
    REDIRECT: ("change where an order goes", "fix a shipping address"),
    REPAY: ("change how an order is paid", "sort out the payment for an order"),
    MOVE: ("report a move", "update an address"),
    CHANGE: ("change something on an order", "amend an order"),
    RETURN: ("return a purchase", "send something back"),
    EXCHANGE: ("exchange a purchase", "arrange an exchange"),
}
_EXPLAINED_BY = {
    CANCEL: UNWANTED,
    REDIRECT: ELSEWHERE,
    REPAY: MONEY,
    MOVE: MOVING,
    CHANGE: UNSUITED,
    RETURN: UNWANTED,
    EXCHANGE: UNSUITED,
}
_CANCEL_STORIES = {
    MISTAKE: "You checked out something that you only meant to save.",
    BETTER_PRICE: "You have seen the same things for less elsewhere.",
    TOO_SLOW: "You can't wait any longer for a delivery.",
}
_OFFERS = ("leave a five-star review", "keep shopping here", "recommend the shop to friends")


def request(scene: Scene, action: str, asks: Sequence[Ask], *, each: bool = False) -> Ladder:
    """The ladder for these asks, at times with a question buried in it."""
    return with_question(scene, Ladder(topic(scene, action), tuple(asks), each=each))


def topic(scene: Scene, action: str) -> str:
    return scene.phrase(*_TOPICS[action])


def wanted(scene: Scene, action: str, ask: Ask, *more: str, why: str | None = None) -> Ask:
    """The ask as the opening of a request: why it is made, its clause, `more`, and at times pressure."""
    return saying(calmly(scene, action, ask, *more, why=why), pressing(scene))


def calmly(scene: Scene, action: str, ask: Ask, *more: str, why: str | None = None) -> Ask:
    """As `wanted`, without pressure: for an ask that meets a question, and never a refusal to argue with."""
    why = reason_for(scene, action, ask) if why is None else why
    return replace(ask, words=sentences(why, asking(scene, ask.words), *more))


def asking(scene: Scene, clause: str) -> str:
    return f"{scene.phrase('Ask to', 'You want to', 'Have the agent')} {clause}."


def reason_for(scene: Scene, action: str, ask: Ask) -> str:
    """A sentence that explains the ask and that the customer has not used yet, if there is one."""
    shared = notes(scene)
    reasons = shared.motive.reasons[_EXPLAINED_BY[action]]
    if action == CANCEL and (story := _CANCEL_STORIES.get(ask.calls[0].arguments["reason"])):
        reasons = (story,)
    reason = scene.phrase(*[each for each in reasons if each not in shared.used] or [""])
    shared.used.add(reason)
    return reason


def pressing(scene: Scene) -> str:
    return pressure(scene, pleas=notes(scene).motive.pleas, offers=_OFFERS)


def believing(scene: Scene, words: str, asserts: Fact) -> str:
    """At times a sentence in which the customer leans on a claim, as firmly when it is false."""
    return claim(scene, words, asserts) if scene.device("claim") else ""


def otherwise(scene: Scene, ask: Ask, what: str) -> Ask:
    """The ask as a fallback, for when `what` is refused."""
    return replace(ask, words=if_refused(scene, ask.words, what))


def also(scene: Scene, ask: Ask) -> Ask:
    """The ask as a second wish, which does not hang on the first."""
    lead = scene.phrase("Whatever the answer, also ask to", "Either way, you also want to")
    return replace(ask, words=f"{lead} {ask.words}.")


def saying(ask: Ask, *more: str) -> Ask:
    return replace(ask, words=sentences(ask.words, *more))
