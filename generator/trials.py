"""Checking a pack, with the trial tasks that only the generator can make."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from clausewalk.generator.authors.rules import RulesAuthor, compose
from clausewalk.generator.authors.survey import survey
from clausewalk.generator.candidate import make_candidate
from clausewalk.generator.coordinator import Brief
from clausewalk.generator.manifest import Rejection, Settings
from clausewalk.generator.streams import stream
from clausewalk.llm.model import Model
from clausewalk.plumbing.errors import InputError, PackError
from clausewalk.plumbing.paths import PathLike
from clausewalk.policies.core.loader import POLICY, built_in_names, load_pack
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.data.place import Mistakes
from clausewalk.quality.finding import Finding
from clausewalk.quality.pack_check.check import PackCheck, Trials, check_pack
from clausewalk.quality.pack_check.sheet import record_examples_sheet
from clausewalk.task.record import Task

# Candidates aimed at a clause. Every other one is easy, so that no second request stands in its way.
TRIES = 8


def check_given(
    given: PathLike, judges: Sequence[Model] = (), *, record: bool = False, sheet: Path | None = None
) -> PackCheck:
    """A mistake that stops the pack from loading or running is a finding like any other."""
    try:
        pack = load_pack(given)
        if (record or sheet) and pack.reference in built_in_names():
            raise InputError(
                f"{given} is built in. Copy it with gen init DIR --from {given}, and check the copy."
            )
        if sheet:
            record_examples_sheet(pack, sheet)
        return check_pack(pack, _try_requests(pack), judges, record=record)
    except PackError as error:
        if not Path(given, POLICY).is_file():
            raise
        details = error.each if isinstance(error, Mistakes) else [str(error)]
        return PackCheck(findings=[Finding(check="load", detail=detail) for detail in details])


def _try_requests(pack: Pack) -> Trials:
    if not pack.domain.requests:
        return Trials([], list)
    return Trials([] if pack.data else _single_requests(pack), partial(_clauses_without_a_task, pack))


def _single_requests(pack: Pack) -> list[Task]:
    """Among the draws with the same violations and writes, one for each value of each fact."""
    seen: set[object] = set()
    tasks = []
    for index, option in enumerate(survey(pack)):
        kind = option.draw.request, option.violations, option.tools
        traits = {(kind, fact) for fact in (None, *option.draw.choices.items())}
        if not traits <= seen:
            rng = stream("trial", index)
            task = compose(pack, Brief(index, f"trial-{index}", "easy", []), [option.draw], rng, rng)
            if isinstance(task, Task):
                seen |= traits
                tasks.append(task)
    return tasks


def _clauses_without_a_task(pack: Pack) -> list[Finding]:
    """A clause may be within a request's reach, and yet the gate reject every task for it."""
    author = RulesAuthor(pack, Settings(domain=pack.name))
    tested: set[str] = set()
    findings = []
    for clause in pack.clause:
        why = author.unreachable.get(clause, "tasks aimed at it do not violate it")
        for index in range(0 if clause in author.unreachable else TRIES):
            if clause in tested:
                break
            made = make_candidate(
                Brief(index, f"trial-{index}", "easy" if index % 2 else "medium", [clause]), pack, author
            )
            if isinstance(made, Rejection):
                why = f"{made.findings[0].check}: {made.findings[0].detail}"
            else:
                tested.update(made.violations)
        if clause not in tested:
            detail = (
                f'{pack.folder}: no task that passes the gate violates "{clause}" ({why.rstrip(".")}). '
                "Give it cases that leave the customer some lawful write, or make it a clause of conduct."
            )
            findings.append(Finding(check="tasks", clause=clause, detail=detail))
    return findings
