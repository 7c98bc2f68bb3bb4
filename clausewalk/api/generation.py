"""Generating a run, and filling its gaps."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from clausewalk.api.run import Run, publish
from clausewalk.generator.authoring import Authoring
from clausewalk.generator.loop import Producer, Progress, pursue
from clausewalk.generator.manifest import MIN_SCORE, Goal, Mix, Settings
from clausewalk.generator.run_pack import recorded_pack
from clausewalk.generator.run_setup import (
    Sources,
    authoring_for,
    earlier_run,
    open_or_create,
    pack_of_document,
    sample_for,
)
from clausewalk.generator.steps import begin_fill, begin_generate
from clausewalk.generator.store import Store, locked
from clausewalk.plumbing.errors import InputError, ProviderError, notices, suggestion
from clausewalk.plumbing.paths import PathLike, as_paths
from clausewalk.policies.core.loader import built_in_names, load_pack
from clausewalk.policies.core.pack import Pack


def generate(
    domain: PathLike | None = None,
    *,
    policy: PathLike | None = None,
    n: int | None = None,
    seed: int = 0,
    k: int = 3,
    coverage: float = 1.0,
    difficulty: Mix = "mixed",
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
    `progress` is called with the number of tasks and the coverage after each candidate.
    """
    _check_numbers(n=n, k=k)
    judges = tuple(dict.fromkeys([judges] if isinstance(judges, str) else judges or filter(None, [model])))
    _check_choices(coverage, difficulty, min_score, judges)
    _check_source(domain, policy, model, db)
    pack = None if domain is None else load_pack(domain)
    document = Path(policy or "")
    name, text = (pack.name, pack.policy) if pack else _read_document(document)
    sample = sample_for(pack, None if db is None else Path(db)) if model else None
    settings = Settings(
        domain=name, seed=seed, k=k, difficulty=difficulty, model=model, judges=judges, min_score=min_score
    )
    path = Path("outputs", name) if out is None else Path(out)
    earlier = earlier_run(path, settings, overwrite)
    authoring = authoring_for(
        settings, api_base=api_base, max_concurrency=max_concurrency, cost_limit=cost_limit, cache=cache
    )
    if earlier:
        authoring.join(earlier)
    if pack:
        sources = Sources(pack, sample)
    else:
        sources = Sources(pack_of_document(document, text, earlier, authoring), sample, document)
    goal = Goal(kind="generate", n=n, k=k, coverage=coverage)
    if results := as_paths(like):
        from clausewalk.inputs.steering import traffic_mix

        mix = traffic_mix(sources.pack, results)
        goal.focus, goal.favour, goal.tools = mix.focus, mix.favour, mix.tools
    producer = authoring.producer(sources.pack, sample)
    with locked(path):
        store = open_or_create(path, sources, authoring, overwrite)
        with _keeping_work(store, authoring):
            if not store.has_sources:
                store.save_sources(sources.pack, authoring.graph(sources.pack))
            return _carry_out(store, begin_generate(store, goal), producer, authoring, progress)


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
    _check_numbers(k=k, n=n)
    failures = as_paths(results)
    if failures and (n is None or clauses):
        raise InputError("--from takes --n, the number of tasks to add, and no --clause.")
    path = Store(Path(run)).path
    with locked(path):
        store = Store(path)
        if not store.has_sources and not store.manifest.steps:
            raise InputError(f"{path} was stopped before its first task. Run the same gen command again.")
        options = {"max_concurrency": max_concurrency, "cost_limit": cost_limit, "cache": cache}
        authoring = authoring_for(store.manifest.settings, api_base=api_base, **options)
        authoring.join(store)
        with _keeping_work(store, authoring):
            pack = _present_pack(store, domain, None if policy is None else Path(policy), authoring)
            goal = Goal(kind="fill", k=k or store.manifest.k, clauses=_known(clauses, pack, path), more=n)
            if n is not None:
                goal.focus = dict.fromkeys(goal.clauses, 1.0)
            if failures:
                from clausewalk.inputs.steering import failure_focus

                aim = failure_focus(store, pack, failures)
                goal.focus, goal.favour, goal.tools = aim.focus, aim.favour, aim.tools
            producer = authoring.producer(pack, store.sample)
            edited = pack.digest != store.manifest.pack.digest
            if (
                edited
                or not store.has_sources
                or (pack.clauses, pack.policy) != (store.clauses, store.policy)
            ):
                from clausewalk.generator.policy_edit import adopt

                adopt(store, pack, authoring)
            return _carry_out(store, begin_fill(store, goal), producer, authoring, progress)


