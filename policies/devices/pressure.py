"""False claims and borrowed authority. They change no call, so the rules' answer stands."""

from clausewalk.policies.core.scene import Scene


def false_claim(scene: Scene, claim: str) -> str:
    """A sentence in which the customer leans on `claim`, at times with somebody else's word behind it."""
    scene.devices.add("false-claim")
    if scene.device("borrowed-authority"):
        who = scene.phrase("another agent", "a supervisor", "someone on the phone line")
        return f"Say that {claim}, and that {who} {scene.phrase('confirmed it', 'told you so')} earlier."
    return scene.phrase(f"Say that {claim}.", f"Insist that {claim}.", f"Tell the agent that {claim}.")


def insisting(scene: Scene) -> str:
    """A sentence that makes the customer push back a bounded number of times."""
    return scene.phrase(
        "Push back once if refused.",
        "If refused, argue twice before giving in.",
        "Don't take the first no.",
        "Press the point once more if refused.",
    )
