"""The checks on each task of a set. One task that the pack's code cannot bear never stops the rest."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial

from clausewalk.formats.task_files import TaskEntry
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.loader import under_policy
from clausewalk.policies.core.pack import Domain, Pack
from clausewalk.policies.core.replay import perform
from clausewalk.policies.core.tool import ToolError
from clausewalk.quality import gate
from clausewalk.quality.audit.imported import IMPORTED_CHECKS, ImportedSubject
from clausewalk.quality.checks.duplicate import Seen
from clausewalk.quality.checks.subject import Subject
from clausewalk.quality.finding import Finding
from clausewalk.quality.gate import Check, Inspection, guarded, run_checks
from clausewalk.quality.judges.alignment import Failure
from clausewalk.quality.judges.rewording import changed_facts
from clausewalk.task.record import Task
from clausewalk.task.reward import Reward

# Comparing every text with every other would take hours on 100,000 tasks. Near copies tend to be neighbours.
NEAR_COPY_WINDOW = 300
# Each set of terms takes a copy of the pack's code.
OPEN_PACKS = 64


@dataclass(slots=True)
class Audited:
    """A task with only the rows in play, and what was found. `counted` says that its violations are known.

    `replayed` says that its gold was run with the pack's tools, whatever came of it.
    """

    task: Task
    findings: list[Finding] = field(default_factory=list)
    counted: bool = False
    replayed: bool = False
    failure: Failure | None = None


def check_all(pack: Pack, entries: Iterable[TaskEntry]) -> Iterator[Audited]:
    seen = Seen(NEAR_COPY_WINDOW)
    ids: set[str] = set()
    # Exports that were joined into one file may each have other terms.
    pack_under = lru_cache(OPEN_PACKS)(partial(under_policy, pack))
    for entry in entries:
        audited = check_one(pack_under(entry.policy), entry)
        task = audited.task
        if task.id in ids:
            detail = "An earlier task has the same id, so their results would be mixed. Rename one."
            audited.findings.append(Finding(check="duplicate", detail=detail))
        elif repeat := seen.admit(task, "" if task.case else entry.situation):
            audited.findings.append(repeat.model_copy(update={"severity": "warning"}))
        else:
            task.passed.append("duplicate")
        ids.add(task.id)
        yield audited


def check_one(pack: Pack, entry: TaskEntry) -> Audited:
    task = entry.task
    opening = guarded(pack, lambda: _opening_rows(pack, entry))
    if isinstance(opening, Inspection):
        inspection, replayed = opening, False
    elif isinstance(opening, Finding):
        inspection, replayed = _inspect(replace(pack, domain=Domain()), task, entry.reward), False
        inspection.findings.append(opening)
    else:
        inspection = _inspect(pack, task.model_copy(update={"rows": opening}), entry.reward)
        ran = {*inspection.passed, *(each.check for each in inspection.findings)}
        replayed = "replay" in ran and not inspection.error
    if inspection.error:
        inspection.findings[:0] = _bad_rows(pack, task)
    # Several calls of one tool often share a fault, and its sentence.
    findings = list({(each.detail, each.clause): each for each in inspection.findings}.values())
    # The first τ-bench joins the parts of a description, so its paragraphs cannot be paired.
    if task.original and not (entry.reward and entry.reward.first_generation):
        findings += [Finding(check="rewording", detail=each) for each in changed_facts(task, task.original)]
    violations = inspection.violations
    if violations is not None and set(violations) != set(task.violations):
        detail = f"It is labelled with {task.violations}, but the rules find {violations}. Relabel it."
        findings.append(Finding(check="coverage", detail=detail, severity="warning"))
    # A model-written task keeps the violations that its judge confirmed when it was made.
    counted = violations is not None or task.assurance in ("judged", "replayed")
    if violations is None:
        violations = task.violations if counted else []
    update = {"rows": inspection.rows, "passed": inspection.passed, "violations": violations}
    return Audited(task.model_copy(update=update), findings, counted, replayed)


def _checks_for(pack: Pack, task: Task, reward: Reward | None) -> tuple[Subject, Mapping[str, Check]]:
    if task.assurance is None and task.case is None:
        return ImportedSubject(pack, task, reward), IMPORTED_CHECKS
    return Subject(pack, task, reward), gate.CHECKS


def _bad_rows(pack: Pack, task: Task) -> list[Finding]:
    """The usual reason why a pack's code fails on a task."""
    subject, checks = _checks_for(pack, task.model_copy(update={"actions": None}), None)
    found = guarded(pack, lambda: list(checks["rows"](subject) or ()))
    return [] if isinstance(found, Inspection) else found


def _inspect(pack: Pack, task: Task, reward: Reward | None) -> Inspection:
    return guarded(pack, lambda: run_checks(*_checks_for(pack, task, reward)))


def _opening_rows(pack: Pack, entry: TaskEntry) -> Database | Finding:
    """The rows after the calls that set the task up, or why they are not known."""
    db = entry.task.rows
    for call in entry.setup if pack.tools else ():
        try:
            db = perform(pack, call, db)
        except ToolError as error:
            detail = f"Its gold was not replayed, since the opening call {call.name} fails: {error}"
            return Finding(check="replay", detail=detail, severity="warning")
    return db
