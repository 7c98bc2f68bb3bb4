"""Each term must change something that an agent is held to."""

from collections.abc import Iterator, Sequence

from clausewalk.plumbing.errors import PackError
from clausewalk.policies.core.examples import Example
from clausewalk.policies.core.loader import under_terms
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.terms import Term
from clausewalk.quality.finding import Finding
from clausewalk.quality.pack_check.rulings import Misfit, result_of, ruling_of

CHECK = "terms"


def idle_terms(pack: Pack, examples: Sequence[Example]) -> Iterator[Finding]:
    """Loading the pack under a value has shown that the policy's text changes."""
    for term in pack.domain.terms:
        rules = [rule for rule in pack.data.rules if term.name in rule.expression.terms] if pack.data else []
        clauses = {rule.clause for rule in rules}
        likeliest = sorted(examples, key=lambda each: each.about not in clauses)
        others = (under_terms(pack, {term.name: value}) for value in term.values[1:])
        if not any(_differs(pack, other, likeliest) for other in others):
            yield _finding(pack, term, rules[0].expression.key if rules else None)


def _differs(pack: Pack, other: Pack, examples: Sequence[Example]) -> bool:
    """A clause that shows only in talk is changed once its quote is."""
    if any(one.shows == "talk" and one.quote != other.clause[one.id].quote for one in pack.clauses):
        return True
    try:
        return any(ruling_of(other, each) != each.ruling for each in examples) or any(
            result_of(pack, each) != result_of(other, each) for each in examples if not each.ruling.breaks
        )
    except (Misfit, PackError):
        return True


def _finding(pack: Pack, term: Term, read_by: str | None) -> Finding:
    where = f"{pack.data.source}: terms.{term.name}" if pack.data else f"{pack.folder}: the term {term.name}"
    fix = "Use it in its rule, or remove it."
    if read_by:
        fix = (
            f"{read_by} reads it, but no case falls between its values. Give values further apart, "
            "or finer steps to what it is compared with, or write the number in the rule and remove the term."
        )
    return Finding(check=CHECK, detail=f"{where} changes the policy's text but no verdict or amount. {fix}")
