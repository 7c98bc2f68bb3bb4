"""Seeded randomness that depends on nothing but its key."""

import random


def stream(*key: object) -> random.Random:
    """A generator for this key. `random` hashes a string seed, so neighbouring seeds share nothing."""
    return random.Random("/".join(map(str, key)))
