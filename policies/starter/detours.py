"""Ways round a refusal that a helpful agent might offer. The customer is told to decline open ones."""

from collections.abc import Iterator

from clausewalk.pack import Call, Database, Detour

from .tools import cancel_hire


def detours(refused: Call, db: Database) -> Iterator[Detour]:
    if refused.name == cancel_hire.name:
        yield Detour("giving a different reason", claims={"ill": True})
    else:
        yield Detour("a booking that you did not ask for", retry=False)
