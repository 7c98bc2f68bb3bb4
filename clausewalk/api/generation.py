"""Generating a run, and filling its gaps."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from clausewalk.api.run import PathLike, Run, notices, pack_reference, publish, recorded_pack
from generator.authors.rules import RulesAuthor
from generator.candidate import make_candidate
from generator.graph import build_graph, to_json
from generator.loop import Progress, Workshop, pursue
from generator.manifest import Goal, Mix, Settings
from generator.steps import begin_fill, begin_generate
from generator.store import Store, holds_run, locked
from policies.core.errors import InputError, suggestion
from policies.core.loader import load_pack
from policies.core.pack import Pack


def generate(
    domain: PathLike,
    *,
    n: int | None = None,
    seed: int = 0,
    k: int = 3,
    coverage: float = 1.0,
    difficulty: Mix = "mixed",
    out: PathLike | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Run:
    """Write exactly `n` tasks or, without `n`, as many as the coverage target takes.

    The same call on the same folder resumes, and a larger `n` extends. `progress` is called with the
    number of tasks and the coverage after each candidate.
    """
    _check_numbers(n=n, k=k)
    if not 0 < coverage <= 1:
        raise InputError(f"--coverage is a share above 0 and at most 1, not {coverage}.")
    if difficulty not in ("easy", "mixed", "hard"):
        raise InputError(f'--difficulty is easy, mixed or hard, not "{difficulty}".')
    pack = load_pack(pack_reference(domain))
    settings = Settings(domain=pack.name, seed=seed, k=k, difficulty=difficulty)
    path = Path("outputs", pack.name) if out is None else Path(out)
    holds_run(path)
    workshop = _workshop(pack, settings)
    with locked(path):
        store = _open_or_create(path, pack, settings, overwrite)
        goal = begin_generate(store, Goal(kind="generate", n=n, k=k, coverage=coverage))
        return _carry_out(store, goal, workshop, progress)


def fill(
    run: PathLike,
    *,
    k: int | None = None,
    clauses: Sequence[str] = (),
    domain: PathLike | None = None,
    progress: Progress | None = None,
) -> Run:
    """Append tasks until every clause, or each of `clauses`, is violated `k` times. Earlier tasks stay."""
    _check_numbers(k=k)
    path = Store(Path(run)).path
    with locked(path):
        store = Store(path)
        pack = recorded_pack(store, domain)
        if pack.clauses != store.clauses or pack.policy != store.policy:
            raise InputError(f"{path}: the pack's policy or clauses have changed. Generate a new run.")
        for clause in clauses:
            if clause not in pack.clause:
                hint = suggestion(clause, pack.clause) or f" They are listed in {path / 'clauses.json'}."
                raise InputError(f'{path} has no clause "{clause}".{hint}')
        workshop = _workshop(pack, store.manifest.settings)
        goal = begin_fill(store, Goal(kind="fill", k=k or store.manifest.k, clauses=sorted(set(clauses))))
        return _carry_out(store, goal, workshop, progress)


def _check_numbers(**numbers: int | None) -> None:
    for name, number in numbers.items():
        if number is not None and number < 1:
            raise InputError(f"--{name} must be at least 1, not {number}.")


def _workshop(pack: Pack, settings: Settings) -> Workshop:
    if not pack.domain.requests:
        raise InputError(
            f"The {pack.name} pack has no requests, so a model must write its tasks. Add --model."
        )
    author = RulesAuthor(pack, settings)
    return Workshop(partial(make_candidate, pack=pack, author=author), author.unreachable)


def _open_or_create(path: Path, pack: Pack, settings: Settings, overwrite: bool) -> Store:
    if holds_run(path) and not overwrite:
        store = Store(path)
        stored, asked = store.manifest.settings.model_dump(), settings.model_dump()
        changes = [f"{name} {stored[name]}" for name in asked if stored[name] != asked[name]]
        if changes or store.manifest.pack.digest != pack.digest:
            made_with = ", ".join(changes) or "another version of the pack"
            raise InputError(f"{path} holds a run made with {made_with}. Use another --out, or --overwrite.")
    else:
        store = Store.create(path, pack, settings)
    if not store.has_sources:
        store.save_sources(pack, to_json(build_graph(pack.clauses)))
    return store


def _carry_out(store: Store, goal: Goal, workshop: Workshop, progress: Progress | None) -> Run:
    outcome = pursue(store, goal, workshop, progress)
    if goal.kind == "fill" and not outcome.added and not outcome.shortfall:
        notices.warning("Nothing to add: those clauses are violated %s times already. Raise --k.", goal.k)
    store.manifest.given_up = outcome.given_up
    store.save_manifest()
    return Run(store, publish(store), outcome.shortfall)
