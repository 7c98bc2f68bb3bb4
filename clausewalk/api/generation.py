"""Generating a run, and filling its gaps."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from clausewalk.api.run import Run, publish
from clausewalk.generator import options
from clausewalk.generator.fill import fill_run
from clausewalk.generator.generate import generate_run
from clausewalk.generator.loop import Progress
from clausewalk.generator.manifest import MIN_SCORE, Goal, Mix, Settings
from clausewalk.generator.sources import TermChoice, open_sources
from clausewalk.generator.store import open_locked
from clausewalk.plumbing.paths import PathLike, as_paths
from clausewalk.policies.core.terms import Terms


def generate(
    domain: PathLike | None = None,
    *,
    policy: PathLike | None = None,
    n: int | None = None,
    seed: int = 0,
    k: int = 3,
    coverage: float = 1.0,
    difficulty: Mix = "mixed",
    terms: Terms | None = None,
    random_terms: bool = False,
    like: PathLike | Sequence[PathLike] = (),
    out: PathLike | None = None,
    overwrite: bool = False,
    model: str | None = None,
    judges: Sequence[str] = (),
    min_score: float = MIN_SCORE,
    db: PathLike | None = None,
    api_base: str | None = None,
    max_concurrency: int = 8,
    cost_limit: float | None = None,
    cache: bool = True,
    progress: Progress | None = None,
) -> Run:
    """Write exactly `n` tasks or, without `n`, as many as the coverage target takes.

    The source is a pack (`domain`) or a document (`policy`). `model` writes the tasks, after the sample
    rows in `db`, or rewords those of a pack with rules; `judges` default to it. `like` names results files
    whose mix of requests to follow. The same call on the same folder resumes, and a larger `n` extends.
    `terms` sets the pack's terms by name, and `random_terms` draws the others from the seed.
    `progress` is called with the number of tasks and the coverage after each candidate.
    """
    judges = options.judge_names(judges, model)
    options.check_numbers(n=n, k=k)
    options.check_choices(coverage, difficulty, min_score, judges)
    options.check_source(domain, policy, model, db)
    sources = open_sources(domain, policy, db, model, TermChoice(terms or {}, random_terms), seed)
    name, steer = sources.name, None
    settings = Settings(
        domain=name, seed=seed, k=k, difficulty=difficulty, model=model, judges=judges, min_score=min_score,
        terms=dict(sources.terms),
    )  # fmt: skip
    authoring = options.authoring_for(
        settings, api_base=api_base, max_concurrency=max_concurrency, cost_limit=cost_limit, cache=cache
    )
    if traffic := as_paths(like):
        from clausewalk.inputs.steering import traffic_mix

        steer = partial(traffic_mix, results=traffic)
    path = Path("outputs", name) if out is None else Path(out)
    goal = Goal(kind="generate", n=n, k=k, coverage=coverage)
    return Run(*generate_run(path, sources, goal, authoring, overwrite, steer, publish, progress))


def fill(
    run: PathLike,
    *,
    k: int | None = None,
    clauses: Sequence[str] = (),
    results: PathLike | Sequence[PathLike] = (),
    n: int | None = None,
    domain: PathLike | None = None,
    policy: PathLike | None = None,
    api_base: str | None = None,
    max_concurrency: int = 8,
    cost_limit: float | None = None,
    cache: bool = True,
    progress: Progress | None = None,
) -> Run:
    """Append tasks until every clause, or each of `clauses`, is violated `k` times. Earlier tasks stay.

    With `n`, append that many instead, aimed at what agents failed in `results` if those are given. If the
    pack has been edited, or `policy` is a new version of it, tasks that no longer hold are set aside first.
    """
    failures, steer = as_paths(results), None
    options.check_numbers(k=k, n=n)
    options.check_results(failures, n, clauses)
    if failures:
        from clausewalk.inputs.steering import failure_focus

        steer = partial(failure_focus, results=failures)
    with open_locked(Path(run)) as store:
        settings = store.manifest.settings
        authoring = options.authoring_for(
            settings, api_base=api_base, max_concurrency=max_concurrency, cost_limit=cost_limit, cache=cache
        )
        goal = Goal(kind="fill", k=k or store.manifest.k, clauses=sorted(set(clauses)), more=n)
        return Run(*fill_run(store, goal, domain, policy, authoring, steer, publish, progress))
