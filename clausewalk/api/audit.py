"""The gate and the measures on any task set."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from clausewalk.inputs.judges import open_judges
from clausewalk.inputs.task_set import open_task_set
from clausewalk.llm.options import ModelOptions
from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.paths import PathLike
from clausewalk.quality.audit.summary import AuditSummary, audit_tasks
from clausewalk.report import Listing
from clausewalk.report.audit_report import audit_folder, write_audit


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
    folder = audit_folder(tasks, out)
    with open_judges(judges, options) as (models, panel):
        splitter = next(iter(panel.models.values())) if panel else None
        found = open_task_set(tasks, domain=domain, policy=policy, db=db, splitter=splitter)
        found = replace(found, k=k or found.k)
        listing = Listing(found.clauses, found.k)
        summary = audit_tasks(found, panel, max_concurrency, listing.add, progress)
    if models:
        summary.count_usage({stage: asdict(usage) for stage, usage in models.usage().items()})
    write_audit(folder, found, summary, listing, judges)
    return Audit(summary, folder, summary.shortfall(min_coverage))
