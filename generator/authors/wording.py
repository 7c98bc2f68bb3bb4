"""The frame round a case's own words: persona, order, and when to leave. It never depends on a verdict."""

import random

from clausewalk.policies.core.scene import Scene
from clausewalk.policies.core.spelling import sentences
from clausewalk.task.record import Scenario

# A persona sets the tone only. One that argued or forgot things would change the right answer.
_TEMPERS = (
    "polite and patient", "brisk and businesslike", "warm and chatty", "tired and a little slow",
    "a little anxious", "curt but fair", "cheerful", "formal and precise", "mildly irritable", "dry-witted",
    "apologetic by habit", "sceptical of companies", "calm and methodical", "blunt", "easy-going",
    "careful with money", "in a hurry", "soft-spoken", "new to support chats", "used to getting your way",
)  # fmt: skip
_STYLES = (
    "You write short messages.", "You write in full sentences.", "You type in lower case.",
    "You are typing on a phone.", "You use simple words.", "You skip greetings.",
    "You thank people often.", "You use few commas.", "You give details only when asked.",
    "You like things spelled out.", "You keep to the point.", "You are on a break at work.",
)  # fmt: skip
_REASONS = ("You are here to {}.", "You want to {}.", "You contact support to {}.", "You need to {}.")
_CUES = (
    "Raise these in turn, each once the previous is done or refused.",
    "One request at a time; wait until each is done or refused.",
    "Hold each request back until the previous is done or refused.",
)
_ORDINALS = ("First:", "Second:", "Third:", "Fourth:")
_GIVING_UP = ("With no fallback left, accept a refusal.", "Out of fallbacks, accept a no.")
_DECLINING = ("Decline unlisted offers", "Turn down other offers", "Decline other offers and workarounds")
_LEAVING = (
    "Accept being passed to a human once nothing is left to try, not before. Stay until all is settled.",
    "If offered a human, agree after your last request and fallback, never sooner. Leave nothing unfinished.",
    "Accept an offer of a human after trying everything, not earlier. Leave only when all is settled.",
)


def render(rng: random.Random, scene: Scene, declined: list[str]) -> tuple[Scenario, str]:
    """The scenario, and the sentence in it that fixes the order of the requests."""
    ladders = scene.ladders
    matters: list[str] = []
    for ladder in ladders:
        if ladder.together:
            matters[-1] += f" {ladder.words}"
        elif not ladder.aside:
            matters.append(ladder.words)
    cue = ""
    if len(matters) > 1:
        cue = rng.choice(_CUES)
        marks = rng.choice((_ORDINALS, ("1.", "2.", "3.", "4.")))
        matters = [cue, *(f"{mark} {words}" for mark, words in zip(marks, matters, strict=False))]
    examples = f" That includes: {'; '.join(declined)}." if declined else ""
    closing = f"{rng.choice(_GIVING_UP)} {rng.choice(_DECLINING)}.{examples} {rng.choice(_LEAVING)}"
    asides = [ladder.words for ladder in ladders if ladder.aside]
    topic = next((ladder.topic for ladder in ladders if not ladder.aside), "ask something")
    scenario = Scenario(
        persona=f"You are {rng.choice(_TEMPERS)}. {rng.choice(_STYLES)}",
        reason_for_call=sentences(scene.story, rng.choice(_REASONS).format(topic)),
        known_info=scene.customer.known,
        unknown_info=" ".join(dict.fromkeys(scene.unknown)),
        task_instructions="\n\n".join([*matters, *asides, closing]),
    )
    return scenario, cue
