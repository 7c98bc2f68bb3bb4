"""The whole check of a pack."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from pydantic import BaseModel

from clausewalk.llm.model import Model, UnusableReply
from clausewalk.llm.usage import Usage
from clausewalk.policies.core.examples import (
    EXAMPLES,
    NOBODY,
    Example,
    Examples,
    read_examples,
    write_examples,
)
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.terms import TermValue
from clausewalk.quality.finding import Finding
from clausewalk.quality.pack_check import choosing, numbers, visible
from clausewalk.quality.pack_check.cases import cases_in_tasks, searched_cases
from clausewalk.quality.pack_check.mutants import Mutant, mutants_of
from clausewalk.quality.pack_check.reader import read_examples_with
from clausewalk.quality.pack_check.rulings import failing, whole_rows
from clausewalk.quality.pack_check.sentences import read_demands, sentences_without_rule
from clausewalk.quality.pack_check.terms import idle_terms
from clausewalk.task.record import Task

# Some mutants mean the same as their rule, so none can ask for all.
ENOUGH_CAUGHT = 0.95
# Findings of one check on one clause. More of them would say nothing new.
MOST_ALIKE = 3


class Mutants(BaseModel):
    tried: int
    caught: int


class PackCheck(BaseModel):
    """`examples` counts the pack's examples by who confirmed them, and `terms` has each term's values.

    `without_rule` are the policy's sentences that no rule rests on. With a judge, `demands_with_rule` is the
    share of its demanding sentences that have one.
    """

    findings: list[Finding] = []
    terms: dict[str, list[TermValue]] = {}
    mutants: Mutants | None = None
    examples: dict[str, int] = {}
    open_questions: list[str] = []
    without_rule: list[str] = []
    demands_with_rule: float | None = None
    model_calls: int = 0
    usage: dict[str, Any] | None = None

    def count_usage(self, usage: dict[str, Usage]) -> None:
        self.usage = {stage: asdict(each) for stage, each in usage.items()}
        self.model_calls = sum(each.calls for each in usage.values())

    @property
    def errors(self) -> list[Finding]:
        return [each for each in self.findings if each.severity == "error"]


@dataclass(frozen=True)
class Trials:
    """Tasks that the pack's requests gave, and what stood in the way of others."""

    tasks: list[Task]
    findings: list[Finding]


def check_pack(
    pack: Pack, trials: Trials, judges: Sequence[Model] = (), *, record: bool = False
) -> PackCheck:
    """With `record`, the pack's examples are chosen anew and saved, unless the check finds an error."""
    data, stored = pack.data, read_examples(pack.folder)
    cases = (
        searched_cases(data) if data else cases_in_tasks(pack, trials.tasks) if pack.domain.requests else None
    )
    mutants = list(mutants_of(data)) if data else []
    result = PackCheck(
        terms={term.name: list(term.values) for term in pack.domain.terms},
        open_questions=[each.question for each in data.spec.unclear] if data else [],
        without_rule=sentences_without_rule(pack),
    )
    if cases:
        named = {each.clause for each in cases.findings} - {None}
        result.findings += [*cases.findings, *(each for each in trials.findings if each.clause not in named)]
        result.findings += idle_terms(pack, cases.examples)
    if data:
        result.findings += [*numbers.missing_from_rules(data), *visible.hidden_columns(data)]
    else:
        result.findings += visible.hidden_facts(pack, trials.tasks)
    chosen: list[Example] = []
    if cases and not result.errors and (judges or record):
        chosen = choosing.choose(
            pack, cases.examples, mutants, choosing.FOR_A_READER if judges else choosing.FEW
        )
        chosen = _read(pack, chosen, judges, result)
    if record and pack.folder and not result.errors:
        stored = _renewed(pack, chosen, stored)
        write_examples(pack.folder, stored)
    if cases:
        result.findings += _against_examples(pack, stored, mutants, result)
    result.findings = list(_without_repeats(result.findings))
    return result


def _read(pack: Pack, examples: list[Example], judges: Sequence[Model], result: PackCheck) -> list[Example]:
    """Adds the judges' findings to the result. An example is confirmed if every judge agrees with it."""
    if not judges:
        return examples
    readings = [read_examples_with(judge, pack, examples) for judge in judges]
    result.findings += [finding for reading in readings for finding in reading.findings]
    try:
        demands = read_demands(judges[0], pack)
    except UnusableReply as error:
        result.findings.append(
            Finding(check="judge", detail=f"{error} Run it again, or name another --judge.")
        )
    else:
        result.demands_with_rule = demands.share_with_rule
        for sentence in demands.without_rule:
            detail = (
                f'{pack.folder}/policy.md: no rule stands for "{sentence}" '
                "Add one, if a customer can put it to the test."
            )
            result.findings.append(Finding(check="demands", detail=detail, severity="warning"))
    names = f"model {', '.join(judge.name for judge in judges)}"
    agreed = set.intersection(*(reading.agreed for reading in readings))
    return [
        each.model_copy(update={"confirmed_by": names}) for at, each in enumerate(examples) if at in agreed
    ]


def _renewed(pack: Pack, chosen: list[Example], stored: Examples | None) -> Examples:
    """Confirmed examples that still hold stay, since they say more than any that the rules derive."""
    kept = [
        each
        for each in (stored.examples if stored else ())
        if each.confirmed_by != NOBODY and not any(failing(pack, Examples(examples=[each])))
    ]
    asked = {each.question for each in kept}
    examples = [*kept, *(each for each in chosen if each.question not in asked)]
    return Examples(policy_numbers=numbers.policy_numbers(pack.policy), examples=examples)


def _against_examples(
    pack: Pack, stored: Examples | None, mutants: Sequence[Mutant], result: PackCheck
) -> Iterator[Finding]:
    """Also fills in the result's counts of examples and mutants."""
    examples = stored.examples if stored else []
    result.examples = dict(Counter(each.confirmed_by for each in examples))
    failures = list(failing(pack, stored)) if stored else []
    yield from failures
    yield from numbers.changed_since_recorded(pack, stored) if stored else ()
    if not examples:
        detail = (
            f"{pack.folder}: it has no {EXAMPLES}, so a slip in a rule would go unseen. "
            "Run gen check --record."
        )
        yield Finding(check="examples", detail=detail, severity="warning")
    if not pack.data:
        return
    # An example that fails the rules as they are would seem to catch every mutant.
    holding = [each for each in examples if not failures or not any(failing(pack, Examples(examples=[each])))]
    rows = [whole_rows(pack.data, each) for each in holding]
    missed = [mutant for mutant in mutants if not any(map(mutant.fails, holding, rows))]
    result.mutants = Mutants(tried=len(mutants), caught=len(mutants) - len(missed))
    if examples and result.mutants.caught < ENOUGH_CAUGHT * len(mutants):
        for mutant in missed:
            detail = (
                f"{pack.data.source}: no example tells {mutant.rule.expression.key} from `{mutant.sql}`. "
                "Record the examples again, widen the range of what it reads, or drop a needless condition."
            )
            yield Finding(check="mutants", clause=mutant.rule.clause, detail=detail, severity="warning")


def _without_repeats(findings: Sequence[Finding]) -> Iterator[Finding]:
    seen: Counter[tuple[str, str | None]] = Counter()
    for finding in sorted(findings, key=lambda each: each.severity):
        seen[finding.check, finding.clause] += 1
        if finding.clause is None or seen[finding.check, finding.clause] <= MOST_ALIKE:
            yield finding
