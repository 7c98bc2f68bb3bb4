"""A run's cases again, with other names and numbers."""

from pathlib import Path

from clausewalk.api.run import Run, publish
from clausewalk.generator.loop import Progress
from clausewalk.generator.manifest import Goal, Settings
from clausewalk.generator.run_pack import recorded_pack
from clausewalk.generator.store import REJECTED, TASKS, Store, holds_run, locked
from clausewalk.generator.vary import Source, other_run, vary_run
from clausewalk.plumbing.errors import InputError, notices
from clausewalk.plumbing.paths import PathLike
from clausewalk.policies.core.pack import Pack

# The others are in the run's log of rejections.
MAX_NAMED = 20


def vary(
    run: PathLike,
    *,
    seed: int,
    out: PathLike,
    domain: PathLike | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Run:
    """Write a new run with the same cases, violations and tools, and other names, ids, dates and amounts.

    Each task's `varied_from` is the id of its source. The result's `shortfall` names the cases that could
    not be varied. The same call on the same folder resumes.
    """
    origin, path = Store(Path(run)), Path(out)
    made = origin.manifest.settings
    if holds_run(path) and path.samefile(origin.path):
        raise InputError(f"--out {path} is the run to vary. Give a new folder.")
    if seed == made.seed:
        raise InputError(f"{origin.path} was made with seed {seed}. Give another --seed.")
    source = Source.read(origin)
    if not source.cases:
        raise InputError(f"{origin.path} has no proved task to vary. Generate from a pack with requests.")
    pack = recorded_pack(origin, domain)
    if pack.clauses != origin.clauses or pack.policy != origin.policy:
        raise InputError(f"{origin.path}: the pack's policy or clauses have changed. Generate a new run.")
    settings = Settings(domain=made.domain, seed=seed, k=origin.manifest.k, difficulty=made.difficulty)
    with locked(path):
        store = _open_or_create(path, source, pack, settings, overwrite)
        outcome = vary_run(source, store, pack, progress)
        summary = publish(store)
    if outcome.fixed:
        notices.warning(
            "The pack fixes %s of the ids, such as %s, so both runs have them.",
            len(outcome.fixed),
            min(outcome.fixed),
        )
    return Run(store, summary, _shortfall(outcome.unvaried, source.tasks, path))


def cases_in(run: PathLike) -> int:
    """About how many tasks a variation will have, for an estimate of its time. No task is parsed."""
    store = Store(Path(run))
    if not (store.path / TASKS).exists():
        return 0
    with (store.path / TASKS).open("rb") as log:
        return sum(1 for _ in log) - len(store.withdrawn())


def _open_or_create(path: Path, source: Source, pack: Pack, settings: Settings, overwrite: bool) -> Store:
    store = Store(path) if holds_run(path) and not overwrite else Store.create(path, pack, settings)
    manifest, goal = store.manifest, Goal(kind="vary", n=source.tasks, k=settings.k)
    manifest.steps = manifest.steps or [goal]
    if (manifest.settings, manifest.pack.digest, manifest.steps[0]) != (settings, pack.digest, goal):
        raise other_run(source, store)
    if not store.has_sources:
        store.save_sources(pack, source.store.graph)
    return store


def _shortfall(unvaried: list[str], total: int, path: Path) -> str | None:
    if not unvaried:
        return None
    lines = [f"{len(unvaried)} of {total} cases could not be varied:", *unvaried[:MAX_NAMED]]
    if len(unvaried) > MAX_NAMED:
        lines.append(f"{path / REJECTED} names the others.")
    return "\n  ".join(lines)
