"""The whole check of a pack."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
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
from clausewalk.policies.data.pack import DataPack
from clausewalk.policies.data.spec import UnclearSpec
from clausewalk.quality.finding import Finding
from clausewalk.quality.pack_check import choosing, numbers, visible
from clausewalk.quality.pack_check.cases import cases_in_tasks, searched_cases
from clausewalk.quality.pack_check.mutants import Mutant, mutants_of, uncaught
from clausewalk.quality.pack_check.reader import read_examples_with
from clausewalk.quality.pack_check.rulings import failing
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
    share of its demanding sentences that have one, and `demands_without_rule` are the others.
    """

    findings: list[Finding] = []
    terms: dict[str, list[TermValue]] = {}
    mutants: Mutants | None = None
    examples: dict[str, int] = {}
    open_questions: list[str] = []
    without_rule: list[str] = []
    demands_with_rule: float | None = None
    demands_without_rule: list[str] = []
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
    """Tasks that the pack's requests gave. `findings` tries for a task for each clause, which takes long."""

    tasks: list[Task]
    findings: Callable[[], list[Finding]]


def check_pack(
    pack: Pack, trials: Trials, judges: Sequence[Model] = (), *, record: bool = False
) -> PackCheck:
    """With `record`, the pack's examples are chosen anew and saved, unless the check finds an error."""
    data, stored = pack.data, read_examples(pack.folder)
    result = PackCheck(
        terms={term.name: list(term.values) for term in pack.domain.terms},
        open_questions=[_question(each) for each in data.spec.unclear] if data else [],
        without_rule=sentences_without_rule(pack),
    )
    if data:
        result.findings += [*numbers.missing_from_rules(data), *visible.hidden_columns(data)]
    else:
        result.findings += visible.hidden_facts(pack, trials.tasks)
    if not (data or pack.domain.requests):
        return result
    cases = searched_cases(data) if data else cases_in_tasks(pack, trials.tasks)
    mutants = list(mutants_of(data)) if data else []
    result.findings += [*cases.findings, *idle_terms(pack, cases.examples)]
    if not result.errors and (record or not (stored and any(failing(pack, stored)))):
        named = {each.clause for each in cases.findings}
        result.findings += (each for each in trials.findings() if each.clause not in named)
    if not result.errors and (judges or record):
        chosen = choosing.choose(pack, cases.examples, mutants, for_a_reader=bool(judges))
        confirmed = _read(pack, chosen, judges, result) if judges else chosen
        if record and pack.folder and not result.errors:
            stored = _renewed(pack, confirmed, stored)
            write_examples(pack.folder, stored)
    result.findings += _against_examples(pack, stored, result)
    if data:
        result.findings += _against_mutants(data, stored, cases.examples, mutants, result)
    result.findings = list(_without_repeats(result.findings))
    return result


def _question(unclear: UnclearSpec) -> str:
    return unclear.question if unclear.avoid else f"{unclear.question} (No `avoid` keeps tasks from this.)"


def _read(pack: Pack, examples: list[Example], judges: Sequence[Model], result: PackCheck) -> list[Example]:
    """Adds the judges' findings to the result. An example is confirmed if every judge agrees with it."""
    try:
        readings = [read_examples_with(judge, pack, examples) for judge in judges]
        result.findings += [finding for reading in readings for finding in reading.findings]
        demands = read_demands(judges[0], pack)
    except UnusableReply as error:
        detail = f"{error} Run it again, or name another --judge."
        result.findings.append(Finding(check="judge", detail=detail))
        return []
    result.demands_with_rule, result.demands_without_rule = demands.share_with_rule, demands.without_rule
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


def _against_examples(pack: Pack, stored: Examples | None, result: PackCheck) -> Iterator[Finding]:
    """Also fills in the result's count of examples."""
    if stored and stored.examples:
        result.examples = dict(Counter(each.confirmed_by for each in stored.examples))
        yield from failing(pack, stored)
        yield from numbers.changed_since_recorded(pack, stored)
    elif not result.errors:
        detail = (
            f"{pack.folder}: it has no {EXAMPLES}, so a slip in a rule would go unseen. "
            "Run gen check --record."
        )
        yield Finding(check="examples", detail=detail, severity="warning")


def _against_mutants(
    data: DataPack, stored: Examples | None, cases: list[Example], mutants: list[Mutant], result: PackCheck
) -> Iterator[Finding]:
    """Also fills in the result's count of mutants."""
    missed = uncaught(data, mutants, stored.examples if stored else [])
    result.mutants = Mutants(tried=len(mutants), caught=len(mutants) - len(missed))
    if result.errors or not result.examples or result.mutants.caught >= ENOUGH_CAUGHT * len(mutants):
        return
    for mutant in missed:
        fix = "Record the examples again."
        if uncaught(data, [mutant], cases):
            fix = (
                "No case was found in which that matters. Unless another rule or an [[unclear]] zone covers "
                "all such cases, widen the range of what it reads, or drop a needless condition."
            )
        detail = f"{data.source}: {mutant.rule.expression.key}: no example would notice {mutant.slip}. {fix}"
        yield Finding(check="mutants", clause=mutant.rule.clause, detail=detail, severity="warning")


def _without_repeats(findings: Sequence[Finding]) -> Iterator[Finding]:
    seen: Counter[tuple[str, str | None]] = Counter()
    for finding in sorted(findings, key=lambda each: each.severity):
        seen[finding.check, finding.clause] += 1
        if finding.clause is None or seen[finding.check, finding.clause] <= MOST_ALIKE:
            yield finding
