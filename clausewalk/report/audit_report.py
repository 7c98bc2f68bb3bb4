"""An audit's two reports, and the folder that they go to."""

from collections.abc import Sequence
from pathlib import Path

from clausewalk.generator.store import MANIFEST
from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.files import write_json
from clausewalk.plumbing.json_files import read_json
from clausewalk.plumbing.paths import PathLike
from clausewalk.quality.audit.summary import AuditSummary
from clausewalk.quality.task_set import TaskSet
from clausewalk.report import Listing, section, write_report

FIGURES, PAGE = "report.json", "report.html"


def write_audit(
    folder: Path, found: TaskSet, summary: AuditSummary, listing: Listing, judges: Sequence[str]
) -> None:
    write_json(folder / FIGURES, summary.model_dump())
    failures = summary.failures
    about = f"The tasks of {found.path.resolve().name}. {summary.methods['checks']}"
    if judges:
        about += f" Judged by {', '.join(judges)}."
    write_report(
        folder / PAGE,
        listing,
        title=found.pack.name,
        kind="Audit",
        about=about,
        now=found.pack.domain.now,
        summary=summary,
        policy=found.clause_text,
        pack_folder=found.pack.folder,
        sections=[section("failures", "Failures", "failures.html", failures=failures)] if failures else [],
    )


def _default_folder(source: Path) -> Path:
    """Nearly every tasks file has the same name, so its folder's name goes with it."""
    whole = source.resolve()
    return Path("outputs", "audits", whole.name if whole.is_dir() else f"{whole.parent.name}-{whole.stem}")


def audit_folder(source: PathLike, out: PathLike | None) -> Path:
    """An audit replaces the reports of an earlier audit, and nothing else."""
    folder = _default_folder(Path(source)) if out is None else Path(out)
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
