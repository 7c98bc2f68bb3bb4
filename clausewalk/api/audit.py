"""The gate and the measures on any task set."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from clausewalk.generator.store import MANIFEST
from clausewalk.inputs.task_set import TaskSet, open_task_set
from clausewalk.llm.models import Models
from clausewalk.llm.options import ModelOptions
from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.files import read_json, write_json
from clausewalk.plumbing.paths import PathLike
from clausewalk.plumbing.threads import map_in_threads
from clausewalk.policies.core.clause import uncovered_text
from clausewalk.policies.core.pack import Pack
from clausewalk.quality.audit.judged import Bench
from clausewalk.quality.audit.offline import check_all
from clausewalk.quality.audit.tally import AuditSummary, Tally
from clausewalk.quality.judges import Panel
from clausewalk.report import Listing, section, write_report

FIGURES, PAGE = "report.json", "report.html"


@dataclass(frozen=True)
class Audit:
    """`path` is the folder with the reports. `shortfall` says why the audit failed, if it did."""

    summary: AuditSummary
    path: Path
    shortfall: str | None


def audit(
    tasks: PathLike,
    *,
    domain: PathLike | None = None,
    policy: PathLike | None = None,
    db: PathLike | None = None,
    judges: Sequence[str] = (),
    k: int | None = None,
    min_coverage: float | None = None,
    out: PathLike | None = None,
    api_base: str | None = None,
    max_concurrency: int = 8,
    cost_limit: float | None = None,
    cache: bool = True,
    progress: Callable[[str], None] | None = None,
) -> Audit:
    """Check a run, an export or a tasks file, and write the reports. The tasks are left as they are.

    `progress` is called with a few words on how far the work is.
    """
    if k is not None and k < 1:
        raise InputError(f"--k must be at least 1, not {k}.")
    if min_coverage is not None and not 0 <= min_coverage <= 1:
        raise InputError(f"--min-coverage is a share from 0 to 1, not {min_coverage}.")
    options = ModelOptions(
        api_base=api_base, max_concurrency=max_concurrency, cost_limit=cost_limit, cache=cache
    )
    folder = _own_folder(_default_folder(Path(tasks)) if out is None else Path(out))
    with seated(judges, options) as (models, panel):
        splitter = next(iter(panel.models.values())) if panel else None
        found = open_task_set(tasks, domain=domain, policy=policy, db=db, splitter=splitter)
        k = k or found.k
        tally, listing = Tally(found.clauses, k, judged=bool(panel)), Listing(found.clauses, k)
        audited = check_all(found.pack, found.entries())
        if panel:
            audited = map_in_threads(
                Bench(panel, found.policy, found.clauses).judge, audited, max_concurrency
            )
        for each in audited:
            tally.add(each)
            listing.add(each.task, each.findings)
            if progress:
                progress(f"{listing.total} tasks checked")
        summary = tally.summary()
    summary.methods["checks"] = _depth(found.pack)
    summary.uncovered_text = uncovered_text(found.clause_text, found.clauses)
    if models:
        summary.model_calls = models.total().calls
        summary.usage = {stage: asdict(usage) for stage, usage in models.usage().items()}
    _write_reports(folder, found, summary, listing, judges)
    return Audit(summary, folder, _shortfall(summary, min_coverage))


@contextmanager
def seated(judges: Sequence[str], options: ModelOptions) -> Iterator[tuple[Models | None, Panel | None]]:
    """The judges as a panel. Without any, no key file is read and no cache is made."""
    if not judges:
        yield None, None
        return
    with Models(options) as models:
        yield models, Panel([models.model(name) for name in judges])


def _depth(pack: Pack) -> str:
    if not pack.tools:
        return "The gold was not replayed, for want of a pack with tools."
    return f"The gold was replayed with the {pack.name} pack's tools{' and rules' * bool(pack.domain.rules)}."


def _default_folder(source: Path) -> Path:
    """Nearly every tasks file has the same name, so its folder's name goes with it."""
    whole = source.resolve()
    return Path("outputs", "audits", whole.name if whole.is_dir() else f"{whole.parent.name}-{whole.stem}")


def _own_folder(folder: Path) -> Path:
    """An audit replaces the reports of an earlier audit, and nothing else."""
    if any(each.exists() and not each.is_dir() for each in (folder, *folder.parents)):
        raise InputError(f"{folder} is a file, or lies under one. Give a folder with --out.")
    if any((folder / name).exists() for name in (FIGURES, PAGE, MANIFEST)) and not _is_audit(folder):
        raise InputError(f"{folder} holds a run, or a report that is no audit. Give another --out.")
    return folder


def _is_audit(folder: Path) -> bool:
    try:
        earlier = read_json(folder / FIGURES)
    except InputError:
        return False
    return isinstance(earlier, dict) and {"findings", "checks", "violations_per_task"} <= earlier.keys()


def _write_reports(
    folder: Path, found: TaskSet, summary: AuditSummary, listing: Listing, judges: Sequence[str]
) -> None:
    write_json(folder / FIGURES, summary.model_dump())
    failures = summary.failures
    write_report(
        folder / PAGE,
        listing,
        title=found.pack.name,
        kind="Audit",
        about=f"The tasks of {found.path.resolve().name}. {summary.methods['checks']}"
        + (f" Judged by {', '.join(judges)}." if judges else ""),
        summary=summary,
        policy=found.clause_text,
        sections=[section("failures", "Failures", "failures.html", failures=failures)] if failures else [],
    )


def _shortfall(summary: AuditSummary, min_coverage: float | None) -> str | None:
    reasons = []
    if wrong := {each.task for each in summary.findings if each.severity == "error"}:
        reasons.append(f"errors in {len(wrong)} of {summary.tasks} tasks")
    if min_coverage and summary.coverage is None:
        reasons.append("--min-coverage needs the violations, which for tasks without cases take --judge")
    elif min_coverage and summary.coverage is not None and summary.coverage < min_coverage:
        reasons.append(f"coverage is {summary.coverage:g}, below {min_coverage:g}")
    return f"The audit failed: {'; '.join(reasons)}." if reasons else None
