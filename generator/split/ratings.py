"""How naturally two clauses meet in one conversation, in a model's opinion."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Literal

from pydantic import BaseModel

from clausewalk.generator.graph import Ratings
from clausewalk.llm.model import Model, UnusableReply, at_most, prompt, sections
from clausewalk.plumbing.threads import map_in_threads
from clausewalk.policies.core.clause import Clause, ClauseId

# Asking for each clause's best partners, not for every pair, keeps calls and tokens linear.
CLAUSES_A_CALL, PARTNERS = 6, 6
# Partners are sought within a part of the policy of this many clauses, which each call shows.
CLAUSES_SHOWN = 16 * CLAUSES_A_CALL
TOP_RATING = 5
# The model's own bound on concurrency still holds.
THREADS = 16


class RatedPair(BaseModel):
    clause: str = at_most(characters=120)
    other: str = at_most(characters=120)
    rating: Literal[0, 1, 2, 3, 4, 5]


class RatedPairs(BaseModel):
    pairs: list[RatedPair] = at_most(items=CLAUSES_A_CALL * PARTNERS)


def rate_pairs(clauses: Sequence[Clause], model: Model) -> Ratings:
    """Ratings from 0 to 1, under both orders of each pair, in one call for every six clauses.

    A pair is absent if the model did not name it or its reply was unusable: ratings only steer the walk.
    """
    if len(clauses) < 2:
        return {}
    ids = [clause.id for clause in clauses]

    def check(reply: RatedPairs) -> str | None:
        unknown = sorted({name for pair in reply.pairs for name in (pair.clause, pair.other)} - set(ids))
        return f"No clause has these ids: {', '.join(unknown)}." if unknown else None

    def rate(start: int) -> list[RatedPair]:
        first = start - start % CLAUSES_SHOWN
        listing = "\n".join(f"{each.id}: {each.text}" for each in clauses[first : first + CLAUSES_SHOWN])
        prefix = prompt(Path(__file__).with_name("ratings.md"), clauses=listing, partners=PARTNERS)
        body = sections(ids="\n".join(ids[start : start + CLAUSES_A_CALL]))
        try:
            return model.ask("ratings", prefix, body, RatedPairs, check=check).pairs
        except UnusableReply:
            return []

    given: dict[tuple[ClauseId, ClauseId], list[int]] = {}
    for pairs in map_in_threads(rate, range(0, len(ids), CLAUSES_A_CALL), THREADS):
        for pair in pairs:
            if pair.clause != pair.other:
                given.setdefault((pair.clause, pair.other), []).append(pair.rating)
                given.setdefault((pair.other, pair.clause), []).append(pair.rating)
    return {pair: fmean(ratings) / TOP_RATING for pair, ratings in sorted(given.items())}
