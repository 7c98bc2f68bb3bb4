"""Does the gate notice damage, and can a judge be trusted?"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from clausewalk.api.audit import seated
from clausewalk.formats.documents import read_policy
from clausewalk.generator.split import split_by_structure
from clausewalk.inputs.person_scores import person_scores
from clausewalk.inputs.task_set import TaskSet, open_task_set
from clausewalk.llm.model import Model
from clausewalk.llm.options import ModelOptions
from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.paths import PathLike
from clausewalk.policies.core.loader import built_in_names, load_pack
from clausewalk.policies.core.pack import Pack
from clausewalk.quality.audit.judged import Bench
from clausewalk.quality.audit.offline import check_one
from clausewalk.quality.calibration import judging, verdict
from clausewalk.quality.calibration.damage import Pace, gold_and_data_caught, planted_defects, swap_steps
from clausewalk.quality.calibration.detectors import CHECKS, CHECKS_WITHOUT_CASES, Checks, Detector, Judge
from clausewalk.quality.calibration.results import Calibration, Measures, Ordering, PolicySwap
from clausewalk.quality.calibration.specimen import Specimen
from clausewalk.quality.calibration.statistics import sampled
from clausewalk.quality.judges import Panel

# A judge costs about fifteen calls for each sampled task, so it gets fewer.
SAMPLE, JUDGED_SAMPLE = 100, 50
# Each way of planting a defect takes a fifth of the sample, and at least this many tasks.
MIN_PLANTED = 5
RECORDED = "recorded"


def calibrate(
    run: PathLike,
    *,
    domain: PathLike | None = None,
    judges: Sequence[str] = (),
    other_policy: PathLike | None = None,
    tiers: Sequence[Sequence[PathLike]] = (),
    scores: PathLike | None = None,
    sample: int | None = None,
    seed: int = 0,
    api_base: str | None = None,
    max_concurrency: int = 8,
    cost_limit: float | None = None,
    cache: bool = True,
    progress: Callable[[str], None] | None = None,
) -> Calibration:
    """Damage a sample of the tasks in memory, and see who notices. Nothing is written.

    `tiers` are runs, grouped from the best to the worst. `scores` is a person's CSV file; without one, the
    scores of the run's review are used. `other_policy` is a pack or a file, for the policy swap.
    """
    if sample is not None and sample < 1:
        raise InputError(f"--sample must be at least 1, not {sample}.")
    if other_policy is not None and not judges:
        raise InputError("The policy swap tests a judge. Add --judge MODEL, or leave out --other-policy.")
    options = ModelOptions(
        api_base=api_base, max_concurrency=max_concurrency, cost_limit=cost_limit, cache=cache
    )
    # Every input is opened before anything is paid for.
    found = open_task_set(run, domain=domain)
    ranked = _open_tiers(tiers, domain)
    scored, given = person_scores(found, None if scores is None else Path(scores))
    other = _other_pack(found, other_policy) if judges else None
    size = sample or (JUDGED_SAMPLE if judges else SAMPLE)
    if not (specimens := _specimens(found, size, seed)):
        raise InputError(f"{found.path} holds no tasks to damage. Generate some first.")
    tasks, proved = [each.task for each in specimens], all(each.task.case for each in specimens)
    pace = Pace(max_concurrency if judges else 1, progress)
    with seated(judges, options) as (models, panel):
        seats = {name: _judge(model, found) for name, model in panel.models.items()} if panel else {}
        detectors: dict[str, Detector] = {CHECKS: Checks()}
        if proved:
            detectors[CHECKS_WITHOUT_CASES] = Checks(blind=True)
        detectors |= seats
        swaps = swap_steps(specimens, detectors, seed, pace)
        defects = planted_defects(specimens, detectors, max(MIN_PLANTED, size // 5), seed, pace)
        result = Calibration(
            tasks=len(tasks), swaps=swaps, defects=defects, gold_and_data_caught=gold_and_data_caught(defects)
        )
        result.problems += verdict.of_checks(result) if proved else ()
        if agreed := judging.agreements(given, [judging.recorded(task) for task in scored]):
            result.agreement[RECORDED] = agreed
        if ranked:
            result.ordering[RECORDED] = _ordering(ranked, _as_recorded)
        for name, judge in seats.items():
            ratings = judging.rate(judge, tasks, f"Measures, {name}", pace)
            if any(task.case for task in tasks):
                result.violations[name] = judging.accuracy(tasks, ratings)
            if other:
                misled = Judge(replace(judge.bench, policy=other.policy, clauses=other.clauses))
                astray = judging.rate(misled, tasks, f"Policy swap, {name}", pace, whole=False)
                result.policy_swap[name] = PolicySwap(
                    other_policy=other.name,
                    own=judging.measures(ratings, len(found.clauses), found.k),
                    other=judging.measures(astray, len(other.clauses), found.k),
                )
            if scored:
                rated = judging.rate(judge, scored, f"Agreement, {name}", pace)
                result.agreement[name] = judging.agreements(given, rated)
            if ranked:
                model = judge.bench.panel.models[name]
                result.ordering[name] = _ordering(ranked, partial(_as_judged, model, size, seed, pace))
            result.problems += verdict.of_judge(result, name)
        result.model_calls = models.total().calls if models else 0
    return result


def _specimens(found: TaskSet, size: int, seed: int) -> list[Specimen]:
    """Each with only the rows in play, and with its violations as the rules find them now."""
    return [
        Specimen(found.pack, check_one(found.pack, entry).task, entry.reward)
        for entry in sampled(found.entries(), size, seed)
    ]


def _judge(model: Model, found: TaskSet) -> Judge:
    return Judge(Bench(Panel([model]), found.policy, found.clauses))


def _other_pack(found: TaskSet, given: PathLike | None) -> Pack:
    if given is None:
        return load_pack(next(name for name in built_in_names() if name != found.pack.name))
    if Path(given).is_file():
        text = read_policy(Path(given))
        other = Pack(Path(given).name, text, split_by_structure(text))
    else:
        other = load_pack(given)
    if other.policy == found.policy:
        raise InputError(f"{given} is the tasks' own policy. Give --other-policy that of another domain.")
    return other


def _open_tiers(tiers: Sequence[Sequence[PathLike]], domain: PathLike | None) -> list[list[TaskSet]]:
    if len(tiers) == 1 or not all(tiers):
        raise InputError("The ordering score needs two or more tiers, the best first: --tier A,B --tier C.")
    opened = [[open_task_set(each, domain=domain) for each in tier] for tier in tiers]
    paths = [each.path.resolve() for tier in opened for each in tier]
    if twice := next((path for path in paths if paths.count(path) > 1), None):
        raise InputError(f"{twice} is given twice. Put each run in one tier, once.")
    return opened


def _ordering(tiers: Sequence[Sequence[TaskSet]], measure: Callable[[TaskSet], Measures]) -> Ordering:
    return judging.ordering([{str(each.path): measure(each) for each in tier} for tier in tiers])


def _as_recorded(found: TaskSet) -> Measures:
    ratings = [judging.recorded(entry.task) for entry in found.entries()]
    return judging.measures(ratings, len(found.clauses), found.k)


def _as_judged(model: Model, size: int, seed: int, pace: Pace, found: TaskSet) -> Measures:
    tasks = [entry.task for entry in sampled(found.entries(), size, seed)]
    ratings = judging.rate(_judge(model, found), tasks, f"{found.path.name}, {model.name}", pace)
    return judging.measures(ratings, len(found.clauses), found.k)