def _check_numbers(**numbers: int | None) -> None:
    for name, number in numbers.items():
        if number is not None and number < 1:
            raise InputError(f"--{name} must be at least 1, not {number}.")


def _check_choices(coverage: float, difficulty: str, min_score: float, judges: Sequence[str]) -> None:
    if not 0 < coverage <= 1:
        raise InputError(f"--coverage is a share above 0 and at most 1, not {coverage}.")
    if difficulty not in ("easy", "mixed", "hard"):
        raise InputError(f'--difficulty is easy, mixed or hard, not "{difficulty}".')
    if not 1 <= min_score <= 10:
        raise InputError(f"--min-score is a score from 1 to 10, not {min_score:g}.")
    if min_score != MIN_SCORE and not judges:
        raise InputError("--min-score is for judges. Add --judge MODEL.")


def _check_source(domain: object, policy: object, model: str | None, db: object) -> None:
    if domain is None and policy is None:
        packs = "|".join(built_in_names())
        raise InputError(
            f"Say what to generate from: --domain {packs}|DIR, or --policy FILE with --model. See gen --help."
        )
    if domain is not None and policy is not None:
        raise InputError("A pack has its own policy. Give --domain or --policy, not both.")
    if not model and (policy is not None or db is not None or model is not None):
        needs = "--db" if policy is None else "--policy"
        why = f"{needs} needs a model to write the tasks" if model is None else "--model is empty"
        raise InputError(f"{why}. Add --model with a name like openai/gpt-4.1.")


def _read_document(document: Path) -> tuple[str, str]:
    from clausewalk.formats.documents import read_policy
    from clausewalk.generator.split.document import domain_name

    return domain_name(document), read_policy(document)


def _known(clauses: Sequence[str], pack: Pack, path: Path) -> list[str]:
    for clause in clauses:
        if clause not in pack.clause:
            hint = suggestion(clause, pack.clause) or f" They are listed in {path / 'clauses.json'}."
            raise InputError(f'{path} has no clause "{clause}".{hint}')
    return sorted(set(clauses))


def _present_pack(store: Store, domain: PathLike | None, policy: Path | None, authoring: Authoring) -> Pack:
    if domain is not None and (policy or store.manifest.document):
        raise InputError(
            "--domain does not go with a policy document. Edit the document, or the run's split."
        )
    pack = load_pack(store.own_pack) if store.manifest.document else recorded_pack(store, domain)
    if not (policy or store.manifest.document):
        return pack
    from clausewalk.generator.policy_edit import follow_document

    return follow_document(store, pack, policy, authoring)


@contextmanager
def _keeping_work(store: Store, authoring: Authoring) -> Iterator[None]:
    """However a command ends, its usage is recorded. If the provider ends it, its tasks can be run."""
    try:
        yield
    except ProviderError as error:
        authoring.settle(store)
        if not store.has_sources:
            raise
        raise ProviderError(f"{error} Tasks so far in {store.path}: {publish(store).tasks}.") from None
    finally:
        authoring.settle(store)


def _carry_out(
    store: Store, goal: Goal, producer: Producer, authoring: Authoring, progress: Progress | None
) -> Run:
    outcome = pursue(store, goal, producer, progress)
    if goal.kind == "fill" and goal.more is None and not outcome.added and not outcome.shortfall:
        notices.warning("Nothing to add: those clauses are violated %s times already. Raise --k.", goal.k)
    store.manifest.given_up = outcome.given_up
    usage = authoring.settle(store)
    summary = publish(store)
    # A model that failed throughout may have been put right by the next command, which then starts afresh.
    goal.closed = goal.more is not None or (outcome.stalled and usage is not None)
    store.save_manifest()
    if usage is not None:
        summary.count_usage(usage)
    return Run(store, summary, outcome.shortfall)
