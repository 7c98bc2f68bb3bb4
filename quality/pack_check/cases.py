"""Cases on both sides of each rule, from which examples are chosen."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from clausewalk.policies.core.climb import climb
from clausewalk.policies.core.examples import Example, Ruling
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.data.pack import DataPack
from clausewalk.policies.data.tasks.examples import examples as searched
from clausewalk.quality.finding import Finding
from clausewalk.quality.pack_check.rulings import Misfit, ruling_by, ruling_of
from clausewalk.task.record import Task

REACH = "reach"


@dataclass(frozen=True)
class Cases:
    """`findings` name the rules and actions for which no case was found."""

    examples: list[Example] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


def searched_cases(data: DataPack) -> Cases:
    found, cases = searched(data), Cases()
    sides = [(pair.clause, side) for pair in found.pairs for side in (pair.refused, pair.lawful) if side]
    for clause, case in [*sides, *((None, each) for each in found.lawful)]:
        drawn = {name: rows for name, rows in case.rows.items() if data.tables[name].rows is None}
        example = Example(
            about=clause, words=case.words, action=case.action, arguments=case.arguments, says=case.says,
            rows=drawn, ruling=Ruling(),
        )  # fmt: skip
        with suppress(Misfit):
            example.ruling = ruling_by(data.actions[case.action], case.rows, example)
            cases.examples.append(example)
    for gap in found.gaps:
        detail = f"{data.source}: {gap.key}: {gap.problem.rstrip('.')}. {gap.fix}"
        cases.findings.append(Finding(check=REACH, clause=gap.clause, detail=detail, severity=gap.severity))
    return cases


def cases_in_tasks(pack: Pack, tasks: Sequence[Task]) -> Cases:
    """For a Python pack, whose requests are the only way to its cases."""
    examples = [example for task in tasks for example in _asked_in(pack, task)]
    return Cases(examples, list(_unreached(pack, tasks)))


def _asked_in(pack: Pack, task: Task) -> Iterator[Example]:
    assert task.case
    at_stake = {(each.ladder, each.rung): each.at_stake for each in task.decisions or ()}
    for step in climb(pack, task.rows, task.case.ladders).steps:
        ladder = task.case.ladders[step.position]
        for rung, (ask, verdict) in enumerate(zip(ladder.asks, step.verdicts, strict=True)):
            if len(ask.calls) != 1 or ask.talk or verdict.result == "unreached" or (rung and ladder.each):
                continue
            said = [task.scenario.known_info, *(each.words for each in ladder.asks[: rung + 1])]
            example = Example(
                about=next(iter([*verdict.clauses, *at_stake.get((step.position, rung), ())]), None),
                words=" ".join(said), action=ask.calls[0].name, arguments=ask.calls[0].arguments,
                says=ask.claims, earlier=list(step.before.done), rows=task.rows, ruling=Ruling(),
            )  # fmt: skip
            example.ruling = ruling_of(pack, example)
            yield example


def _unreached(pack: Pack, tasks: Sequence[Task]) -> Iterator[Finding]:
    verdicts = [each for task in tasks if task.case for ladder in task.case.verdicts for each in ladder]
    for clause in pack.clauses:
        where = f'{pack.folder}/clauses.toml: "{clause.id}"'
        broken = [verdict.clauses for verdict in verdicts if clause.id in verdict.clauses]
        if not broken:
            detail = (
                f"{where} is broken by no request. Add a rule and a request for it, or remove the clause."
            )
            yield Finding(check=REACH, clause=clause.id, detail=detail)
        elif (clause.id,) not in broken:
            detail = f"{where} is broken only together with another. Add a request that breaks it alone."
            yield Finding(check=REACH, clause=clause.id, detail=detail, severity="warning")
    called = {call.name for task in tasks for call in task.actions or ()}
    for name, tool in pack.tools.items():
        if tool.writes and name not in called:
            detail = (
                f"{pack.folder}/pack.py: no request leads to a lawful call of {name}. "
                "Add one, or mend its rules."
            )
            yield Finding(check=REACH, detail=detail)
