"""A whole calibration: damage a sample of the tasks, see who notices, and test each judge."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from clausewalk.llm.model import Model
from clausewalk.plumbing.errors import InputError
from clausewalk.policies.core.pack import Pack
from clausewalk.quality.audit.judged import TaskJudges
from clausewalk.quality.audit.offline import check_one
from clausewalk.quality.calibration import judging, verdict
from clausewalk.quality.calibration.damage import Workers, gold_and_data_caught, planted_defects, swap_steps
from clausewalk.quality.calibration.detectors import CHECKS, CHECKS_WITHOUT_CASES, Checks, Detector, Judge
from clausewalk.quality.calibration.results import Calibration, Measures, PolicySwap
from clausewalk.quality.calibration.sampled_task import SampledTask
from clausewalk.quality.judges import Panel
from clausewalk.quality.statistics import sampled
from clausewalk.quality.task_set import TaskSet
from clausewalk.task.record import Task

# A judge costs about fifteen calls for each sampled task, so it gets fewer.
SAMPLE, JUDGED_SAMPLE = 100, 50
# Each way of planting a defect takes a fifth of the sample, and at least this many tasks.
MIN_PLANTED = 5
RECORDED = "recorded"


@dataclass(frozen=True)
class References:
    """What a judge is compared with. `given` has a person's numbers for each of the `scored` tasks."""

    other: Pack | None
    tiers: Sequence[Sequence[TaskSet]]
    scored: Sequence[Task]
    given: Sequence[Mapping[str, float]]


def calibrate_tasks(
    found: TaskSet, known: References, panel: Panel | None, size: int | None, seed: int, workers: Workers
) -> Calibration:
    size = size or (JUDGED_SAMPLE if panel else SAMPLE)
    # Each keeps only the rows in play, and has its violations as they are found now.
    entries = sampled(found.entries(), size, seed)
    sample = [SampledTask(found.pack, check_one(found.pack, each).task, each.reward) for each in entries]
    if not sample:
        raise InputError(f"{found.path} holds no tasks to damage. Generate some first.")
    tasks, models = [each.task for each in sample], panel.models if panel else {}
    judges = {name: _judge(model, found) for name, model in models.items()}
    result = _damage(sample, judges, size, seed, workers)

    def measured(each: TaskSet, model: Model | None) -> Measures:
        """By a judge on a sample or, without one, as the tasks' records have it."""
        if model is None:
            ratings = [judging.recorded(entry.task) for entry in each.entries()]
        else:
            chosen = [entry.task for entry in sampled(each.entries(), size, seed)]
            ratings = judging.rate(_judge(model, each), chosen, f"{each.path.name}, {model.name}", workers)
        return judging.measures(ratings, len(each.clauses), each.k)

    if agreed := judging.agreements(known.given, [judging.recorded(task) for task in known.scored]):
        result.agreement[RECORDED] = agreed
    raters: dict[str, Model | None] = {RECORDED: None, **models}
    for name, model in raters.items() if known.tiers else ():
        tiers = [{str(each.path): measured(each, model) for each in tier} for tier in known.tiers]
        result.ordering[name] = judging.ordering(tiers)
    for name, judge in judges.items():
        ratings = judging.rate(judge, tasks, f"Measures, {name}", workers)
        if any(task.case for task in tasks):
            result.violations[name] = judging.accuracy(tasks, ratings)
        if other := known.other:
            misled = _judge(models[name], other)
            astray = judging.rate(misled, tasks, f"Policy swap, {name}", workers, whole=False)
            result.policy_swap[name] = PolicySwap(
                other_policy=other.name,
                own=judging.measures(ratings, len(found.clauses), found.k),
                other=judging.measures(astray, len(other.clauses), found.k),
            )
        if known.scored:
            rated = judging.rate(judge, known.scored, f"Agreement, {name}", workers)
            result.agreement[name] = judging.agreements(known.given, rated)
        result.problems += verdict.of_judge(result, name)
    return result


def _damage(
    sample: Sequence[SampledTask], judges: Mapping[str, Judge], size: int, seed: int, workers: Workers
) -> Calibration:
    proved = all(each.task.case for each in sample)
    detectors: dict[str, Detector] = {CHECKS: Checks()}
    if proved:
        detectors[CHECKS_WITHOUT_CASES] = Checks(blind=True)
    detectors |= judges
    swaps = swap_steps(sample, detectors, seed, workers)
    defects = planted_defects(sample, detectors, max(MIN_PLANTED, size // 5), seed, workers)
    caught = gold_and_data_caught(defects)
    result = Calibration(tasks=len(sample), swaps=swaps, defects=defects, gold_and_data_caught=caught)
    if proved:
        result.problems += verdict.of_checks(result)
    return result


def _judge(model: Model, source: TaskSet | Pack) -> Judge:
    return Judge(TaskJudges(Panel([model]), source.policy, source.clauses))
